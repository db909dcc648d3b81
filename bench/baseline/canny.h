/* Canny's edge detector as it is usually written: one loop over the picture for each stage. */
#ifndef BENCH_CANNY_H
#define BENCH_CANNY_H

#include "slab.h"

enum { CANNY_RADIUS = 5, CANNY_IS_EDGE = 2 };
#define CANNY_SIGMA 1.4

/* Collective. Makes the working slabs for `grey`, which has halos of CANNY_RADIUS. */
void baseline_canny_start(slab *state, const slab *grey);

/* Collective. The thresholds are slopes. The bytes of state[0] are then CANNY_IS_EDGE at edges. */
void baseline_canny(slab *state, const slab *grey, float low, float high);

#endif
