#include "omp/plan.h"

#include "dist/settings.h"
#include "omp/cube.h"
#include "omp/device.h"
#include "omp/machine.h"
#include "omp/probe.h"
#include <math.h>
#include <skel/taps.h>

enum {
    FEW_LEVELS = 3,  /* up to here memory is the limit, and long rows help its prefetcher */
    ROWS_IN_L1 = 12, /* beyond, strips are this narrow, so that rows are reread from the L1 cache */
    LEAST_STRIP_GROUPS = 32, /* but not so few vectors that their ends are much of the work */
    LEAST_STRIP_CELLS = 64,
    DEEP_BATCH_ROWS = 48,
    LONG_ROW_BYTES = 1024,
    MEMORY_PASS_STEPS = 4, /* reading and writing a cell costs as much as this many light steps, */
    CACHED_PASS_STEPS = 2,
    WAKING_CELLS = 20000, /* and waking a thread or exchanging halos as much as these cells */
    EXCHANGE_CELLS = 80000,
    DEPTH_WORTH_L3 = 12, /* up to here, spilling buffers costs less than more passes */
    GRAINS_PER_THREAD = 2,
    DEEPEST = 256
};

/* The most bytes per cell that one level reads or writes. */
static int64_t cell_bytes(const skel_pass *pass) {
    size_t most = 1;
    for (const skel_stage *s = pass->stages; s < pass->stages + pass->stage_count; s++) {
        size_t in = 0;
        const size_t out = skel_result_bytes(s);
        for (int k = 0; k < s->input_count; k++) in += s->input[k].type->size;

        most = in > most ? in : most;
        most = out > most ? out : most;
    }
    return (int64_t)most;
}

/* The cells in a vector of the narrowest result. */
static int64_t largest_group(const skel_pass *pass) {
    int64_t cells = 1;
    for (const skel_stage *s = pass->stages; s < pass->stages + pass->stage_count; s++)
        for (int k = 0; k < s->output_count; k++)
            cells = skel_greater(cells, skel_line_cells((int64_t)s->output[k]->size));
    return cells;
}

/* A chain changes between reading and writing memory once a batch, so its batches are longer. */
static int64_t shallow_batch_rows(const skel_pass *pass) {
    return pass->stage_count > 1
               ? 16
               : skel_round_up(skel_clamp(pass->reach[SKEL_ROWS], 1, 16), SKEL_TAPS_ROWS);
}

static int64_t widest_strip(const skel_pass *pass, int64_t levels, int64_t bytes) {
    if (skel_settings.tile_cols) return skel_settings.tile_cols;
    int64_t row_bytes = skel_machine.l1_bytes / (pass->extent[SKEL_ROWS] == 1 ? 4 : ROWS_IN_L1);
    if (levels == 1 || (levels <= FEW_LEVELS && pass->extent[SKEL_ROWS] > 1))
        row_bytes =
            skel_machine.l2_bytes * 3 / 4 / (2 * pass->reach[SKEL_ROWS] + shallow_batch_rows(pass));
    else
        row_bytes =
            skel_greater(row_bytes, skel_lesser(LEAST_STRIP_GROUPS * largest_group(pass) * bytes,
                                                skel_machine.l2_bytes / 32));
    return skel_greater(row_bytes / bytes,
                        skel_greater(LEAST_STRIP_CELLS, 4 * pass->reach[SKEL_COLS]));
}

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

/* Strips come first, as they cost nothing more. Bands make the tiles a multiple of the threads. */
static void cut_into_tiles(skel_wave_plan *plan, int64_t widest) {
    const int64_t rows = skel_length(plan->region.rows), cols = skel_length(plan->region.cols);
    const int64_t threads = plan->threads;
    plan->strips = 2 * cols <= 3 * widest ? 1 : (cols + widest / 2) / widest;
    plan->bands = 1;
    plan->strip_granule = widest < 4 * SKEL_CACHE_LINE ? 1 : SKEL_CACHE_LINE;
    if (threads == 1) return;
    if (plan->strips >= threads || rows < threads) {
        plan->strips = skel_lesser(skel_round_up(plan->strips, threads), cols);
        if (cols < 4 * SKEL_CACHE_LINE * plan->strips) plan->strip_granule = 1;
        return;
    }
    for (int64_t more = plan->strips; more < 2 * plan->strips; more++)
        if (threads % more == 0) {
            plan->strips = skel_lesser(more, cols);
            break;
        }
    plan->bands = threads / common_divisor(threads, plan->strips);
}

static int64_t largest_slice(skel_range range, int64_t count, int64_t granule) {
    return skel_length(skel_slice(range, 0, count, granule));
}

static int64_t batch_rows_for(const skel_pass *pass, int64_t levels, int64_t row_bytes) {
    if (skel_settings.tile_rows) return skel_settings.tile_rows;
    const int64_t deep = skel_clamp(skel_machine.l2_bytes / 4 / row_bytes, 1, DEEP_BATCH_ROWS);
    int64_t least = levels > FEW_LEVELS ? deep : shallow_batch_rows(pass);
    if (levels == 1 && skel_pass_is_cached(pass)) least = skel_greater(least, deep / 2);
    return skel_round_up(skel_greater(skel_machine.l1_bytes / 2 / row_bytes, least),
                         SKEL_TAPS_ROWS);
}

int skel_threads_for_pass(skel_work work) {
    if (skel_settings.grain > 0) work.cells /= GRAINS_PER_THREAD;
    return skel_threads_for(work);
}

/* Everything that does not depend on the exact number of steps. */
static void choose_tiles(skel_wave_plan *plan, const skel_pass *pass, skel_rect region,
                         int64_t steps) {
    const int64_t levels = steps * pass->stage_count, bytes = cell_bytes(pass);
    plan->pass = pass;
    plan->region = region;
    plan->work = (skel_work){levels > 1, (double)skel_area(region) * (double)steps};
    for (int s = 0; s < pass->stage_count; s++)
        plan->work.kind = 31 * plan->work.kind + skel_kernel_kind(&pass->stages[s]) + 7;
    plan->threads = skel_threads_for_pass(plan->work);
    cut_into_tiles(plan, widest_strip(pass, levels, bytes));
    if (pass->probe) plan->strip_granule = skel_greater(plan->strip_granule, pass->probe->block);

    const int64_t rows = largest_slice(region.rows, plan->bands, 1);
    const int64_t row_bytes =
        skel_in_lines(largest_slice(region.cols, plan->strips, plan->strip_granule) * bytes + 2, 1);
    plan->resident =
        !skel_settings.tile_rows && (rows == 1 || rows * row_bytes <= skel_machine.l1_bytes);
    plan->batch_rows = plan->resident ? rows : batch_rows_for(pass, levels, row_bytes);

    /* A tile that spans a wrapped axis copies ghosts from its far side instead of computing on. */
    plan->goes_on[SKEL_ROWS] =
        pass->wraps[SKEL_ROWS] && !(plan->resident && rows == pass->extent[SKEL_ROWS]);
    plan->goes_on[SKEL_COLS] =
        pass->wraps[SKEL_COLS] &&
        (plan->strips > 1 || skel_length(region.cols) < pass->extent[SKEL_COLS]);
}

static int64_t skew_per_step(const skel_wave_plan *plan) {
    int64_t rows = 0;
    for (int s = 0; s < plan->pass->stage_count; s++)
        rows += skel_skew(&plan->pass->stages[s], plan->batch_rows);
    return rows;
}

/* With k steps a pass, a step costs overhead / k for the pass and overlap * k for cells that are
   computed in two tiles. The buffers should also stay in the L2 cache. */
int64_t skel_cpu_choose_depth(skel_device *device SKEL_UNUSED, const skel_pass *pass) {
    if (skel_is_on_cube(pass)) return skel_cube_depth(pass);
    skel_wave_plan plan;
    choose_tiles(&plan, pass, pass->own.rect, skel_lesser(pass->steps, 32));
    const int64_t tile[SKEL_AXES] = {
        largest_slice(pass->own.rows, plan.bands, 1),
        largest_slice(pass->own.cols, plan.strips, plan.strip_granule)};
    double overlap = 1e-9;
    for (int axis = 0; axis < SKEL_AXES; axis++)
        if (plan.goes_on[axis] || tile[axis] < pass->extent[axis])
            overlap += (double)pass->reach[axis] / (double)tile[axis];
    const bool is_alone = skel_volume(pass->own) == skel_volume(skel_pass_grid(pass));
    const double overhead = (skel_pass_is_cached(pass) ? CACHED_PASS_STEPS : MEMORY_PASS_STEPS) +
                            (double)(is_alone ? WAKING_CELLS : EXCHANGE_CELLS) * plan.threads /
                                (double)skel_area(pass->own.rect);
    double depth = fmin(sqrt(overhead / overlap / pass->stage_count), DEEPEST);
    depth = fmin(depth, 1 / overlap); /* however dear a pass, never more than twice the work */
    if (!plan.resident) {
        const int64_t step_bytes =
            (pass->reach[SKEL_ROWS] + skew_per_step(&plan)) * tile[SKEL_COLS] * cell_bytes(pass);
        depth = fmin(depth,
                     fmax((double)skel_machine.l2_bytes / 2 / (double)step_bytes, DEPTH_WORTH_L3));
    }
    return skel_greater((int64_t)depth, 1);
}

static size_t reserve(skel_wave_plan *plan, int64_t bytes) {
    const size_t offset = plan->scratch_bytes;
    plan->scratch_bytes += (size_t)skel_in_lines(bytes, 1);
    return offset;
}

/* Result k of all stages shares one buffer, as far as the sizes agree. */
static void assign_buffers(skel_wave_plan *plan, int stages, int64_t cols) {
    for (int s = 0; s < stages; s++)
        for (int k = 0; k < plan->pass->stages[s].output_count; k++) {
            const int64_t size = (int64_t)plan->pass->stages[s].output[k]->size;
            int same = 0;
            while (same < s && !(k < plan->pass->stages[same].output_count &&
                                 plan->buffers[plan->buffer_of[same][k]].size == size))
                same++;
            plan->buffer_of[s][k] =
                same < s ? plan->buffer_of[same][k] : (unsigned char)plan->buffer_count;
            if (same < s) continue;
            const int64_t pitch = skel_pitch_for(cols, size);
            const int64_t indent = skel_indent(plan->margin, size);
            plan->buffers[plan->buffer_count++] = (skel_level_buffer){
                reserve(plan, indent + plan->buffer_rows * pitch * size) + (size_t)indent, pitch,
                size};
        }
}

/* How far the first level's cells, and then ghosts, can lie beyond a tile. */
static int64_t overhang(const skel_wave_plan *plan, int axis, int64_t tile) {
    const skel_pass *pass = plan->pass;
    const int64_t reach = pass->steps * pass->reach[axis];
    return plan->goes_on[axis] ? reach
                               : skel_lesser(reach, pass->extent[axis] - tile + pass->reach[axis]);
}

static void lay_out_memory(skel_wave_plan *plan) {
    const skel_pass *pass = plan->pass;
    const skel_stage *first = pass->stages, *last = first + pass->stage_count - 1;
    const int64_t rows = largest_slice(plan->region.rows, plan->bands, 1);
    const int64_t cols = largest_slice(plan->region.cols, plan->strips, plan->strip_granule);
    const int64_t above = overhang(plan, SKEL_ROWS, plan->bands > 1 ? 0 : rows);
    const int64_t beside = overhang(plan, SKEL_COLS, plan->strips > 1 ? 0 : cols);
    plan->margin = beside;
    plan->scratch_bytes = 0;
    plan->buffer_count = 0;
    if (plan->resident) {
        plan->live_rows = rows + 2 * above;
        plan->buffer_rows = 2 * plan->live_rows;
    } else {
        /* Rows from the first buffered level up to the last. */
        const int64_t depth_of_levels = pass->steps * skew_per_step(plan) -
                                        skel_skew(first, plan->batch_rows) -
                                        skel_skew(last, plan->batch_rows);
        plan->live_rows = pass->steps * pass->reach[SKEL_ROWS] - first->radius[SKEL_ROWS] +
                          plan->batch_rows + last->radius[SKEL_ROWS] + depth_of_levels;
        /* Sliding copies the live rows, which only many levels make up for. */
        const int64_t spare_batches = skel_level_count(pass) <= FEW_LEVELS ? 8 : 3;
        plan->buffer_rows =
            plan->live_rows + skel_greater(plan->live_rows / 2, spare_batches * plan->batch_rows);
    }
    assign_buffers(plan, pass->stage_count - (pass->steps == 1), cols + 2 * beside);

    const int64_t staged_rows =
        plan->resident ? plan->live_rows : plan->batch_rows + 2 * pass->reach[SKEL_ROWS];
    for (int k = 0; k < SKEL_MAX_FIELDS; k++) {
        int64_t bytes = 0;
        for (const skel_stage *s = first; s <= last; s++) {
            if (k >= s->input_count || s->input[k].source == SKEL_CARRIED) continue;
            const int64_t size = (int64_t)s->input[k].type->size;
            bytes = skel_greater(bytes, staged_rows *
                                            (cols + 2 * beside + 3 * skel_line_cells(size)) * size);
        }
        plan->staging_offset[k] = reserve(plan, bytes);
    }
}

bool skel_pass_is_cached(const skel_pass *pass) {
    return !skel_is_worth_streaming((double)skel_volume(pass->own) * (double)cell_bytes(pass));
}

/* The ends of rows that share a cache line cannot stream, and then wait for memory. */
bool skel_pass_streams(const skel_pass *pass, int64_t cells_per_thread, int64_t tile_cols) {
    const skel_stage *last = &pass->stages[pass->stage_count - 1];
    const int64_t size = (int64_t)last->output[0]->size;
    const bool has_whole_lines = skel_length(pass->own.cols) * size % SKEL_CACHE_LINE == 0;
    return (has_whole_lines || tile_cols * size >= LONG_ROW_BYTES || skel_settings.grain == 0) &&
           skel_is_worth_streaming((double)cells_per_thread * (double)skel_result_bytes(last));
}

static void plan_pass(skel_wave_plan *plan, const skel_pass *pass, skel_rect region) {
    choose_tiles(plan, pass, region, pass->steps);
    lay_out_memory(plan);
    if (pass->probe)
        plan->probe_offset = reserve(plan, (int64_t)skel_probe_scratch_bytes(pass->probe));
    reserve(plan, SKEL_CACHE_LINE); /* see skel_loop */
    plan->streams = !pass->probe && skel_pass_streams(pass, skel_area(region) / plan->threads,
                                                      skel_length(region.cols) / plan->strips);
    /* A single level that streams has a loop that fetches ahead for itself. */
    plan->looks_ahead =
        (skel_level_count(pass) > 1 || !plan->streams) && !skel_pass_is_cached(pass);
    for (int s = 0; s < pass->stage_count; s++)
        skel_kernel_prepare(&plan->kernels[s], &pass->stages[s]);
    skel_show_plan("%s on %ldx%ld: %ld steps a pass, %ld bands x %ld strips, %ld rows a batch, %d "
                   "threads, %s of tiles each",
                   pass->stages->name, skel_length(region.rows), skel_length(region.cols),
                   pass->steps, plan->bands, plan->strips, plan->batch_rows, plan->threads,
                   skel_say_bytes((double)plan->scratch_bytes).text);
}

void skel_cpu_sweep(skel_device *device SKEL_UNUSED, const skel_pass *pass, skel_brick region) {
    if (skel_is_on_cube(pass)) {
        skel_cube_sweep(pass, region);
        return;
    }
    skel_wave_plan plan;
    plan_pass(&plan, pass, region.rect);
    skel_run_tasks(&(skel_tasks){plan.work, plan.threads, plan.strips * plan.bands,
                                 plan.scratch_bytes, skel_wavefront_run, &plan});
}
