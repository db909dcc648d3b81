/* The image of a splat, as a canvas on each of this rank's devices. */
#ifndef SKEL_SKEL_SPLAT_IMAGE_H
#define SKEL_SKEL_SPLAT_IMAGE_H

#include "dist/splat.h"
#include "skel/program.h"

typedef struct {
    skel_data *given;
    skel_data *drawn, moved; /* the one that is drawn on: `given`, or `moved` with another split */
    skel_program brush;
    skel_brush_loop *const *loops;
    size_t record_bytes;
    skel_parts parts;
    skel_canvas canvases[SKEL_MAX_PARTS];
} skel_splat_image;

/* Local. Only checks its arguments. */
void skel_splat_image_begin(skel_splat_image *image, skel_data *given, const skel_brush *brush);

/* Collective. */
void skel_splat_image_open(skel_splat_image *image);
void skel_splat_image_resplit(skel_splat_image *image, const int64_t *bounds);
void skel_splat_image_end(skel_splat_image *image);

/* Local. How many strokes a device may work on at once. */
int64_t skel_strokes_in_budget(const skel_splat_image *image);

/* Local. The strokes are in the memory of `holder`. */
void skel_splat_image_draw(skel_splat_image *image, skel_device *holder, skel_strokes strokes);

/* Room in a device's memory, which is to be handed back. */
skel_strokes skel_strokes_borrow(skel_memory *memory, const skel_device *device, int64_t count,
                                 size_t record_bytes);

/* Waits for the copy. */
void skel_strokes_copy(skel_device *device, skel_strokes to, skel_strokes from,
                       size_t record_bytes);

#endif
