/* Folds of strided windows. A rank computes the results that it holds, and fetches the few rows of
   the inputs that their windows need from its neighbours. */
#include "dist/loan.h"
#include "dist/move.h"
#include "dist/rearrange.h"
#include "skel/elementwise.h"
#include "skel/result.h"
#include <skel/rearrange.h>
#include <stdlib.h>

/* Higher windows are folded in two passes, so that ranks exchange only folded rows, and no row is
   folded for many windows. */
enum { MOST_ROWS_IN_ONE_PASS = 16 };

typedef struct {
    const skel_fold_program *fold;
    skel_data *out;
    skel_windows along[SKEL_AXES];
} pooling;

static int split_axis(skel_shape shape) { return shape.dims == 1 ? SKEL_COLS : SKEL_ROWS; }

/* Along the axis that is split. */
static skel_windows windows_for(const pooling *p, skel_range results) {
    skel_windows w = p->along[split_axis(p->out->shape)];
    w.count = skel_length(results);
    return w;
}

static skel_range rows_read_for(const pooling *p, skel_range results) {
    const skel_windows w = windows_for(p, results);
    return skel_shifted((skel_range){0, w.count ? skel_span_of(w) : 0}, results.begin * w.stride);
}

/* A rank's results fall into three zones: those whose windows lie within its own input rows, and
   those before and after them. */
enum { BEFORE, WITHIN, AFTER, ZONES };

static skel_range zone_of(const pooling *p, int rank, int zone) {
    const skel_range results = skel_rows_of_rank(p->out, rank),
                     own = skel_rows_of_rank(p->fold->program.model, rank);
    const skel_windows w = windows_for(p, results);
    const int64_t first =
        skel_clamp(skel_divide_up(own.begin, w.stride), results.begin, results.end);
    const int64_t fitting = own.end < w.window ? 0 : (own.end - w.window) / w.stride + 1;
    const int64_t cuts[] = {results.begin, first, skel_clamp(fitting, first, results.end),
                            results.end};
    return (skel_range){cuts[zone], cuts[zone + 1]};
}

static void pool_part(const pooling *p, skel_part part, skel_data *const *inputs) {
    const skel_part read = {part.device, rows_read_for(p, part.rows)};
    const skel_program *program = &p->fold->program;
    skel_pool_job job = {.op = &p->fold->op,
                         .pitch = skel_grid_of(program->model->shape).cols.end,
                         .along = {p->along[SKEL_ROWS], p->along[SKEL_COLS]}};
    job.along[split_axis(p->out->shape)] = windows_for(p, part.rows);
    skel_begin_job(program, read, &job.values);
    const int count = skel_job_inputs(&job.values);
    skel_loan loans[SKEL_MAX_FIELDS + 1];
    for (int k = 0; k < count; k++) {
        loans[k] = skel_data_lend(inputs[k], read, SKEL_READ);
        job.values.in[k] = loans[k].cells;
    }
    loans[count] = skel_data_lend(p->out, part, SKEL_OVERWRITE);
    job.values.out[0] = loans[count].cells;
    part.device->rearranger->pool(part.device, &job);
    for (int k = 0; k <= count; k++) skel_loan_return(&loans[k]);
}

static void pool_zone(const pooling *p, const skel_parts *parts, int zone,
                      skel_data *const *inputs) {
    const skel_range results = zone_of(p, p->out->team->rank, zone);
    for (int k = parts->count - 1; k >= 0; k--) {
        const skel_part part = {parts->at[k].device, skel_overlap(parts->at[k].rows, results)};
        if (skel_length(part.rows) > 0) pool_part(p, part, inputs);
    }
}

static void fetch_and_pool_zone(const pooling *p, const skel_parts *parts, int zone) {
    const skel_team *team = p->out->team;
    const skel_program *program = &p->fold->program;
    const int count = program->stage_count ? program->stages->input_count : 1;
    skel_range *wanted = skel_allocate((size_t)team->ranks, sizeof *wanted);
    for (int rank = 0; rank < team->ranks; rank++)
        wanted[rank] = rows_read_for(p, zone_of(p, rank, zone));
    const bool wants = skel_length(wanted[team->rank]) > 0;
    skel_data excerpts[SKEL_MAX_FIELDS], *inputs[SKEL_MAX_FIELDS] = {0};
    for (int k = 0; k < count; k++) {
        if (wants) {
            excerpts[k] = skel_temp_excerpt(program->sources[k], wanted[team->rank]);
            inputs[k] = &excerpts[k];
        }
        skel_data_fetch(inputs[k], program->sources[k], wanted, 0);
    }
    pool_zone(p, parts, zone, inputs);
    for (int k = 0; wants && k < count; k++) skel_temp_discard(inputs[k]);
    free(wanted);
}

static void pool_in_one_pass(const pooling *p) {
    const skel_program *program = &p->fold->program;
    skel_parts parts;
    bool host_only = program->host_only;
    for (int k = 0; k < program->source_count; k++) host_only |= program->sources[k]->is_streamed;
    skel_data_parts(p->out, host_only, &parts);
    if (p->out->team->ranks > 1) {
        fetch_and_pool_zone(p, &parts, BEFORE);
        fetch_and_pool_zone(p, &parts, AFTER);
    }
    pool_zone(p, &parts, WITHIN, program->sources);
}

static void pool(const pooling *p);

/* Goes on from stored values, which it discards. */
static void pool_values(pooling p, skel_data *values) {
    skel_fold_program plain;
    skel_fold_program_set(&plain, (skel_data * [SKEL_MAX_FIELDS + 1]){values},
                          &(skel_fn){.form = SKEL_FN_NONE}, p.fold->op, &values->type);
    p.fold = &plain;
    pool(&p);
    skel_temp_discard(values);
}

static void pool_rows_then_cols(pooling p) {
    const skel_data *model = p.fold->program.model;
    skel_shape shape = p.out->shape;
    shape.rows = model->shape.rows;
    skel_data folded = skel_temp(model->team, p.out->type, shape, &model->split);
    pool(&(pooling){p.fold, &folded, {{1, 1, shape.rows}, p.along[SKEL_COLS]}});
    p.along[SKEL_COLS] = (skel_windows){1, 1, shape.cols};
    pool_values(p, &folded);
}

static void pool(const pooling *p) {
    const skel_program *program = &p->fold->program;
    if (program->has_wholes) { /* some serve only the cells that their rank holds */
        skel_data values = skel_store_leaves(p->fold);
        pool_values(*p, &values);
    } else if (p->along[SKEL_ROWS].window > MOST_ROWS_IN_ONE_PASS &&
               p->along[SKEL_COLS].window > 1) {
        pool_rows_then_cols(*p);
    } else {
        pool_in_one_pass(p);
    }
}

/* A stride that leaves a single window is cut down, so that no index can overflow. */
static skel_windows windows_along(int64_t length, int64_t window, int64_t stride) {
    if (window < 1) skel_fail("the window is %ld, but must be 1 or more", window);
    if (stride < 1) skel_fail("the stride is %ld, but must be 1 or more", stride);
    if (length < window) return (skel_windows){window, stride, 0};
    return (skel_windows){window, skel_lesser(stride, length), (length - window) / stride + 1};
}

int64_t skel_pooled_at(const skel_site *site, int64_t length, int64_t window, int64_t stride) {
    skel_query(site);
    return windows_along(length, window, stride).count;
}

static int64_t first_given(int64_t a, int64_t b, int64_t c) { return a ? a : b ? b : c; }

static void choose_windows(pooling *p, const skel_pooling *call, skel_shape shape) {
    const int64_t windows[] = {call->row_window, call->col_window},
                  strides[] = {call->row_stride, call->col_stride};
    if (shape.dims > 2) skel_fail("the input must be an array or a matrix, not a cube");
    if (shape.dims == 1 && (call->row_window || call->row_stride))
        skel_fail("an array is one row, and has no .row_window or .row_stride");
    if (!first_given(call->window, call->row_window, call->col_window))
        skel_fail("a window is needed: give .window, .row_window or .col_window");
    p->along[SKEL_ROWS] = (skel_windows){1, 1, 1};
    for (int axis = split_axis(shape); axis < SKEL_AXES; axis++) {
        const int64_t window = first_given(windows[axis], call->window, 1);
        p->along[axis] = windows_along(skel_grid_of(shape).along[axis].end, window,
                                       first_given(strides[axis], call->stride, window));
        SKEL_NOTE(number, "window", window);
        SKEL_NOTE(number, "stride", p->along[axis].stride);
    }
}

void skel_pool_at(const skel_site *site, skel_data *out, skel_op op, const skel_pooling *call) {
    skel_enter(site);
    skel_check_container(out, "the output", SKEL_OVERWRITE);
    skel_fold_program fold;
    skel_fold_program_set(&fold, SKEL_INPUT_LIST(call), &call->fn, op, &out->type);
    skel_check_same_team(out, fold.program.model);
    pooling p = {.fold = &fold};
    skel_shape shape = fold.program.model->shape;
    choose_windows(&p, call, shape);
    shape.rows = p.along[split_axis(shape)].count;
    if (shape.dims == 2) shape.cols = p.along[SKEL_COLS].count;

    bool is_read = false;
    for (int k = 0; k < fold.program.source_count; k++) is_read |= fold.program.sources[k] == out;
    skel_parts parts;
    skel_program_parts(&fold.program, &parts); /* settles the split that a result may keep */
    skel_data temp;
    p.out = skel_result_begin(out, is_read, shape, &temp);
    if (skel_cell_count(p.out) > 0) pool(&p);
    skel_result_end(out, p.out);
}
