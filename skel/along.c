/* Folds of each row or each column of a matrix, or of all pairs of two arrays. */
#include "dist/loan.h"
#include "skel/checks.h"
#include "skel/elementwise.h"
#include <skel/pairs.h>
#include <string.h>

/* A device may keep a value for every few cells, so it gets only as many rows at once as that
   leaves within the budget. */
enum { CELLS_PER_PARTIAL = 8, FEWEST_ROWS = 64 };

static int64_t rows_at_once(const skel_fold_program *fold, const skel_device *device) {
    const int64_t per_row = skel_divide_up(fold->program.model->shape.cols, CELLS_PER_PARTIAL) *
                            (int64_t)fold->op.type.size;
    return skel_greater(skel_budget(device) / per_row, FEWEST_ROWS);
}

static void fold_some(const skel_fold_program *fold, skel_device *device, const skel_map_job *job,
                      skel_range rows, bool each_row, char *results) {
    skel_map_job piece =
        skel_job_for(job, skel_cells_of(fold->program.model, rows), fold->op.type.size);
    piece.out[0] = results;
    device->fold_along(device, &piece, &fold->op, each_row);
}

static void fold_rows(const skel_fold_program *fold, const skel_parts *parts, skel_data *out) {
    for (int p = parts->count - 1; p >= 0; p--) {
        const skel_part part = parts->at[p];
        skel_map_job job;
        skel_prepare_job(&fold->program, part, &job);
        char *results = skel_data_cells(out, part, SKEL_OVERWRITE);
        const int64_t most = rows_at_once(fold, part.device);
        for (int64_t row = part.rows.begin; row < part.rows.end; row += most)
            fold_some(fold, part.device, &job,
                      (skel_range){row, skel_lesser(row + most, part.rows.end)}, true,
                      results + (row - part.rows.begin) * out->row_bytes);
    }
}

typedef struct {
    const skel_op *op;
    int64_t cols;
} row_joiner;

/* The two rows of a join are always neighbours in memory. */
static void join_whole_rows(void *result, const void *left, const void *right SKEL_UNUSED,
                            void *context) {
    const row_joiner *joiner = context;
    skel_join_rows(joiner->op, result, left, 1, joiner->cols, joiner->cols);
}

/* One CPU has all rows, and can put the result in its place. */
static void fold_cols_directly(const skel_fold_program *fold, skel_part all, skel_data *out) {
    skel_map_job job;
    skel_prepare_job(&fold->program, all, &job);
    fold_some(fold, all.device, &job, all.rows, false,
              skel_data_host_rows(out, out->local, SKEL_OVERWRITE));
}

/* It is the fold of an array whose elements are rows. */
static void fold_cols(const skel_fold_program *fold, const skel_parts *parts, skel_data *out) {
    const skel_shape shape = fold->program.model->shape;
    const size_t row_bytes = (size_t)shape.cols * fold->op.type.size;
    const skel_op on_rows = {.type.size = row_bytes,
                             .callback = join_whole_rows,
                             .context = &(row_joiner){&fold->op, shape.cols}};
    skel_memory memory, row = skel_memory_borrow(NULL, row_bytes, 1);
    skel_tree tree = skel_tree_borrow(&on_rows, shape.rows, &memory);
    for (const skel_part *part = parts->at; part < parts->at + parts->count; part++) {
        skel_device *device = part->device;
        skel_map_job job;
        skel_prepare_job(&fold->program, *part, &job);
        skel_memory on_gpu = skel_is_gpu(device) ? skel_memory_borrow(device->memory, row_bytes, 1)
                                                 : (skel_memory){0};
        for (skel_range rest = part->rows, run; rest.begin < rest.end; rest.begin = run.end) {
            run = (skel_range){rest.begin,
                               rest.begin +
                                   skel_tree_next_run(&tree, rest, rows_at_once(fold, device))};
            fold_some(fold, device, &job, run, false, on_gpu.bytes ? on_gpu.bytes : row.bytes);
            if (on_gpu.bytes) skel_copy_now(device, row.bytes, on_gpu.bytes, row_bytes);
            skel_tree_add_subtree(&tree, run, row.bytes);
        }
        skel_memory_hand_back(&on_gpu);
    }
    skel_memory scratch = skel_memory_borrow(NULL, out->team->ranks > 1 ? memory.size : 0, 1);
    skel_tree_finish(&tree, 1, out->team, scratch.bytes, row.bytes);
    skel_data_copy_in(out, (skel_part){out->team->devices->host, out->local},
                      row.bytes + out->local.begin * out->row_bytes);
    skel_memory_hand_back(&scratch);
    skel_memory_hand_back(&memory);
    skel_memory_hand_back(&row);
}

/* A matrix without storage, which has the shape of a function's of_row and of_col arguments. */
static skel_data all_pairs(const skel_fn *fn) {
    skel_data pairs = {.alive = true, .shape = {2, -1, -1, 1}};
    skel_stage stage;
    skel_stage_outline(&stage, fn->form == SKEL_FN_MACRO ? fn->info : NULL);
    for (int k = stage.whole_count - 1; k >= 0; k--) {
        const skel_arg_role role = stage.whole[k]->role;
        if (role == SKEL_ARG_WHOLE) continue;
        skel_check_container(
            fn->whole[k], skel_say("the argument %s of %s", stage.whole[k]->name, stage.name).text,
            SKEL_READ);
        *(role == SKEL_ARG_OF_COL ? &pairs.shape.cols : &pairs.shape.rows) =
            fn->whole[k]->shape.rows;
        pairs.team = fn->whole[k]->team;
        pairs.row_cells = pairs.shape.cols;
    }
    if (pairs.shape.rows < 0 || pairs.shape.cols < 0)
        skel_fail("a matrix is needed as an input, unless the function has both of_row and of_col "
                  "arguments");
    return pairs;
}

void skel_fold_along_at(const skel_site *site, bool each_row, skel_data *out, skel_op op,
                        const skel_mapping *call) {
    skel_enter(site);
    skel_check_container(out, "the output", SKEL_OVERWRITE);
    skel_check_array(out, "the output");
    skel_data pairs;
    skel_fold_program fold;
    skel_program *program = &fold.program;
    skel_program_begin(program);
    if (!call->input0) {
        pairs = all_pairs(&call->fn);
        program->model = &pairs;
    }
    skel_program_add_inputs(program, SKEL_INPUT_LIST(call));
    const skel_shape shape = program->model->shape;
    if (shape.dims != 2)
        skel_fail("the input must be a matrix, not %s", skel_say_kind_and_shape(shape).text);
    skel_fold_program_finish(&fold, &call->fn, op, &out->type);
    skel_check_same_team(out, program->model);
    if (out->shape.rows != (each_row ? shape.rows : shape.cols))
        skel_fail("the output has %ld elements, but needs one for each %s of %s", out->shape.rows,
                  each_row ? "row" : "column", skel_say_shape(shape).text);
    if (shape.rows == 0 || shape.cols == 0) {
        skel_fill_with(out, fold.op.identity);
        return;
    }
    /* The function may read the output, so rows' results then wait in a temporary. */
    const bool waits = each_row && skel_program_binds(program, out);
    if (each_row) program->companions[program->companion_count++] = out;
    skel_parts parts;
    skel_program_parts(program, &parts);
    skel_program_replicate(program, &parts);
    if (waits) {
        skel_data temp = skel_temp_like(out, out->type);
        if (temp.is_streamed) skel_data_parts(&temp, true, &parts);
        fold_rows(&fold, &parts, &temp);
        skel_data_replace(out, &temp);
    } else if (!each_row && out->team->ranks == 1 && !out->shares && parts.count == 1 &&
               !skel_is_gpu(parts.at->device) && !skel_program_binds(program, out)) {
        fold_cols_directly(&fold, *parts.at, out);
    } else {
        (each_row ? fold_rows : fold_cols)(&fold, &parts, out);
    }
}
