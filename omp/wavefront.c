/* Computing one tile of a pass; omp/plan.h describes the scheme. */
#include "omp/plan.h"

#include "omp/probe.h"
#include <string.h>

typedef struct {
    const skel_wave_plan *plan;
    const skel_pass *pass;
    char *scratch;
    skel_rect tile;
    skel_setting setting;
    int64_t top; /* the row of the first level that the buffers begin with */
    skel_window result[SKEL_MAX_FIELDS];
} wavefront;

static bool is_within(skel_rect outer, skel_rect inner) {
    return skel_covers(outer.rows, inner.rows) && skel_covers(outer.cols, inner.cols);
}

/* A window with all that input k needs for `rect`: the container itself if it has that. */
static skel_window open_source(const wavefront *w, const skel_input *input, int k, skel_rect rect) {
    const skel_pass *pass = w->pass;
    const skel_field *field = &pass->source[input->source];
    const skel_rect needed = skel_around(rect, input->radius);
    const int64_t size = (int64_t)input->type->size;
    skel_rect loaded = needed; /* without a row below, what follows a row may be no memory at all */
    if (input->radius[SKEL_COLS] && !input->radius[SKEL_ROWS])
        loaded.cols.end = skel_greater(needed.cols.end, rect.cols.end + SKEL_CACHE_LINE / size);
    if (is_within(field->piece[SKEL_OWN].rect, loaded))
        return skel_window_on(&field->piece[SKEL_OWN], input->type, 0);

    const skel_window copy = {w->scratch + w->plan->staging_offset[k] +
                                  skel_indent(input->radius[SKEL_COLS], size),
                              needed.rows.begin,
                              needed.cols.begin,
                              skel_pitch_for(skel_length(needed.cols), size),
                              size,
                              false};
    const skel_setting setting = {pass, w->setting.step,
                                  .goes_on = {pass->wraps[SKEL_ROWS], pass->wraps[SKEL_COLS]}};
    skel_window_gather(&setting, field, skel_without_ghosts(&setting, needed), &copy);
    skel_window_fill_ghosts(&setting, input, needed, &copy);
    return copy;
}

/* `in` has the windows of the first `carried` inputs, and gets those of the others. */
static void compute_level(const wavefront *w, const skel_kernel *kernel, skel_rect rect,
                          int carried, skel_window in[], const skel_window out[]) {
    const skel_stage *stage = kernel->stage;
    for (int k = 0; k < carried; k++)
        skel_window_fill_ghosts(&w->setting, &stage->input[k],
                                skel_around(rect, stage->input[k].radius), &in[k]);
    for (int k = carried; k < stage->input_count; k++)
        in[k] = open_source(w, &stage->input[k], k, rect);
    skel_window_compute(&w->setting, kernel, rect, in, out);
}

/* Only the fringes of a wide batch are copied for their ghosts; the rest is read where it is. */
static void compute_first_level(const wavefront *w, skel_rect rect, skel_window in[],
                                const skel_window out[]) {
    const skel_kernel *kernel = w->plan->kernels;
    const int64_t fringe = skel_round_up(kernel->stage->radius[SKEL_COLS], kernel->group);
    const skel_range inner = skel_overlap(rect.cols, skel_widened(w->pass->own.cols, -fringe));
    if (skel_length(inner) <= 8 * fringe || skel_area(rect) <= 64 * fringe) {
        compute_level(w, kernel, rect, 0, in, out);
        return;
    }
    const skel_range columns[] = {
        inner, {rect.cols.begin, inner.begin}, {inner.end, rect.cols.end}};
    for (int k = 0; k < 3; k++)
        if (skel_length(columns[k]) > 0)
            compute_level(w, kernel, (skel_rect){{rect.rows, columns[k]}}, 0, in, out);
}

/* The buffers for a stage's results, `raised` rows above those of the first level. */
static void open_buffers(const wavefront *w, int s, int64_t raised, skel_window out[]) {
    const skel_wave_plan *plan = w->plan;
    for (int k = 0; k < w->pass->stages[s].output_count; k++) {
        const skel_level_buffer *buffer = &plan->buffers[plan->buffer_of[s][k]];
        out[k] = (skel_window){w->scratch + buffer->offset,
                               w->top + raised,
                               w->tile.cols.begin - plan->margin,
                               buffer->pitch,
                               buffer->size,
                               false};
    }
}

static void record(const wavefront *w, skel_range rows, bool is_last, const skel_window in[],
                   const skel_window out[]) {
    const skel_rect own = {{skel_overlap(rows, w->tile.rows), w->tile.cols}};
    char *scratch = w->scratch + w->plan->probe_offset;
    if (!w->pass->probe->is_residual)
        skel_probe_record(&w->setting, own, out, scratch);
    else if (is_last)
        skel_probe_record_residual(w->setting, own, out, in, scratch);
}

/* Takes every level as far as the last needs for `rows`. */
static void advance(wavefront *w, skel_range rows) {
    const skel_wave_plan *plan = w->plan;
    const skel_pass *pass = w->pass;
    int64_t reach[SKEL_AXES] = {pass->steps * pass->reach[SKEL_ROWS],
                                pass->steps * pass->reach[SKEL_COLS]};
    skel_window windows[2][SKEL_MAX_FIELDS];
    int64_t raised = 0, level = 0;
    for (int64_t step = 0; step < pass->steps; step++) {
        w->setting.step = pass->first_step + step;
        for (int s = 0; s < pass->stage_count; s++, level++) {
            const skel_stage *stage = &pass->stages[s];
            reach[SKEL_ROWS] -= stage->radius[SKEL_ROWS];
            reach[SKEL_COLS] -= stage->radius[SKEL_COLS];
            skel_rect rect = skel_without_ghosts(&w->setting, skel_around(w->tile, reach));
            if (plan->resident) {
                raised = -(level & 1) * plan->live_rows;
            } else {
                rect.rows = skel_overlap(rect.rows, (skel_range){rows.begin + reach[SKEL_ROWS],
                                                                 rows.end + reach[SKEL_ROWS]});
                if (level > 0) raised += skel_skew(stage, plan->batch_rows);
            }
            const bool is_last = step == pass->steps - 1 && s == pass->stage_count - 1;
            skel_window *in = windows[level & 1], *out = is_last ? w->result : windows[~level & 1];
            if (!is_last) open_buffers(w, s, raised, out);

            if (rect.rows.begin >= rect.rows.end) continue;
            if (level == 0)
                compute_first_level(w, rect, in, out);
            else
                compute_level(w, &plan->kernels[s], rect,
                              s ? stage[-1].output_count : pass->state_count, in, out);
            if (pass->probe && s == pass->stage_count - 1) record(w, rect.rows, is_last, in, out);
        }
    }
}

/* Moves the rows that are still needed to the start of the buffers. */
static void slide(wavefront *w, int64_t new_top) {
    const skel_wave_plan *plan = w->plan;
    for (const skel_level_buffer *b = plan->buffers; b < plan->buffers + plan->buffer_count; b++) {
        const int64_t row_bytes = b->pitch * b->size;
        memmove(w->scratch + b->offset, w->scratch + b->offset + (new_top - w->top) * row_bytes,
                (size_t)((plan->live_rows - plan->batch_rows) * row_bytes));
    }
    w->top = new_top;
}

static void aim_at_next_batch(const wavefront *w, skel_range rows) {
    const skel_pass *pass = w->pass;
    const skel_rect next = {
        {skel_shifted(rows, skel_length(rows) + pass->steps * pass->reach[SKEL_ROWS]),
         skel_widened(w->tile.cols, pass->steps * pass->reach[SKEL_COLS])}};
    skel_lookahead_aim(w->setting.ahead, pass, 0, next,
                       skel_length(rows) * skel_length(w->tile.cols) * skel_level_count(pass));
}

static void move_down(wavefront *w, bool polls) {
    const skel_wave_plan *plan = w->plan;
    const skel_pass *pass = w->pass;
    const int64_t lead = pass->steps * pass->reach[SKEL_ROWS] - pass->stages->radius[SKEL_ROWS];
    const int64_t start =
        skel_without_ghosts(&w->setting, skel_around(w->tile, (int64_t[]){lead, 0})).rows.begin -
        lead;
    for (int64_t row = start; row < w->tile.rows.end; row += plan->batch_rows) {
        const skel_range rows = {row, row + plan->batch_rows};
        const int64_t top = rows.end + lead - plan->live_rows;
        if (row == start) w->top = top;
        if (top - w->top > plan->buffer_rows - plan->live_rows) slide(w, top);
        if (w->setting.ahead) aim_at_next_batch(w, rows);
        advance(w, rows);
        if (polls) pass->poll(pass->poll_context);
    }
}

void skel_wavefront_run(const void *context, int64_t tile, skel_worker worker) {
    const skel_wave_plan *plan = context;
    const skel_pass *pass = plan->pass;
    wavefront w = {.plan = plan, .pass = pass, .scratch = worker.scratch};
    w.tile.rows = skel_slice(plan->region.rows, tile / plan->strips, plan->bands, 1);
    w.tile.cols =
        skel_slice(plan->region.cols, tile % plan->strips, plan->strips, plan->strip_granule);
    if (skel_area(w.tile) == 0) return;
    w.setting =
        (skel_setting){pass, .goes_on = {plan->goes_on[SKEL_ROWS], plan->goes_on[SKEL_COLS]}};
    const skel_stage *last = &pass->stages[pass->stage_count - 1];
    for (int k = 0; k < last->output_count; k++)
        w.result[k] = skel_window_on((skel_piece[]){skel_piece_of(pass->own, pass->out[k])},
                                     last->output[k], 0);

    w.result->streams = plan->streams;
    const bool polls = pass->poll && worker.thread == 0;
    if (plan->resident) {
        w.top = w.tile.rows.begin - (plan->live_rows - plan->batch_rows) / 2;
        advance(&w, w.tile.rows);
        if (polls) pass->poll(pass->poll_context);
    } else {
        skel_lookahead ahead;
        w.setting.ahead = plan->looks_ahead ? &ahead : NULL;
        move_down(&w, polls);
    }
    if (plan->streams) skel_finish_streaming();
}
