/* Propagation: B_i(t) = E_i(t) + rho_i sum_j F_ij B_j(t - tau_ij). Time goes in blocks of steps.
   A far pair, whose delay is a block or more, needs only values from before the block, so one pass
   over K serves all its steps. The few near pairs are a sparse list, applied in every step. */
#ifndef RSIM_LIGHT_H
#define RSIM_LIGHT_H

#include "demos/rsim/pairs.h"

/* clang-format off */
SKEL_CODE(
/* The source, by its number in the file and with its area, shines in the first `steps`. */
typedef struct { int32_t source, steps; double area; } pulse;

/* No delay counts as longer than `ring`, the number of steps that are remembered. */
typedef struct { int32_t block, ring; } timing;
)
/* clang-format on */

typedef struct {
    const scene *scene;
    skel_data *kernel;
    pulse pulse;
    timing timing;
    near_pairs near;
    int64_t now;          /* the next step */
    skel_data *history;   /* a ring for each facet, followed by its start again; on all ranks */
    skel_data *recent;    /* B of 1 to MAX_BLOCK steps ago; only what near pairs name travels */
    skel_data *from_far;  /* what arrives in each step of the block */
    skel_data *latest;    /* what arrives from near, and then B */
    skel_data *responses; /* B, with a column for each step */
} light;

/* Local. The `ring` that a run needs. */
int32_t light_ring(const scene_outline *outline, double step_length, int64_t steps);

/* The others are collective. `responses` is a matrix of float with the rows of K, whose columns
   are the steps to come. The light keeps, but does not own, what it is given. */
light light_new(const scene *s, skel_data *kernel, pulse p, skel_data *responses);
void light_advance(light *l, int64_t steps);
void light_free(light *l);

#endif
