/* Choosing the tiles and the depth for a cube, by what they would cost. */
#include "omp/cube.h"
#include "omp/machine.h"
#include "omp/plan.h"
#include <math.h>

/* In light steps of one cell: a trip to memory, and starting a row, a plane and a thread's pass. */
static const double MEMORY_COST = 3.5, ROW_COST = 80, PLANE_COST = 2000, PASS_COST = 40000;
static const double CACHE_SHARE = 0.7, L2_SPILL_COST = 1.2, L3_SPILL_COST = 8;
enum { DEEPEST = 16 };

typedef struct {
    int64_t tiles[SKEL_BRICK_AXES];
    double cost; /* of a step */
} tiling;

/* What the rings hold for one cell of a plane. */
static double ring_bytes(const skel_pass *pass, int64_t steps) {
    int64_t per_step = 0;
    for (const skel_stage *s = pass->stages; s < pass->stages + pass->stage_count; s++)
        for (int k = 0; k < s->input_count; k++)
            per_step +=
                (2 * skel_planes_ahead(pass, s, k) + !skel_is_handed_on(pass, &s->input[k])) *
                (int64_t)s->input[k].type->size;
    /* The newest plane, and those on their way from and to memory. */
    return (double)(per_step * steps + 3 * (int64_t)skel_result_bytes(pass->stages));
}

static bool spans(const skel_pass *pass, skel_brick region, int axis, int64_t tiles) {
    return tiles == 1 && skel_length(region.along[axis]) == pass->extent[axis];
}

/* Of computing in rings that hold so many bytes. */
static double slowdown(double held) {
    const double spilt = fmax(held - CACHE_SHARE * (double)skel_machine.l2_bytes, 0);
    return 1 + L2_SPILL_COST * sqrt(spilt / held) +
           L3_SPILL_COST * spilt / (double)skel_machine.l3_bytes;
}

static double cost_of(const skel_pass *pass, skel_brick region, int64_t steps, int threads,
                      const int64_t tiles[]) {
    double mean[SKEL_BRICK_AXES], outer[SKEL_BRICK_AXES];
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) {
        const double length = (double)skel_divide_up(skel_length(region.along[axis]), tiles[axis]);
        const bool overlaps =
            !spans(pass, region, axis, tiles[axis]) || (axis == SKEL_PLANES && pass->wraps[axis]);
        const double reach = overlaps ? (double)pass->reach[axis] : 0;
        mean[axis] = length + reach * (double)(steps - 1);
        outer[axis] = length + 2 * reach * (double)steps;
    }
    const double held = ring_bytes(pass, steps) * mean[SKEL_ROWS] * (mean[SKEL_COLS] + 16);
    const double computing = mean[SKEL_PLANES] *
                             (PLANE_COST + mean[SKEL_ROWS] * (mean[SKEL_COLS] + ROW_COST)) *
                             pass->stage_count;
    const double loading =
        outer[SKEL_PLANES] * outer[SKEL_ROWS] * (outer[SKEL_COLS] + 2 * ROW_COST);
    const int64_t rounds =
        skel_divide_up(tiles[SKEL_ROWS] * tiles[SKEL_COLS] * tiles[SKEL_PLANES], threads);
    const double load_cost = skel_pass_is_cached(pass) ? 1 : MEMORY_COST;
    return (double)rounds * (computing * slowdown(held) + load_cost * loading / (double)steps) +
           PASS_COST / (double)steps;
}

/* About a fifth more each time, but never past `most`. */
static int64_t next_count(int64_t count, int64_t most) {
    return count < most ? skel_lesser(count + 1 + count / 5, most) : most + 1;
}

static skel_range counts_to_try(skel_range cells, int64_t forced_tile, int64_t shortest) {
    const int64_t forced = forced_tile ? skel_divide_up(skel_length(cells), forced_tile) : 0;
    return forced ? (skel_range){forced, forced}
                  : (skel_range){1, skel_greater(skel_length(cells) / shortest, 1)};
}

static tiling best_tiling(const skel_pass *pass, skel_brick region, int64_t steps, int threads) {
    const skel_range down = counts_to_try(region.rows, skel_settings.tile_rows, 4),
                     across = counts_to_try(region.cols, skel_settings.tile_cols, 128);
    tiling best = {.cost = INFINITY}, trial;
    for (int64_t rows = down.begin; rows <= down.end; rows = next_count(rows, down.end))
        for (int64_t cols = across.begin; cols <= across.end; cols = next_count(cols, across.end)) {
            trial.tiles[SKEL_ROWS] = rows;
            trial.tiles[SKEL_COLS] = cols;
            trial.tiles[SKEL_PLANES] =
                skel_lesser(skel_divide_up(threads, rows * cols), skel_length(region.planes));
            trial.cost = cost_of(pass, region, steps, threads, trial.tiles);
            if (trial.cost < best.cost) best = trial;
        }
    return best;
}

static skel_work work_of(const skel_pass *pass, skel_brick region) {
    skel_work work = {3 + (pass->steps > 1), (double)skel_volume(region) * (double)pass->steps};
    for (int s = 0; s < pass->stage_count; s++)
        work.kind = 31 * work.kind + skel_kernel_kind(&pass->stages[s]);
    return work;
}

int64_t skel_cube_depth(const skel_pass *pass) {
    const int threads = skel_threads_for_pass(work_of(pass, pass->own));
    const int64_t most = skel_lesser(pass->steps, DEEPEST);
    int64_t depth = 1;
    for (double cost = best_tiling(pass, pass->own, 1, threads).cost; depth < most; depth++) {
        const double deeper = best_tiling(pass, pass->own, depth + 1, threads).cost;
        if (deeper >= cost) break;
        cost = deeper;
    }
    return depth;
}

/* An earlier stage's ring that input k can share, or NULL. */
static const skel_ring *shared_ring(const skel_cube_plan *plan, int s, int k) {
    const skel_pass *pass = plan->pass;
    const skel_input *input = &pass->stages[s].input[k];
    for (const skel_stage *other = pass->stages; other < pass->stages + s; other++)
        if (k < other->input_count && skel_is_handed_on(pass, &other->input[k]) &&
            skel_is_handed_on(pass, input) && other->input[k].type->size == input->type->size)
            return &plan->rings[other - pass->stages][k];
    return NULL;
}

/* Reserves input k's ring, for planes that have `rows` rows, `above` of them above the tile. */
static skel_ring new_ring(skel_cube_plan *plan, const skel_stage *stage, int k,
                          const int64_t cells[SKEL_AXES], int64_t above) {
    const skel_pass *pass = plan->pass;
    const bool is_shared = skel_is_handed_on(pass, &stage->input[k]);
    const int64_t size = (int64_t)stage->input[k].type->size,
                  pitch = skel_pitch_for(cells[SKEL_COLS], size);
    const int64_t rise = is_shared ? pass->steps * (pass->reach[SKEL_ROWS] + pass->stage_count) : 0;
    const int64_t ahead =
        is_shared ? pass->steps * pass->reach[SKEL_PLANES] : skel_planes_ahead(pass, stage, k);
    skel_ring ring = {.offset = plan->table_offset + (size_t)skel_indent(plan->margin, size),
                      .slots = 2 * ahead + 1,
                      .pitch = pitch,
                      .plane_cells = skel_pitch_for((cells[SKEL_ROWS] + rise) * pitch, size),
                      .rows_above = above + rise};
    const size_t bytes = (size_t)((ring.slots * ring.plane_cells + skel_line_cells(size)) * size);
    ring.step_bytes = is_shared ? 0 : bytes;
    plan->table_offset += is_shared ? bytes : bytes * (size_t)pass->steps;
    return ring;
}

/* Returns the bytes of a thread's scratch. */
static size_t lay_out_rings(skel_cube_plan *plan) {
    const skel_pass *pass = plan->pass;
    int64_t cells[SKEL_AXES], margin[SKEL_AXES];
    for (int axis = 0; axis < SKEL_AXES; axis++) {
        const bool is_spanned = spans(pass, plan->region, axis, plan->tiles[axis]);
        const int64_t beyond = pass->reach[axis] * (is_spanned ? 1 : pass->steps);
        plan->goes_on[axis] = pass->wraps[axis] && !is_spanned;
        margin[axis] = beyond;
        cells[axis] = margin[axis] + beyond +
                      skel_length(skel_slice(plan->region.along[axis], 0, plan->tiles[axis],
                                             axis == SKEL_COLS ? plan->col_granule : 1));
    }
    plan->margin = margin[SKEL_COLS];
    plan->table_offset = 0;
    for (int s = 0; s < pass->stage_count; s++)
        for (int k = 0; k < pass->stages[s].input_count; k++) {
            const skel_ring *shared = shared_ring(plan, s, k);
            plan->rings[s][k] =
                shared ? *shared : new_ring(plan, &pass->stages[s], k, cells, margin[SKEL_ROWS]);
        }
    /* The tables are also what a loop may load after the last row; see skel_loop. */
    return plan->table_offset +
           SKEL_MAX_FIELDS * (size_t)(2 * pass->reach[SKEL_PLANES] + 1) * sizeof(int64_t);
}

void skel_cube_sweep(const skel_pass *pass, skel_brick region) {
    skel_cube_plan plan;
    plan.pass = pass;
    plan.region = region;
    skel_tasks tasks = {
        .work = work_of(pass, region), .count = 1, .run = skel_cube_run, .context = &plan};
    tasks.threads = skel_threads_for_pass(tasks.work);
    const tiling best = best_tiling(pass, region, pass->steps, tasks.threads);
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
        tasks.count *= plan.tiles[axis] = best.tiles[axis];
    plan.col_granule = skel_length(region.cols) >= 128 * plan.tiles[SKEL_COLS] ? 16 : 1;
    plan.streams = skel_pass_streams(pass, skel_volume(region) / tasks.threads,
                                     skel_length(region.cols) / plan.tiles[SKEL_COLS]);
    plan.looks_ahead = !skel_pass_is_cached(pass);
    tasks.scratch_bytes = lay_out_rings(&plan);
    for (int s = 0; s < pass->stage_count; s++)
        skel_kernel_prepare(&plan.kernels[s], &pass->stages[s]);
    skel_show_plan(
        "%s on %ldx%ldx%ld: %ld steps a pass, %ldx%ldx%ld tiles, %d threads, %s of tiles each",
        pass->stages->name, skel_length(region.planes), skel_length(region.rows),
        skel_length(region.cols), pass->steps, plan.tiles[SKEL_PLANES], plan.tiles[SKEL_ROWS],
        plan.tiles[SKEL_COLS], tasks.threads, skel_say_bytes((double)tasks.scratch_bytes).text);
    skel_run_tasks(&tasks);
}
