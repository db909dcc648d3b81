/* Map and fold on a GPU. */
#include "cuda/kernel.h"
#include <string.h>

/* Warps per multiprocessor that keep memory busy. Beyond that, each may as well do more. */
enum { BUSY_WARPS = 256, MOST_ROUNDS = 16 };

static void launch_map(skel_gpu *gpu, const skel_map_job *job, const skel_memory *work) {
    skel_map_arguments args;
    const skel_gpu_kernel *kernel =
        skel_prepare_map(gpu, job, SKEL_MAP_KERNEL, NULL, job->stage->output_count, &args);
    args.work = work->bytes;
    args.work_bytes = skel_work_bytes(job->stage);
    skel_launch(gpu, kernel->main,
                skel_shape_for(skel_divide_up(args.count, kernel->recipe.lane_cells)), &args,
                sizeof args);
}

/* With a `work` argument, as many cells go at once as the budget has room for. */
void skel_gpu_map(skel_device *device, const skel_map_job *job) {
    skel_gpu *gpu = skel_gpu_of(device);
    const skel_stage *stage = job->stage;
    if (!stage->work) {
        launch_map(gpu, job, &(skel_memory){0});
        return;
    }
    const int64_t most =
        skel_clamp(skel_budget(device) / skel_work_bytes(stage), 1, skel_length(job->cells));
    skel_memory work = skel_memory_borrow(&gpu->memory, (size_t)(most * skel_work_bytes(stage)), 1);
    for (int64_t done = 0; done < skel_length(job->cells); done += most) {
        skel_map_job some = skel_job_for(
            job,
            skel_overlap(job->cells, skel_shifted((skel_range){0, most}, job->cells.begin + done)),
            0);
        for (int k = 0; k < stage->output_count; k++)
            some.out[k] += (size_t)done * stage->output[k]->size;
        launch_map(gpu, &some, &work);
    }
    skel_memory_hand_back(&work);
}

/* A fold in progress: each launch takes the values of the last one some levels up the tree. */
typedef struct {
    skel_gpu *gpu;
    const skel_gpu_kernel *kernel;
    size_t size;
    skel_fold_arguments args;
    bool has_begun;
} folding;

/* Returns the cells of a unit, for segments up to `longest` that have `cells` together. */
static int64_t choose_unit(folding *f, int64_t longest, int64_t cells) {
    const int64_t lane_cells = f->kernel->recipe.lane_cells,
                  vectors = skel_divide_up(longest, lane_cells);
    const int64_t lanes = skel_lesser((int64_t)1 << skel_log2_up(vectors), SKEL_GPU_WARP);
    const int64_t needed = (int64_t)1 << skel_log2_up(skel_divide_up(vectors, lanes));
    const int64_t affordable = cells / (lanes * lane_cells * BUSY_WARPS * f->gpu->multiprocessors);
    f->args.group_lanes = (int32_t)lanes;
    f->args.rounds =
        (int32_t)skel_lesser(needed, skel_highest_bit(skel_clamp(affordable, 4, MOST_ROUNDS)));
    return lanes * lane_cells * f->args.rounds;
}

static void climb(folding *f) {
    skel_gpu *gpu = f->gpu;
    skel_memory values = skel_memory_borrow(&gpu->memory, (size_t)f->args.units * f->size, 1);
    f->args.map.out[0] = values.bytes;
    skel_launch(gpu, f->has_begun ? f->kernel->second : f->kernel->main,
                skel_shape_for(f->args.units * f->args.group_lanes), &f->args, sizeof f->args);
    f->has_begun = true;
    f->args.map.in[0] = values.bytes;
    f->args.map.is_aligned = true;
    skel_memory_hand_back(&gpu->fold_values);
    gpu->fold_values = values;
}

static void fold_each_row(folding *f, int64_t rows, int64_t cols) {
    skel_fold_arguments *args = &f->args;
    for (args->segment_length = cols; args->segment_length > 1;
         args->segment_length = args->units_per_segment) {
        args->units_per_segment =
            skel_divide_up(args->segment_length,
                           choose_unit(f, args->segment_length, rows * args->segment_length));
        args->units = rows * args->units_per_segment;
        climb(f);
    }
}

static void fold_each_run(folding *f) {
    skel_fold_arguments *args = &f->args;
    do {
        int64_t longest = 1;
        for (int run = 0; run < args->runs; run++)
            longest = skel_greater(longest, args->run_cell[run + 1] - args->run_cell[run]);
        const int64_t unit = choose_unit(f, longest, args->run_cell[args->runs]);
        for (int run = 0; run < args->runs; run++)
            args->run_unit[run + 1] =
                args->run_unit[run] +
                skel_divide_up(args->run_cell[run + 1] - args->run_cell[run], unit);
        args->units = args->run_unit[args->runs];
        climb(f);
        memcpy(args->run_cell, args->run_unit, sizeof args->run_cell);
    } while (args->units > args->runs);
}

void skel_gpu_start_fold(skel_device *device, const skel_map_job *job, const skel_tree *tree) {
    skel_gpu *gpu = skel_gpu_of(device);
    folding f = {.gpu = gpu, .size = tree->op->type.size};
    f.kernel = skel_prepare_map(gpu, job, SKEL_FOLD_KERNEL, tree->op->info, 0, &f.args.map);
    const int64_t cells_per_leaf = tree->rows > 1 ? tree->cols : 1;
    fold_each_row(&f, skel_length(job->cells) / cells_per_leaf, cells_per_leaf);

    for (skel_range rest = job->cells; rest.begin < rest.end;) {
        const skel_range run = {rest.begin,
                                rest.begin + skel_tree_next_run(tree, rest, skel_length(rest))};
        gpu->fold_run[f.args.runs++] = run;
        f.args.run_cell[f.args.runs] = (run.end - job->cells.begin) / cells_per_leaf;
        rest.begin = run.end;
    }
    fold_each_run(&f);
    gpu->fold_runs = f.args.runs;
    gpu->fold_results = skel_memory_borrow(&gpu->pinned, gpu->fold_values.size, 1);
    device->copy(device, gpu->fold_results.bytes, gpu->fold_values.bytes, gpu->fold_values.size);
}

void skel_gpu_fold_each_row(skel_device *device, const skel_map_job *job, const skel_op *op) {
    skel_gpu *gpu = skel_gpu_of(device);
    const int64_t rows = skel_length(job->cells) / job->grid_cols;
    folding f = {.gpu = gpu, .size = op->type.size};
    f.kernel = skel_prepare_map(gpu, job, SKEL_FOLD_KERNEL, op->info, 0, &f.args.map);
    fold_each_row(&f, rows, job->grid_cols);
    device->copy(device, job->out[0], f.args.map.in[0], (size_t)rows * f.size);
    skel_memory_hand_back(&gpu->fold_values);
}

void skel_gpu_fold_rows(skel_device *device, const skel_tree *tree, const char *values,
                        int64_t rows, int64_t cols, char *results) {
    skel_gpu_fold_each_row(
        device,
        &(skel_map_job){
            .grid_cols = cols, .cells = {0, rows * cols}, .in = {values}, .out = {results}},
        tree->op);
}

void skel_gpu_fold(skel_device *device, const skel_map_job *job SKEL_UNUSED, skel_tree *tree) {
    skel_gpu *gpu = skel_gpu_of(device);
    device->wait(device);
    for (int run = 0; run < gpu->fold_runs; run++)
        skel_tree_add_subtree(tree, gpu->fold_run[run],
                              gpu->fold_results.bytes + (size_t)run * tree->op->type.size);
    skel_memory_hand_back(&gpu->fold_values);
    skel_memory_hand_back(&gpu->fold_results);
}
