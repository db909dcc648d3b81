/* RSim by hand. Both parts take the demo's sorted facets, all of them on every rank, and its form
   of K: rows of scaled halves. */
#ifndef BENCH_BASELINE_RSIM_H
#define BENCH_BASELINE_RSIM_H

#include "demos/rsim/light.h"
#include "demos/rsim/visibility.h"
#include "slab.h"

/* Each has a value for every facet. */
enum { RSIM_X, RSIM_Y, RSIM_Z, RSIM_WEIGHT, RSIM_PROPERTIES };

typedef struct {
    const facet *facets;
    const slab *kernel;     /* this rank's rows */
    const slab *properties; /* RSIM_PROPERTIES rows of float */
    const slab *history;    /* a ring with a row of float for each step; no delay is as long */
    pulse pulse;
} baseline_light;

/* Collective. Computes step t, with delays from the centres, and sends it to every rank. */
void baseline_rsim_step(const baseline_light *l, int32_t t);

/* Builds Embree's scene, in place of the last one. */
void baseline_embree_build(const facet *facets, int32_t count);

/* Row r of K, over all ranks, is that of facet r * stride. If K is whole, which needs a single
   rank, each pair is traced once. */
void baseline_embree_trace(const slab *kernel, const facet *facets, int64_t stride, bool is_whole,
                           sampling how);

#endif
