/* One open GPU. */
#ifndef SKEL_CUDA_GPU_H
#define SKEL_CUDA_GPU_H

#include "cuda/device.h"
#include "cuda/kernels/arguments.h"
#include "cuda/kernels/reach_fault.h"
#include "cuda/libraries.h"

typedef struct {
    skel_device device;
    skel_space memory, pinned;
    int slot; /* among the open GPUs */
    skel_gpu_info info;
    CUdevice handle;
    CUcontext context; /* the primary one, which the CUDA runtime and its libraries use too */
    bool was_made_current;
    CUstream stream; /* for all work: `own_stream`, or the program's */
    CUstream own_stream, transfer_stream;
    int multiprocessors;
    int64_t shared_bytes, most_shared_bytes; /* per block: by default, and when asked for */

    skel_reach_fault *fault; /* in pinned memory, in the debug mode */

    /* A fold that has been started. */
    skel_memory fold_values, fold_results;
    int fold_runs;
    skel_range fold_run[SKEL_GPU_RUNS];
} skel_gpu;

static inline skel_gpu *skel_gpu_of(skel_device *device) { return (skel_gpu *)device; }

/* The program's own current context is back in place afterwards. */
#define SKEL_ON_GPU(gpu, name, ...)                                                                \
    do {                                                                                           \
        SKEL_DRIVER(cuCtxPushCurrent, (gpu)->context);                                             \
        SKEL_DRIVER_AS(#name, name, __VA_ARGS__);                                                  \
        SKEL_DRIVER(cuCtxPopCurrent, &(CUcontext){0});                                             \
    } while (0)

/* The entries of the device that compute. */
void skel_gpu_map(skel_device *device, const skel_map_job *job);
void skel_gpu_start_fold(skel_device *device, const skel_map_job *job, const skel_tree *tree);
void skel_gpu_fold(skel_device *device, const skel_map_job *job, skel_tree *tree);
void skel_gpu_fold_rows(skel_device *device, const skel_tree *tree, const char *values,
                        int64_t rows, int64_t cols, char *results);
int64_t skel_gpu_probe_block(skel_device *device, const skel_pass *pass);
int64_t skel_gpu_choose_depth(skel_device *device, const skel_pass *pass);
void skel_gpu_sweep(skel_device *device, const skel_pass *pass, skel_brick region);
void skel_gpu_copy_brick(skel_device *device, const skel_brick_copy *job);
void skel_gpu_fold_along(skel_device *device, const skel_map_job *job, const skel_op *op,
                         bool each_row);
void skel_gpu_fold_ragged(skel_device *device, const skel_op *op, const char *values,
                          skel_ragged rows, int64_t longest, char *results);
void skel_gpu_scan(skel_device *device, const skel_map_job *job, const skel_op *op,
                   const void *carry, bool inclusive);
int64_t skel_gpu_mark(skel_device *device, const skel_map_job *job, skel_memory *marks);
void skel_gpu_compact(skel_device *device, const skel_memory *marks, skel_range cells, char *to,
                      const char *from, size_t size);
void skel_gpu_expand(skel_device *device, const skel_map_job *job, skel_ragged rows);
void skel_gpu_sort(skel_device *device, const skel_sort_job *job);
void skel_gpu_take(skel_device *device, const skel_index_job *job);
void skel_gpu_put(skel_device *device, const skel_index_job *job, skel_range wanted);
void skel_gpu_count_bins(skel_device *device, const skel_map_job *job, size_t size, int64_t *counts,
                         int64_t bins);

#endif
