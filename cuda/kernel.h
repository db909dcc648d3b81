/* Kernels that are loaded on a GPU, and launching them. */
#ifndef SKEL_CUDA_KERNEL_H
#define SKEL_CUDA_KERNEL_H

#include "cuda/compiler.h"
#include "cuda/gpu.h"

typedef struct skel_gpu_kernel {
    skel_recipe recipe;
    const skel_gpu *gpu;
    CUmodule module;
    CUfunction main, second;
    skel_kernel_needs needs;
    struct skel_gpu_kernel *next;
} skel_gpu_kernel;

/* Compiles and loads on first use. Failure is fatal. */
const skel_gpu_kernel *skel_kernel_for(const skel_gpu *gpu, const skel_recipe *recipe);
void skel_kernels_unload(const skel_gpu *gpu);

typedef struct {
    int64_t blocks;
    int block_cols, block_rows;
    int64_t shared_bytes;
} skel_launch_shape;

static inline skel_launch_shape skel_shape_for(int64_t threads) {
    return (skel_launch_shape){skel_divide_up(threads, SKEL_GPU_BLOCK), SKEL_GPU_BLOCK, 1, 0};
}

void skel_launch(const skel_gpu *gpu, CUfunction function, skel_launch_shape shape, void *arguments,
                 size_t size);

static inline const skel_fn_info *skel_function_of(const skel_stage *stage) {
    return stage ? stage->fn->info : NULL;
}

/* Writes the skel_bound_bytes of a stage's function, with its whole containers on this GPU. `rows`
   has those that go with the rows, as in skel_map_job. */
void skel_bind(skel_gpu *gpu, const skel_stage *stage, const skel_whole *rows,
               unsigned char *bound);

/* Sets the arguments for a job's inputs, function and first `outputs` outputs, and finds its
 * kernel. */
const skel_gpu_kernel *skel_prepare_map(skel_gpu *gpu, const skel_map_job *job,
                                        skel_kernel_form form, const skel_op_info *op, int outputs,
                                        skel_map_arguments *args);

/* One value, in memory of the GPU that is to be handed back. */
skel_memory skel_gpu_value(skel_gpu *gpu, const void *value, size_t size);

/* Replaces counts in the GPU's memory by their scan. */
void skel_gpu_running_sums(skel_gpu *gpu, int64_t *counts, int64_t length, bool inclusive);

/* As the device's fold_along, with the lanes of a warp along a row. With a function, rows must have
   two cells or more. */
void skel_gpu_fold_each_row(skel_device *device, const skel_map_job *job, const skel_op *op);

#endif
