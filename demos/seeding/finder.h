/* The seed finder. All calls are collective. */
#ifndef SEEDING_FINDER_H
#define SEEDING_FINDER_H

#include "demos/seeding/parameters.h"
#include "demos/seeding/records.h"

/* Gets the next seeds in order, as an array of seeding_seed that it must not change. */
typedef void seed_sink(skel_data *seeds, void *context);

typedef struct {
    seeding_rules rules;
    skel_data *points;                /* the selected hits, in the order of the output's middles */
    skel_data *x, *y, *z, *r;         /* their coordinates again, for vector loops */
    skel_data *bin_ends, *candidates; /* by bin; the candidates are the points in and around it */
    int64_t most_candidates;          /* around any middle */
    int64_t room; /* triplets held per middle; it grows if the event needs more */
} seed_finder;

/* Sorts an array of seeding_hit into the grid. */
seed_finder finder_new(const seeding_rules *rules, skel_data *hits);
void finder_free(seed_finder *finder);

/* Hands the seeds of some of the points, as middles, to `sink`. The triplets and seeds held at any
   time take about `budget` bytes at most, or what a single middle needs. */
void finder_run(seed_finder *finder, skel_range middles, int64_t budget, seed_sink *sink,
                void *context);

#endif
