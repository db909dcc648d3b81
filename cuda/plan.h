/* How a GPU runs a pass: which kernel, with how many steps and what tiles. */
#ifndef SKEL_CUDA_PLAN_H
#define SKEL_CUDA_PLAN_H

#include "cuda/kernel.h"

/* The windows of the shared kernel. */
typedef struct {
    int64_t tile[SKEL_AXES], margin[SKEL_AXES], window[SKEL_AXES];
    bool goes_on[SKEL_AXES];
    uint32_t source_window[SKEL_MAX_SOURCES], result_window[2][SKEL_MAX_FIELDS];
    int64_t bytes;
} skel_tiling;

/* Whether all of the pass's steps fit in shared memory, and if so, how. `region` is all that will
   be tiled, unless `is_frame` says that only a frame of it will. */
bool skel_plan_tiles(const skel_gpu *gpu, const skel_pass *pass, skel_rect region, bool is_frame,
                     skel_tiling *tiling);

/* The streaming kernel, if the pass suits it. It may fuse fewer steps than the pass has. */
const skel_gpu_kernel *skel_plan_streaming(skel_gpu *gpu, const skel_pass *pass, skel_rect region);

/* How many of the pass's steps one launch should take; 0 if it must go stage by stage. */
int64_t skel_plan_steps(skel_gpu *gpu, const skel_pass *pass, skel_rect region);

/* The rows for each warp of a streaming kernel, such that warps fill the GPU in whole waves. */
int64_t skel_plan_streamed_rows(const skel_gpu *gpu, const skel_gpu_kernel *kernel, int64_t rows,
                                int64_t strips, int64_t reach);

/* Whether the pass goes level by level through skel_sweep_brick. */
static inline bool skel_needs_bricks(const skel_pass *pass) {
    return pass->is_in_blocks || skel_is_on_cube(pass);
}

/* For a pass of one level. */
void skel_sweep_brick(skel_gpu *gpu, const skel_pass *pass, skel_brick region);

/* The tile of the global kernel. */
void skel_plan_global_tile(const skel_pass *pass, int64_t tile[SKEL_AXES]);

#endif
