/* The workloads that cases can name. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "bench/case.h"

extern const workload map_workload, map_in_place_workload, zip_workload, map_index_workload;
extern const workload sum_workload, max_workload, argmin_workload, dot_workload;
extern const workload pointer_map_workload, pointer_fold_workload;

extern const workload sweep_1d_workload, iterate_1d_workload;
extern const workload sweep_workload, jacobi_workload, jacobi_residual_workload;
extern const workload pointer_sweep_workload;

extern const workload life_bytes_workload, life_packed_workload, highlife_packed_workload;

extern const workload laser_direct_workload, laser_vector_workload;

extern const workload blur_workload, blur_bytes_workload, blur_direct_workload;

/* Peers that have a file of their own. */
extern const peer halide_jacobi, halide_life, bgolly;
#define NO_HALIDE "built without Halide (libhalide14-0-dev)"

/* What they share with those workloads. */
void set_plate_borders(const slab *plate);
skel_data *life_cells_of(const trial *t); /* a new matrix of bytes, from either form */
bool same_life(trial *t);

#endif
