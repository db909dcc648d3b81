/* From a slot's particles to sprites on the screen, as one function for the skeletons. */
#ifndef DEMOS_SPLOTCH_RENDER_PROJECT_H
#define DEMOS_SPLOTCH_RENDER_PROJECT_H

#include "demos/splotch/render.h"

/* clang-format off */
SKEL_CODE(
/* gcc stores these with few shuffles only if the first two members are computed differently. */
typedef struct {
    float reach, inverse_square; /* the radius of the cut, or -1 if it is unseen; 1 / reach^2 */
    float row, col;
    float red, green, blue;      /* at its centre */
    float turn;                  /* in the sorted mode, lower ones are drawn first */
} splotch_sprite;
)
/* clang-format on */

/* `function` takes the fields, and gives a skel_box and a splotch_sprite. */
typedef struct {
    skel_fn function;
    skel_data *fields[SKEL_MAX_FIELDS]; /* closed by NULL unless full; some may be the same */
    skel_data *palette;
} splotch_projection;

#define SPLOTCH_FIELDS(f) (f)[0], (f)[1], (f)[2], (f)[3], (f)[4], (f)[5], (f)[6], (f)[7]

/* Collective. */
splotch_projection splotch_project(const splotch_slot *slot, const splotch_view *view,
                                   skel_shape picture);
void splotch_projection_free(splotch_projection *projection);

#endif
