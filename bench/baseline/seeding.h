/* The direct seed finder on all threads and ranks. Every rank has the whole grid. */
#ifndef BENCH_BASELINE_SEEDING_H
#define BENCH_BASELINE_SEEDING_H

#include "seeding_direct.h"

typedef struct {
    direct_grid grid;
    direct_seeds *seeds; /* by group; empty for those of other ranks */
} direct_finder;

/* The finder starts as zeros, and may be started again. */
void baseline_seeding_start(direct_finder *finder, const seeding_hit *hits, int64_t count);
void baseline_seeding_free(direct_finder *finder);

/* For the middles whose index is a multiple of `stride`. Ranks take the sectors in turn, and their
   threads take groups as they become free. */
void baseline_seeding_run(direct_finder *finder, int stride);

#endif
