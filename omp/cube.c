/* Computing one tile of a pass over a cube; omp/cube.h describes the scheme. */
#include "omp/cube.h"

#include "dist/border.h"
#include "omp/plan.h"
#include "omp/window.h"

typedef struct {
    const skel_cube_plan *plan;
    const skel_pass *pass;
    char *scratch;
    skel_brick tile;
} wavefront;

/* One stage of one step, and how far its inputs in the shared rings are from the first level's. */
typedef struct {
    int64_t step;
    int number;
    int64_t planes_back, rows_up;
} position;

typedef struct {
    position at;
    const skel_stage *stage;
    skel_brick cells; /* that it computes */
    skel_setting setting;
} level;

static position next_position(const skel_pass *pass, position at) {
    const int64_t *radius = pass->stages[at.number].radius;
    const bool ends_step = at.number + 1 == pass->stage_count;
    return (position){at.step + ends_step, ends_step ? 0 : at.number + 1,
                      at.planes_back + radius[SKEL_PLANES], at.rows_up + radius[SKEL_ROWS] + 1};
}

static int64_t slot_of(const wavefront *w, const position *at, int k, int64_t plane) {
    const bool is_shared = skel_is_handed_on(w->pass, &w->pass->stages[at->number].input[k]);
    return skel_wrapped(plane - (is_shared ? at->planes_back : 0),
                        w->plan->rings[at->number][k].slots);
}

static inline skel_window ring_plane(const wavefront *w, const position *at, int k, int64_t plane) {
    const skel_ring *ring = &w->plan->rings[at->number][k];
    const skel_input *input = &w->pass->stages[at->number].input[k];
    const int64_t size = (int64_t)input->type->size;
    const int64_t rows_up = skel_is_handed_on(w->pass, input) ? at->rows_up : 0;
    char *cells = w->scratch + ring->offset + (size_t)at->step * ring->step_bytes;
    return (skel_window){cells + slot_of(w, at, k, plane) * ring->plane_cells * size,
                         w->tile.rows.begin - ring->rows_above + rows_up,
                         w->tile.cols.begin - w->plan->margin,
                         ring->pitch,
                         size,
                         false};
}

static bool is_carried(const wavefront *w, const level *l, int k) {
    const int source = l->stage->input[k].source;
    return source == SKEL_CARRIED || (l->at.step > 0 && source < w->pass->state_count);
}

/* An input without neighbours can be read where it is, if the part has all of its cells. */
static const skel_piece *piece_at_hand(const wavefront *w, const level *l, int k, int64_t plane) {
    const skel_input *input = &l->stage->input[k];
    if (is_carried(w, l, k) || skel_reads_neighbours(input->radius)) return NULL;
    const skel_piece *own = &w->pass->source[input->source].piece[SKEL_OWN];
    const bool has_all = skel_has(own->brick.planes, plane) &&
                         skel_covers(own->rect.rows, l->cells.rows) &&
                         skel_covers(own->rect.cols, l->cells.cols);
    return has_all ? own : NULL;
}

/* Where the borders send a plane: to one that exists, or to one that they give values for. */
static int64_t image_of(const skel_pass *pass, const skel_input *input, int64_t plane) {
    if (pass->wraps[SKEL_PLANES] || skel_has((skel_range){0, pass->extent[SKEL_PLANES]}, plane))
        return plane;
    const skel_side *sides = input->side[SKEL_PLANES];
    return skel_border_index(plane, pass->extent[SKEL_PLANES], (int)sides[SKEL_LOW].rule,
                             (int)sides[SKEL_HIGH].rule);
}

static bool exists(const skel_pass *pass, int64_t plane) {
    return pass->wraps[SKEL_PLANES] || (plane >= 0 && plane < pass->extent[SKEL_PLANES]);
}

/* Makes the newest plane of an input's ring complete. */
static void admit_plane(const wavefront *w, level *l, int k, int64_t plane) {
    const skel_pass *pass = w->pass;
    const skel_input *input = &l->stage->input[k];
    if (!skel_has(skel_widened(l->cells.planes, input->radius[SKEL_PLANES]), plane) ||
        piece_at_hand(w, l, k, plane))
        return;
    const skel_window window = ring_plane(w, &l->at, k, plane);
    const skel_rect needed = skel_around(l->cells.rect, input->radius);
    l->setting.plane = image_of(pass, input, plane);
    if (exists(pass, plane)) {
        if (!is_carried(w, l, k))
            skel_window_gather(&l->setting, &pass->source[input->source],
                               skel_without_ghosts(&l->setting, needed), &window);
        skel_window_fill_ghosts(&l->setting, input, needed, &window);
    } else if (!exists(pass, l->setting.plane)) {
        skel_window_fill_plane(&l->setting, input, needed, &window);
    }
}

/* `table` gets the distance to each neighbouring plane, from its middle. */
static skel_window open_input(const wavefront *w, const level *l, int k, int64_t plane,
                              int64_t *table) {
    const skel_input *input = &l->stage->input[k];
    const skel_piece *piece = piece_at_hand(w, l, k, plane);
    if (piece) return skel_window_on(piece, input->type, plane);
    const skel_ring *ring = &w->plan->rings[l->at.number][k];
    const int64_t slot = slot_of(w, &l->at, k, plane);
    for (int64_t d = -input->radius[SKEL_PLANES]; d <= input->radius[SKEL_PLANES]; d++) {
        const int64_t image = image_of(w->pass, input, plane + d);
        const int64_t distance = exists(w->pass, image) ? image - plane : d;
        table[d] = (skel_wrapped(slot + distance, ring->slots) - slot) * ring->plane_cells;
    }
    return ring_plane(w, &l->at, k, plane);
}

static void compute_plane(const wavefront *w, level *l, int64_t plane) {
    const skel_pass *pass = w->pass;
    const int64_t reach = pass->reach[SKEL_PLANES];
    skel_window in[SKEL_MAX_FIELDS], out[SKEL_MAX_FIELDS];
    const int64_t *tables[SKEL_MAX_FIELDS];
    for (int k = 0; k < l->stage->input_count; k++) {
        int64_t *table =
            (int64_t *)(w->scratch + w->plan->table_offset) + k * (2 * reach + 1) + reach;
        in[k] = open_input(w, l, k, plane, table);
        tables[k] = table;
    }
    const position next = next_position(pass, l->at);
    for (int k = 0; k < l->stage->output_count; k++) {
        const skel_piece result = skel_piece_of(pass->own, pass->out[k]);
        out[k] = next.step < pass->steps ? ring_plane(w, &next, k, plane)
                                         : skel_window_on(&result, l->stage->output[k], plane);
    }
    out->streams = next.step == pass->steps && w->plan->streams;
    l->setting.plane = plane;
    l->setting.plane_tables = tables;
    skel_window_compute(&l->setting, &w->plan->kernels[l->at.number], l->cells.rect, in, out);
    l->setting.plane_tables = NULL;
}

/* Takes every level as far as the last needs for `plane`. */
static void advance(const wavefront *w, int64_t plane) {
    const skel_pass *pass = w->pass;
    int64_t reach[SKEL_BRICK_AXES];
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
        reach[axis] = pass->steps * pass->reach[axis];
    skel_lookahead ahead;
    if (w->plan->looks_ahead)
        skel_lookahead_aim(&ahead, pass, plane + reach[SKEL_PLANES] + 1,
                           skel_around(w->tile.rect, reach),
                           skel_area(w->tile.rect) * skel_level_count(pass));
    level l = {.setting = {.pass = pass,
                           .ahead = w->plan->looks_ahead ? &ahead : NULL,
                           .goes_on = {w->plan->goes_on[SKEL_ROWS], w->plan->goes_on[SKEL_COLS]}}};
    for (; l.at.step < pass->steps; l.at = next_position(pass, l.at)) {
        l.stage = &pass->stages[l.at.number];
        l.setting.step = pass->first_step + l.at.step;
        for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) reach[axis] -= l.stage->radius[axis];
        l.cells.rect = skel_without_ghosts(&l.setting, skel_around(w->tile.rect, reach));
        l.cells.planes = skel_widened(w->tile.planes, reach[SKEL_PLANES]);
        if (!pass->wraps[SKEL_PLANES])
            l.cells.planes =
                skel_overlap(l.cells.planes, (skel_range){0, pass->extent[SKEL_PLANES]});
        const int64_t mine = plane + reach[SKEL_PLANES];
        for (int k = 0; k < l.stage->input_count; k++)
            admit_plane(w, &l, k, mine + skel_planes_ahead(pass, l.stage, k));
        if (skel_has(l.cells.planes, mine)) compute_plane(w, &l, mine);
    }
}

void skel_cube_run(const void *context, int64_t tile, skel_worker worker) {
    const skel_cube_plan *plan = context;
    const skel_pass *pass = plan->pass;
    wavefront w = {.plan = plan, .pass = pass, .scratch = worker.scratch};
    for (int axis = 0; axis < SKEL_BRICK_AXES; tile /= plan->tiles[axis++])
        w.tile.along[axis] =
            skel_slice(plan->region.along[axis], tile % plan->tiles[axis], plan->tiles[axis],
                       axis == SKEL_COLS ? plan->col_granule : 1);
    if (skel_volume(w.tile) == 0) return;
    for (int64_t plane = w.tile.planes.begin - 2 * pass->steps * pass->reach[SKEL_PLANES];
         plane < w.tile.planes.end; plane++) {
        advance(&w, plane);
        if (pass->poll && worker.thread == 0) pass->poll(pass->poll_context);
    }
    if (plan->streams) skel_finish_streaming();
}
