/* Kernels that are loaded on a GPU, and launching them. */
#ifndef SKEL_CUDA_KERNEL_H
#define SKEL_CUDA_KERNEL_H

#include "cuda/compiler.h"
#include "cuda/gpu.h"

typedef struct skel_gpu_kernel {
    skel_recipe recipe;
    const skel_gpu *gpu;
    CUmodule module;
    CUfunction main, second; /* only a fold has a second */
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

void skel_launch(const skel_gpu *gpu, CUfunction function, skel_launch_shape shape, void *arguments,
                 size_t size);

static inline const skel_fn_info *skel_function_of(const skel_stage *stage) {
    return stage ? stage->fn->info : NULL;
}

/* Writes the skel_bound_bytes of a stage's function, with its whole containers on this GPU. */
void skel_bind(skel_gpu *gpu, const skel_stage *stage, unsigned char *bound);

#endif
