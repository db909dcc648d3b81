/* libskel's half of the scans, filters and sorts, which the CPU and the GPU benchmark share. */
#ifndef BENCH_ORDERED_CALLS_H
#define BENCH_ORDERED_CALLS_H

#include "bench/calls.h"

#define MEGAKEYS                                                                                   \
    { "Mkey/s", .per_cell = 1e-6 }

/* Random numbers that depend on the seed and the global index alone. The floats are whole numbers
   from -8 to 8, so that their sums are exact in any order. */
skel_data *new_integers(int64_t count, int32_t low, int32_t high, uint64_t seed);
skel_data *new_whole_floats(skel_shape shape, uint64_t seed);

/* Each is a workload's `create`, of `x` and `out`. Pairs have their values in `y` and `z`. */
void create_whole_floats(trial *t);
void create_small_integers(trial *t);
void create_keys(trial *t);
void create_pairs(trial *t);

void scan_libskel(trial *t);
void filter_libskel(trial *t); /* keeps the positive floats, and sets the trial's number */
void where_libskel(trial *t);  /* gives their indices */

/* A sort is in place, so each run first copies `x` to `out`, and `y` to `z`. Baselines do too. */
void sort_libskel(trial *t);

#endif
