/* Splat on a GPU. */
#ifndef SKEL_CUDA_SPLAT_H
#define SKEL_CUDA_SPLAT_H

#include "cuda/recipe.h"
#include "dist/splat.h"

extern const skel_painter skel_gpu_painter;

/* For SKEL_PLACE_KERNEL or SKEL_BRUSH_KERNEL. */
static inline skel_recipe skel_splat_recipe(skel_kernel_form form, const skel_fn_info *function) {
    return (skel_recipe){.form = form, .lane_cells = 1, .stage_count = 1, .stages = {function}};
}

#endif
