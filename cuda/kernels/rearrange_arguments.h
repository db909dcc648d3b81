/* The arguments of the kernels that pool and move cells. Compiled as host C and as device code. */
#ifndef SKEL_CUDA_KERNELS_REARRANGE_ARGUMENTS_H
#define SKEL_CUDA_KERNELS_REARRANGE_ARGUMENTS_H

#include "cuda/kernels/arguments.h"
#include "dist/rearrange_jobs.h"

enum { SKEL_GPU_SQUARE = 32 }; /* the side of a tile that is transposed in shared memory */

typedef struct {
    skel_map_arguments map;
    int64_t pitch;
    skel_windows down, across;
} skel_pool_arguments;

typedef enum { SKEL_GPU_COPY_ROWS, SKEL_GPU_ROTATE_COLS, SKEL_GPU_TRANSPOSE } skel_copy_kind;

typedef struct {
    skel_copy_job job;
    int32_t word_bytes; /* a power of two, up to 16, of which every access can be made */
    skel_copy_kind kind;
} skel_copy_arguments;

#endif
