/* Rows of varying lengths on the CPU: computing them, and folding each. Tasks get equally many
 * cells. */
#include "omp/cells.h"
#include "omp/device.h"
#include "omp/tasks.h"
#include <string.h>

/* Row k, counted from the first. */
static skel_range cells_of_row(skel_ragged rows, int64_t k) {
    return (skel_range){k ? rows.ends[k - 1] : rows.first_cell, rows.ends[k]};
}

typedef struct {
    skel_evaluator cells;
    skel_ragged rows;
    int64_t task_count;
} expanding;

/* A function with of_row or row arguments takes many whole rows in one call. */
static void expand_task(const void *context, int64_t task, skel_worker worker SKEL_UNUSED) {
    const int64_t LONGEST_ROW = (int64_t)1 << 31;
    const expanding *e = context;
    const skel_map_job *job = e->cells.job;
    const skel_stage *stage = job->stage;
    const int64_t row_count = skel_length(e->rows.rows);
    skel_range rest = skel_slice(job->cells, task, e->task_count, 1);
    const int64_t whole_rows_end = skel_count_up_to(e->rows.ends, row_count, rest.end);
    for (int64_t k = skel_count_up_to(e->rows.ends, row_count, rest.begin);
         rest.begin < rest.end;) {
        const skel_range row = cells_of_row(e->rows, k);
        skel_block block = {
            .rows = 1, .row = e->rows.rows.begin + k, .col = rest.begin - row.begin};
        int64_t done = block.cols =
            skel_lesser(skel_lesser(row.end, rest.end) - rest.begin, LONGEST_ROW);
        if (stage->uses_rows && block.col == 0 && k > 0 && k < whole_rows_end) {
            block.rows = whole_rows_end - k;
            block.ends = e->rows.ends + k;
            done = e->rows.ends[whole_rows_end - 1] - rest.begin;
        }
        for (int out = 0; out < stage->output_count; out++) {
            block.out[out] =
                job->out[out] + (size_t)(rest.begin - job->cells.begin) * stage->output[out]->size;
            block.out_pitch[out] = 1;
        }
        if (done > 0) skel_kernel_run(&e->cells.kernel, &block);
        rest.begin += done;
        if (rest.begin >= row.end) k += block.rows;
    }
}

void skel_cpu_expand(skel_device *device SKEL_UNUSED, const skel_map_job *job, skel_ragged rows) {
    expanding e = {.rows = rows};
    skel_evaluator_prepare(&e.cells, job, 0);
    skel_tasks tasks = skel_tasks_for(
        (skel_work){9 * e.cells.kind, (double)skel_length(job->cells)}, expand_task, &e);
    e.task_count = tasks.count;
    skel_run_tasks(&tasks);
}

typedef struct {
    skel_tree tree;
    const char *values;
    skel_ragged rows;
    int64_t longest, chunk, task_count;
    char *results;
} folding;

/* The scratch has a tree, and then its working memory. */
static void fold_row(const folding *f, int64_t k, char *scratch) {
    const skel_op *op = f->tree.op;
    const size_t size = op->type.size;
    const skel_range cells = cells_of_row(f->rows, k);
    const int64_t length = skel_length(cells);
    const char *values = f->values + (size_t)(cells.begin - f->rows.first_cell) * size,
               *result = op->identity;
    char *memory = scratch + skel_tree_bytes(&f->tree);
    if (length > f->longest) return;
    if (length > f->chunk) {
        skel_tree tree =
            skel_tree_number(skel_tree_for(op, (skel_rect){{{0, 1}, {0, length}}}), scratch, 0);
        *tree.count = 0;
        skel_tree_add_values(&tree, (skel_range){0, length}, 1, values, f->chunk, memory);
        result = tree.values;
    } else if (length > 0) {
        result = skel_tree_fold_rows(&f->tree, values, 1, length, memory);
    }
    memcpy(f->results + (size_t)k * size, result, size);
}

/* The first row of a task, where each row weighs one more than its cells. */
static int64_t first_row_of(const folding *f, int64_t task) {
    const int64_t count = skel_length(f->rows.rows);
    if (task == f->task_count) return count;
    const skel_range all = {f->rows.first_cell, f->rows.ends[count - 1] + count};
    const int64_t weight = skel_slice(all, task, f->task_count, 1).begin;
    skel_range rest = {0, count};
    while (rest.begin < rest.end) {
        const int64_t middle = (rest.begin + rest.end) / 2;
        if (f->rows.ends[middle] + middle < weight)
            rest.begin = middle + 1;
        else
            rest.end = middle;
    }
    return rest.begin;
}

static void fold_task(const void *context, int64_t task, skel_worker worker) {
    const folding *f = context;
    const skel_op *op = f->tree.op;
    const size_t size = op->type.size;
    for (int64_t k = first_row_of(f, task), end = first_row_of(f, task + 1); k < end; k++) {
        if (op->info && k > 0)
            k += op->info->short_folds(
                f->results + (size_t)k * size,
                f->values + (size_t)(f->rows.ends[k - 1] - f->rows.first_cell) * size,
                f->rows.ends + k, end - k);
        if (k < end) fold_row(f, k, worker.scratch);
    }
}

void skel_cpu_fold_ragged(skel_device *device SKEL_UNUSED, const skel_op *op, const char *values,
                          skel_ragged rows, int64_t longest, char *results) {
    const int64_t count = skel_length(rows.rows), cells = rows.ends[count - 1] - rows.first_cell;
    folding f = {.tree = skel_tree_for(op, (skel_rect){{{0, 1}, {0, longest}}}),
                 .values = values,
                 .rows = rows,
                 .longest = longest,
                 .chunk = skel_chunk_for(op->type.size),
                 .results = results};
    skel_tasks tasks =
        skel_tasks_for((skel_work){skel_op_kind(op) + 1, (double)(cells + count)}, fold_task, &f);
    tasks.scratch_bytes = skel_tree_bytes(&f.tree) + skel_tree_scratch_bytes(&f.tree, f.chunk);
    f.task_count = tasks.count;
    skel_run_tasks(&tasks);
}
