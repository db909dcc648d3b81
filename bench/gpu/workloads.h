/* The workloads that the GPU's cases can name. */
#ifndef BENCH_GPU_WORKLOADS_H
#define BENCH_GPU_WORKLOADS_H

#include "bench/case.h"

extern const workload gpu_map_workload, gpu_zip_workload;
extern const workload gpu_sum_workload, gpu_max_workload, gpu_dot_workload;
extern const workload gpu_sweep_workload, gpu_jacobi_workload;
extern const workload gpu_life_bytes_workload, gpu_life_packed_workload;
extern const workload gpu_blur_workload, gpu_blur_direct_workload;

/* The direct blur with its radius, 1 or 2, compiled in. */
extern const workload gpu_blur_fixed_workload;

#endif
