/* The slabs and comparisons that workloads share. */
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include "bench/calls.h"

/* Slabs with the given halos for a container of numbers: a copy of it, and a blank one
   placed so that stores to it do not alias the loads from a copy. */
slab slab_copy_of(skel_data *data, int halo_rows, int halo_cols);
slab slab_blank_like(const slab *model);

/* A workload's `mirror`: a slab without halos for each container. */
void mirror_containers(trial *t);

/* Advances the baseline's `x` by the trial's steps, with `out` as its second buffer. */
void iterate_baseline(trial *t, void (*sweep)(const slab *out, const slab *in));

/* Local. Whether this rank's cells have the same bits. */
bool same_cells(skel_data *data, const slab *grid);

/* Each is a workload's `agree`. */
bool same_x(trial *t);
bool same_out(trial *t);

#endif
