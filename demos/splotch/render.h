/* Turns particles into a picture. */
#ifndef DEMOS_SPLOTCH_RENDER_H
#define DEMOS_SPLOTCH_RENDER_H

#include <skel.h>

/* clang-format off */
SKEL_CODE(typedef struct { float red, green, blue; } splotch_colour;)
SKEL_MEMBERS(splotch_colour, red, green, blue)
/* clang-format on */

/* Arrays of float of one length, as the snapshot has them. Rendering never changes their values. */
typedef struct {
    skel_data *position[3];
    skel_data *size;      /* NULL: 1 for every particle */
    skel_data *colour[3]; /* three for a vector, the first for a scalar, none for 1 */
    skel_data *intensity; /* NULL: 1 */
} splotch_particles;

typedef enum { SPLOTCH_LINEAR, SPLOTCH_LOG, SPLOTCH_ASINH } splotch_transform;

/* How a quantity is brought to [0, 1]. */
typedef struct {
    float factor; /* applied before the transform */
    splotch_transform transform;
    float min, max; /* in transformed units; NaN takes that end from the particles */
} splotch_scale;

typedef struct {
    splotch_particles particles;
    float size_factor; /* which is the size itself if the particles have none */
    float smooth_factor, brightness;
    splotch_scale colour, intensity; /* only a colour may have SPLOTCH_ASINH */
    const splotch_colour *palette;   /* evenly spaced, from 0 to 1; unused for a vector colour */
    int palette_size;                /* 1 or more */
} splotch_slot;

typedef struct {
    double position[3], target[3], sky[3];
    double fov; /* across the width, in degrees */
    bool is_perspective;
    double box[3]; /* the period of space along each axis, or 0 */
    double min_depth, max_depth;
} splotch_camera;

/* Numbered like the key sort_type. */
typedef enum {
    SPLOTCH_AS_READ,
    SPLOTCH_FAR_FIRST,
    SPLOTCH_MOST_RED_FIRST,
    SPLOTCH_LEAST_RED_FIRST,
    SPLOTCH_LARGEST_FIRST
} splotch_order;

typedef struct {
    splotch_camera camera;
    float min_radius; /* in pixels */
    bool absorbs;     /* the sorted mode, in which a_eq_e is false */
    float gray_absorption;
    splotch_order order;
    float gamma, contrast, brightness;
} splotch_view;

/* Local. NULL, or why the camera can take no picture. */
const char *splotch_camera_fault(const splotch_camera *camera);

/* Collective. The scale with both of its ends known, from the `count` fields up to any NULL.
   Without fields, the particles all have 1. */
splotch_scale splotch_find_range(splotch_scale scale, skel_data *const fields[], int count);

/* Collective. Sets every cell of `picture`, a matrix of splotch_colour, to the light that reaches
   it: in the additive mode, a sum that is proportional to the slots' brightness. The camera must
   have no fault. A particle is left out if its place or size is not finite, or its size not
   positive. */
void splotch_draw(skel_data *picture, const splotch_slot slots[], int slot_count,
                  const splotch_view *view);

/* Collective. splotch_draw, and then saturation, gamma, contrast and brightness. A value may lie
   outside [0, 1], but is never NaN. */
void splotch_render(skel_data *picture, const splotch_slot slots[], int slot_count,
                    const splotch_view *view);

#endif
