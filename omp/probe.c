#include "omp/probe.h"

#include "dist/settings.h"
#include "omp/device.h"
#include "omp/machine.h"
#include "omp/tasks.h"
#include <string.h>

/* Long enough for the wide join, and short enough not to constrain strips. */
enum { BLOCK = SKEL_WIDE_JOIN * SKEL_WIDE_JOIN };

int64_t skel_cpu_probe_block(skel_device *device SKEL_UNUSED, const skel_pass *pass SKEL_UNUSED) {
    return skel_settings.tile_cols ? skel_highest_bit(skel_lesser(skel_settings.tile_cols, BLOCK))
                                   : BLOCK;
}

/* The cells whose values are in the scratch at once: whole blocks. */
static int64_t chunk_of(const skel_probe *probe) {
    return skel_highest_bit(skel_greater(
        skel_machine.l1_bytes / 2 / (int64_t)probe->tree->op->type.size, probe->block));
}

static size_t buffer_bytes(const skel_probe *probe) {
    return (size_t)skel_round_up(chunk_of(probe) * (int64_t)probe->tree->op->type.size,
                                 SKEL_CACHE_LINE);
}

size_t skel_probe_scratch_bytes(const skel_probe *probe) {
    return 2 * buffer_bytes(probe) + skel_tree_scratch_bytes(probe->tree, chunk_of(probe));
}

/* The values to be folded for `rect`, without gaps. */
static const char *leaves(const skel_setting *setting, skel_rect rect, const skel_window state[],
                          char *scratch) {
    const skel_probe *probe = setting->pass->probe;
    const int64_t cols = skel_length(rect.cols);
    if (!probe->stage) {
        skel_copy_column(
            scratch, cols * state->size, skel_window_at(state, rect.rows.begin, rect.cols.begin),
            state->pitch * state->size, (size_t)(cols * state->size), skel_length(rect.rows));
        return scratch;
    }
    const skel_stage *stages[] = {probe->stage, probe->widening};
    skel_window results[2];
    for (int k = 0; k < 2 && stages[k]; state = &results[k++]) {
        results[k] = (skel_window){scratch + (size_t)k * buffer_bytes(probe),
                                   rect.rows.begin,
                                   rect.cols.begin,
                                   cols,
                                   (int64_t)stages[k]->output[0]->size,
                                   false};
        skel_kernel kernel;
        skel_kernel_prepare(&kernel, stages[k]);
        skel_window_compute(setting, &kernel, rect, state, &results[k]);
    }
    return state->cells;
}

/* `rect` fits in a chunk, and is whole blocks or the one short block at the end of the rows. */
static void record_chunk(const skel_setting *setting, skel_rect rect, const skel_window state[],
                         char *scratch) {
    const skel_pass *pass = setting->pass;
    const skel_probe *probe = pass->probe;
    const int64_t rows = skel_length(rect.rows), cols = skel_length(rect.cols),
                  size = (int64_t)probe->tree->op->type.size;
    const int64_t blocks = skel_divide_up(cols, probe->block);
    const char *values =
        skel_tree_fold_rows(probe->tree, leaves(setting, rect, state, scratch), rows * blocks,
                            cols / blocks, scratch + 2 * buffer_bytes(probe));
    const int64_t step = probe->is_residual ? 0 : setting->step - pass->first_step;
    const int64_t row = step * skel_length(pass->own.rows) + rect.rows.begin - pass->own.rows.begin;
    const int64_t first =
        row * probe->blocks_per_row + (rect.cols.begin - pass->own.cols.begin) / probe->block;
    skel_copy_column(probe->partials + first * size, probe->blocks_per_row * size, values,
                     blocks * size, (size_t)(blocks * size), rows);
}

void skel_probe_record(const skel_setting *setting, skel_rect rect, const skel_window state[],
                       char *scratch) {
    const skel_probe *probe = setting->pass->probe;
    const int64_t chunk = chunk_of(probe);
    for (int64_t left = rect.cols.begin, cols; left < rect.cols.end; left += cols) {
        cols = skel_lesser(rect.cols.end - left, chunk);
        if (cols > probe->block) cols &= -probe->block;
        for (int64_t top = rect.rows.begin, rows = chunk / cols; top < rect.rows.end; top += rows)
            record_chunk(
                setting,
                (skel_rect){{{top, skel_lesser(top + rows, rect.rows.end)}, {left, left + cols}}},
                state, scratch);
    }
}

void skel_probe_record_residual(skel_setting setting, skel_rect rect, const skel_window state[],
                                const skel_window earlier[], char *scratch) {
    const skel_pass *pass = setting.pass;
    const int64_t fields = skel_lesser(pass->probe->stage->input_count, SKEL_MAX_FIELDS) / 2;
    skel_window in[SKEL_MAX_FIELDS];
    for (int k = 0; k < fields; k++) {
        in[k] = state[k];
        in[fields + k] = pass->steps > 1 ? earlier[k]
                                         : skel_window_on(&pass->source[k].piece[SKEL_OWN],
                                                          pass->stages->output[k], 0);
    }
    setting.step = 0; /* as in any fold */
    skel_probe_record(&setting, rect, in, scratch);
}

typedef struct {
    const skel_tree *tree;
    const char *values;
    int64_t rows, cols, rows_at_once, task_count;
    char *results;
} row_folding;

static void fold_rows_task(const void *context, int64_t task, skel_worker worker) {
    const row_folding *f = context;
    const size_t size = f->tree->op->type.size;
    const skel_range mine = skel_slice((skel_range){0, f->rows}, task, f->task_count, 1);
    for (int64_t row = mine.begin; row < mine.end; row += f->rows_at_once) {
        const int64_t rows = skel_lesser(f->rows_at_once, mine.end - row);
        memcpy(f->results + (size_t)row * size,
               skel_tree_fold_rows(f->tree, f->values + (size_t)(row * f->cols) * size, rows,
                                   f->cols, worker.scratch),
               (size_t)rows * size);
    }
}

void skel_cpu_fold_rows(skel_device *device SKEL_UNUSED, const skel_tree *tree, const char *values,
                        int64_t rows, int64_t cols, char *results) {
    row_folding f = {.tree = tree, .values = values, .rows = rows, .cols = cols};
    f.results = results;
    f.rows_at_once =
        skel_greater(skel_machine.l1_bytes / 2 / (int64_t)tree->op->type.size / cols, 1);
    skel_tasks tasks = {
        .work = {(uintptr_t)fold_rows_task + (uintptr_t)tree->op->info, (double)(rows * cols)},
        .scratch_bytes = skel_tree_scratch_bytes(tree, f.rows_at_once * cols),
        .run = fold_rows_task,
        .context = &f};
    tasks.count = f.task_count = tasks.threads = skel_threads_for(tasks.work);
    skel_run_tasks(&tasks);
}
