/* Whole lines of cells on a GPU: folds along an axis, and rows of varying lengths. */
#include "cuda/kernel.h"

/* A warp's lanes go along a row if they then read neighbouring bytes. If each has a sector of
   memory to itself anyway, they go across the rows, and so share what they read for a column. */
static bool goes_along_rows(const skel_map_job *job, const skel_op *op) {
    enum { SECTOR_BYTES = 32 };
    size_t bytes = job->stage ? 0 : op->type.size;
    for (int k = 0; job->stage && k < job->stage->input_count; k++)
        bytes += job->stage->input[k].type->size;
    const bool has_few_rows = skel_length(job->cells) / job->grid_cols < SKEL_GPU_WARP;
    return job->grid_cols > 1 && (has_few_rows || (bytes > 0 && bytes < SECTOR_BYTES));
}

void skel_gpu_fold_along(skel_device *device, const skel_map_job *job, const skel_op *op,
                         bool each_row) {
    if (each_row && goes_along_rows(job, op)) {
        skel_gpu_fold_each_row(device, job, op);
        return;
    }
    skel_gpu *gpu = skel_gpu_of(device);
    const int64_t cols = job->grid_cols, rows = skel_length(job->cells) / cols;
    skel_along_arguments args = {.lines = each_row ? rows : cols,
                                 .length = each_row ? cols : rows,
                                 .line_pitch = each_row ? cols : 1,
                                 .cell_pitch = each_row ? 1 : cols};
    const skel_gpu_kernel *kernel =
        skel_prepare_map(gpu, job, SKEL_ALONG_KERNEL, op->info, 0, &args.map);
    skel_memory earlier = {0};
    do {
        const int64_t groups = skel_divide_up(args.length, SKEL_GPU_THREAD_FOLD);
        skel_memory results = {0};
        if (groups > 1)
            results =
                skel_memory_borrow(&gpu->memory, (size_t)(groups * args.lines) * op->type.size, 1);
        args.map.out[0] = groups > 1 ? results.bytes : job->out[0];
        skel_launch(gpu, earlier.bytes ? kernel->second : kernel->main,
                    skel_shape_for(groups * args.lines), &args, sizeof args);
        skel_memory_hand_back(&earlier);
        earlier = results;
        args = (skel_along_arguments){.map = {.is_aligned = true, .in = {results.bytes}},
                                      .lines = args.lines,
                                      .length = groups,
                                      .line_pitch = 1,
                                      .cell_pitch = args.lines};
    } while (earlier.bytes);
}

static skel_ragged_arguments arguments_of(skel_ragged rows) {
    return (skel_ragged_arguments){.ends = rows.ends,
                                   .first_row = rows.rows.begin,
                                   .rows = skel_length(rows.rows),
                                   .ragged_from = rows.first_cell};
}

void skel_gpu_fold_ragged(skel_device *device, const skel_op *op, const char *values,
                          skel_ragged rows, int64_t longest, char *results) {
    skel_gpu *gpu = skel_gpu_of(device);
    skel_ragged_arguments args = arguments_of(rows);
    const skel_gpu_kernel *kernel =
        skel_prepare_map(gpu, &(skel_map_job){.in = {values}, .out = {results}},
                         SKEL_RAGGED_FOLD_KERNEL, op->info, 1, &args.map);
    skel_memory identity = skel_gpu_value(gpu, op->identity, op->type.size);
    args.identity = identity.bytes;
    args.longest = longest;
    skel_launch(gpu, kernel->main, skel_shape_for(args.rows), &args, sizeof args);
    skel_memory_hand_back(&identity);
}

void skel_gpu_expand(skel_device *device, const skel_map_job *job, skel_ragged rows) {
    skel_gpu *gpu = skel_gpu_of(device);
    skel_ragged_arguments args = arguments_of(rows);
    const skel_gpu_kernel *kernel =
        skel_prepare_map(gpu, job, SKEL_EXPAND_KERNEL, NULL, job->stage->output_count, &args.map);
    skel_launch(gpu, kernel->main, skel_shape_for(args.map.count), &args, sizeof args);
}
