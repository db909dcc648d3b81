/* One level of a pass over a cube or over a matrix in blocks, on a GPU. */
#include "cuda/binding.h"
#include "cuda/plan.h"

_Static_assert(sizeof(skel_brick_arguments) <= 4096, "the limit of a launch");

static skel_gpu_brick for_kernel(skel_brick brick) {
    skel_gpu_brick copy;
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
        copy.along[axis] = (skel_gpu_range){brick.along[axis].begin, brick.along[axis].end};
    return copy;
}

/* The slowest axis on which a slab lies outside the part's own cells. */
static int axis_of_slab(skel_brick slab, skel_brick own) {
    if (skel_length(skel_overlap(slab.planes, own.planes)) == 0) return SKEL_PLANES;
    return skel_length(skel_overlap(slab.rows, own.rows)) == 0 ? SKEL_ROWS : SKEL_COLS;
}

static skel_gpu_framed framed(const skel_field *field) {
    const skel_brick own = field->piece[SKEL_OWN].brick;
    skel_gpu_framed result = {for_kernel(own), for_kernel(own), {field->piece[SKEL_OWN].cells}};
    for (const skel_piece *slab = field->piece + 1; slab < field->piece + field->count; slab++) {
        if (skel_volume(slab->brick) == 0) continue;
        const int axis = axis_of_slab(slab->brick, own);
        const skel_range along = slab->brick.along[axis];
        const bool is_high = along.begin >= own.along[axis].end;
        result.cells[1 + 2 * axis + is_high] = slab->cells;
        *(is_high ? &result.outer.along[axis].end : &result.outer.along[axis].begin) =
            is_high ? along.end : along.begin;
    }
    return result;
}

void skel_sweep_brick(skel_gpu *gpu, const skel_pass *pass, skel_brick region) {
    const int block_rows = SKEL_GPU_BLOCK / SKEL_GPU_WARP;
    skel_brick_arguments args = {
        .step = pass->first_step, .own = for_kernel(pass->own), .region = for_kernel(region)};
    skel_recipe recipe;
    args.inputs_at = skel_bind_stages(gpu, pass, args.bound, &recipe).inputs_at;
    recipe.form = SKEL_BRICK_KERNEL;
    skel_brick interior = skel_pass_grid(pass);
    for (int k = 0; k < pass->source_count; k++) args.source[k] = framed(&pass->source[k]);
    for (int k = 0; k < pass->stages->output_count; k++) args.out[k] = pass->out[k];
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) {
        args.extent[axis] = pass->extent[axis];
        args.wraps[axis] = pass->wraps[axis];
        for (int k = 0; k < pass->source_count; k++)
            interior.along[axis] =
                skel_overlap(interior.along[axis],
                             skel_widened(pass->source[k].piece[SKEL_OWN].brick.along[axis],
                                          -pass->reach[axis]));
    }
    args.interior = for_kernel(interior);
    const int64_t down = skel_divide_up(skel_length(region.rows), block_rows),
                  across = skel_divide_up(skel_length(region.cols), SKEL_GPU_WARP);
    args.tiles[SKEL_ROWS] = (uint32_t)down;
    args.tiles[SKEL_COLS] = (uint32_t)across;
    skel_show_plan("%s on GPU %d: 1 step a launch in global memory, on a brick", pass->stages->name,
                   gpu->info.index);
    skel_launch(
        gpu, skel_kernel_for(gpu, &recipe)->main,
        (skel_launch_shape){down * across *
                                skel_divide_up(skel_length(region.planes), SKEL_GPU_THREAD_PLANES),
                            SKEL_GPU_WARP, block_rows, 0},
        &args, sizeof args);
}
