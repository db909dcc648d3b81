/* Map and fold on a GPU. */
#include "cuda/kernel.h"
#include <string.h>

/* Warps per multiprocessor that keep memory busy. Beyond that, each may as well do more. */
enum { BUSY_WARPS = 256, MOST_ROUNDS = 16 };

static const skel_gpu_kernel *prepare(skel_gpu *gpu, const skel_map_job *job,
                                      const skel_op_info *op, skel_map_arguments *args) {
    const skel_stage *stage = job->stage;
    *args = (skel_map_arguments){.first_cell = job->cells.begin,
                                 .count = skel_length(job->cells),
                                 .grid_cols = job->grid_cols};
    for (int k = 0; k < (stage ? stage->input_count : 1); k++) args->in[k] = job->in[k];
    if (stage) skel_bind(gpu, stage, args->bound);
    const skel_recipe recipe =
        skel_elementwise_recipe(skel_function_of(stage), skel_function_of(job->widening), op);
    return skel_kernel_for(gpu, &recipe);
}

static skel_launch_shape shape_for(int64_t threads) {
    return (skel_launch_shape){skel_divide_up(threads, SKEL_GPU_BLOCK), SKEL_GPU_BLOCK, 1, 0};
}

void skel_gpu_map(skel_device *device, const skel_map_job *job) {
    skel_gpu *gpu = skel_gpu_of(device);
    skel_map_arguments args;
    const skel_gpu_kernel *kernel = prepare(gpu, job, NULL, &args);
    for (int k = 0; k < job->stage->output_count; k++) args.out[k] = job->out[k];
    skel_launch(gpu, kernel->main, shape_for(skel_divide_up(args.count, kernel->recipe.lane_cells)),
                &args, sizeof args);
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
                shape_for(f->args.units * f->args.group_lanes), &f->args, sizeof f->args);
    f->has_begun = true;
    f->args.map.in[0] = values.bytes;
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
    f.kernel = prepare(gpu, job, tree->op->info, &f.args.map);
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

void skel_gpu_fold_rows(skel_device *device, const skel_tree *tree, const char *values,
                        int64_t rows, int64_t cols, char *results) {
    skel_gpu *gpu = skel_gpu_of(device);
    folding f = {.gpu = gpu, .size = tree->op->type.size};
    f.kernel = prepare(gpu, &(skel_map_job){.in = {values}}, tree->op->info, &f.args.map);
    fold_each_row(&f, rows, cols);
    device->copy(device, results, f.args.map.in[0], (size_t)rows * f.size);
    skel_memory_hand_back(&gpu->fold_values);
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
