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

extern const workload blur_workload, blur_direct_workload;

#endif
