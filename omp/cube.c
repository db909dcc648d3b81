/* Computing one tile of a pass over a cube; omp/cube.h describes the scheme. */
#include "omp/cube.h"

#include "dist/border.h"
#include "omp/window.h"

typedef struct {
    const skel_cube_plan *plan;
    const skel_pass *pass;
    char *scratch;
    skel_brick tile;
} wavefront;

/* One stage of one step, and the cells that it computes. */
typedef struct {
    int64_t step;
    int number;
    const skel_stage *stage;
    skel_brick cells;
    skel_setting setting;
} level;

static skel_window ring_plane(const wavefront *w, int64_t step, int s, int k, int64_t plane) {
    const skel_cube_plan *plan = w->plan;
    const skel_ring *ring = &plan->rings[s][k];
    const int64_t size = (int64_t)w->pass->stages[s].input[k].type->size;
    char *cells = w->scratch + (size_t)step * plan->step_bytes + ring->offset;
    return (skel_window){cells + skel_wrapped(plane, ring->slots) * ring->plane_cells * size,
                         w->tile.rows.begin - plan->margin[SKEL_ROWS],
                         w->tile.cols.begin - plan->margin[SKEL_COLS],
                         ring->pitch,
                         size,
                         false};
}

static bool is_carried(const wavefront *w, const level *l, int k) {
    const int source = l->stage->input[k].source;
    return source == SKEL_CARRIED || (l->step > 0 && source < w->pass->state_count);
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
    const skel_window window = ring_plane(w, l->step, l->number, k, plane);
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
    const skel_ring *ring = &w->plan->rings[l->number][k];
    for (int64_t d = -input->radius[SKEL_PLANES]; d <= input->radius[SKEL_PLANES]; d++) {
        const int64_t image = image_of(w->pass, input, plane + d);
        table[d] = (skel_wrapped(exists(w->pass, image) ? image : plane + d, ring->slots) -
                    skel_wrapped(plane, ring->slots)) *
                   ring->plane_cells;
    }
    return ring_plane(w, l->step, l->number, k, plane);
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
    const int next = (l->number + 1) % pass->stage_count;
    const int64_t next_step = l->step + (next == 0);
    for (int k = 0; k < l->stage->output_count; k++) {
        const skel_piece result = skel_piece_of(pass->own, pass->out[k]);
        out[k] = next_step < pass->steps ? ring_plane(w, next_step, next, k, plane)
                                         : skel_window_on(&result, l->stage->output[k], plane);
    }
    out->streams = next_step == pass->steps && w->plan->streams;
    l->setting.plane = plane;
    l->setting.plane_tables = tables;
    skel_window_compute(&l->setting, &w->plan->kernels[l->number], l->cells.rect, in, out);
    l->setting.plane_tables = NULL;
}

/* Takes every level as far as the last needs for `plane`. */
static void advance(const wavefront *w, int64_t plane) {
    const skel_pass *pass = w->pass;
    int64_t reach[SKEL_BRICK_AXES];
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
        reach[axis] = pass->steps * pass->reach[axis];
    level l = {.setting = {.pass = pass,
                           .goes_on = {w->plan->goes_on[SKEL_ROWS], w->plan->goes_on[SKEL_COLS]}}};
    for (l.step = 0; l.step < pass->steps; l.step++)
        for (l.number = 0; l.number < pass->stage_count; l.number++) {
            l.stage = &pass->stages[l.number];
            l.setting.step = pass->first_step + l.step;
            for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) reach[axis] -= l.stage->radius[axis];
            l.cells.rect = skel_without_ghosts(&l.setting, skel_around(w->tile.rect, reach));
            l.cells.planes = skel_widened(w->tile.planes, reach[SKEL_PLANES]);
            if (!pass->wraps[SKEL_PLANES])
                l.cells.planes =
                    skel_overlap(l.cells.planes, (skel_range){0, pass->extent[SKEL_PLANES]});
            const int64_t mine = plane + reach[SKEL_PLANES];
            for (int k = 0; k < l.stage->input_count; k++)
                admit_plane(w, &l, k, mine + w->plan->rings[l.number][k].slots / 2);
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
