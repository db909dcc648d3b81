#include "cuda/plan.h"

#include "cuda/binding.h"
#include "dist/settings.h"

enum {
    DEEPEST = 256,
    /* With fewer cells per multiprocessor, launches and their tails cost more than the steps. */
    SMALL_CELLS = 8192,
    REGISTERS_PER_MULTIPROCESSOR = 65536,
    SCHEDULERS = 4, /* which share those registers equally */
    BLOCKS_PER_MULTIPROCESSOR = 32
};

/* By whether the grid is a single row. */
static const int64_t LARGEST_TILE[2][SKEL_AXES] = {{64, 128}, {1, 4096}};
static const int64_t SMALLEST_TILE[2][SKEL_AXES] = {{16, 32}, {1, 256}};
static const int64_t GLOBAL_TILE[2][SKEL_AXES] = {{16, 64}, {1, 1024}};

static int64_t forced_tile(int axis) {
    return axis == SKEL_ROWS ? skel_settings.gpu_tile_rows : skel_settings.gpu_tile_cols;
}

int64_t skel_gpu_probe_block(skel_device *device SKEL_UNUSED, const skel_pass *pass) {
    return SMALLEST_TILE[pass->extent[SKEL_ROWS] == 1][SKEL_COLS];
}

/* With a probe, tiles are whole blocks wide. */
static int64_t in_blocks(const skel_pass *pass, int axis, int64_t cells) {
    return pass->probe && axis == SKEL_COLS ? skel_round_up(cells, pass->probe->block) : cells;
}

static bool is_small(const skel_gpu *gpu, skel_rect region) {
    return skel_area(region) < (int64_t)SMALL_CELLS * gpu->multiprocessors;
}

static uint32_t reserve(skel_tiling *tiling, size_t size) {
    const int64_t offset = tiling->bytes;
    const double bytes =
        (double)tiling->window[SKEL_ROWS] * (double)tiling->window[SKEL_COLS] * (double)size;
    tiling->bytes += bytes < INT32_MAX ? skel_round_up((int64_t)bytes, SKEL_CACHE_LINE) : INT32_MAX;
    return (uint32_t)offset;
}

/* The state is loaded into the windows that the second level will write. */
static void place_windows(const skel_pass *pass, skel_tiling *tiling) {
    size_t sizes[2][SKEL_MAX_FIELDS] = {{0}};
    const int64_t stored_levels =
        skel_lesser(pass->steps * pass->stage_count - 1, 2 * pass->stage_count);
    for (int64_t level = 0; level < stored_levels; level++) {
        const skel_stage *stage = &pass->stages[level % pass->stage_count];
        for (int k = 0; k < stage->output_count; k++)
            if (stage->output[k]->size > sizes[level & 1][k])
                sizes[level & 1][k] = stage->output[k]->size;
    }
    for (int k = 0; k < pass->state_count; k++)
        if (pass->stages->input[k].type->size > sizes[1][k])
            sizes[1][k] = pass->stages->input[k].type->size;
    tiling->bytes = 0;
    for (int turn = 0; turn < 2; turn++)
        for (int k = 0; k < SKEL_MAX_FIELDS; k++)
            tiling->result_window[turn][k] = reserve(tiling, sizes[turn][k]);
    for (const skel_stage *stage = pass->stages; stage < pass->stages + pass->stage_count; stage++)
        for (const skel_input *input = stage->input; input < stage->input + stage->input_count;
             input++)
            if (input->source != SKEL_CARRIED)
                tiling->source_window[input->source] = input->source < pass->state_count
                                                           ? tiling->result_window[1][input->source]
                                                           : reserve(tiling, input->type->size);
}

/* A tile that spans an axis needs only ghosts beyond it, which for a wrapped axis are copies. */
static void lay_out(const skel_pass *pass, skel_rect region, bool is_frame, skel_tiling *tiling) {
    for (int axis = 0; axis < SKEL_AXES; axis++) {
        const skel_range along = region.along[axis];
        const bool spans = !is_frame && along.begin == 0 && along.end == pass->extent[axis] &&
                           tiling->tile[axis] >= along.end;
        tiling->goes_on[axis] = pass->wraps[axis] && !spans;
        tiling->margin[axis] = pass->reach[axis] * (spans ? 1 : pass->steps);
        tiling->window[axis] = tiling->tile[axis] + 2 * tiling->margin[axis];
    }
    place_windows(pass, tiling);
}

/* Halves the side that is the longer for its warps. False if neither can shrink. */
static bool shrink(const skel_pass *pass, skel_tiling *tiling) {
    const int64_t *smallest = SMALLEST_TILE[pass->extent[SKEL_ROWS] == 1];
    int64_t *tile = tiling->tile;
    bool can[SKEL_AXES];
    for (int axis = 0; axis < SKEL_AXES; axis++)
        can[axis] = !forced_tile(axis) && tile[axis] > smallest[axis];
    const int axis = can[SKEL_COLS] && (!can[SKEL_ROWS] || tile[SKEL_COLS] > tile[SKEL_ROWS])
                         ? SKEL_COLS
                         : SKEL_ROWS;
    if (can[axis]) tile[axis] = skel_highest_bit(tile[axis] - 1);
    return can[axis];
}

static int64_t count_tiles(skel_rect region, const skel_tiling *tiling) {
    return skel_divide_up(skel_length(region.rows), tiling->tile[SKEL_ROWS]) *
           skel_divide_up(skel_length(region.cols), tiling->tile[SKEL_COLS]);
}

bool skel_plan_tiles(const skel_gpu *gpu, const skel_pass *pass, skel_rect region, bool is_frame,
                     skel_tiling *tiling) {
    if (skel_settings.gpu_memory == SKEL_GPU_MEMORY_GLOBAL || !skel_binding_fits(pass))
        return false;
    for (int axis = 0; axis < SKEL_AXES; axis++)
        tiling->tile[axis] = in_blocks(
            pass, axis,
            skel_lesser(skel_length(region.along[axis]),
                        forced_tile(axis) ? forced_tile(axis)
                                          : LARGEST_TILE[pass->extent[SKEL_ROWS] == 1][axis]));
    for (;;) {
        lay_out(pass, region, is_frame, tiling);
        const int64_t tiles = count_tiles(region, tiling);
        const bool leaves_idle =
            tiles > 1 && tiles < gpu->multiprocessors &&
            tiling->tile[SKEL_ROWS] * tiling->tile[SKEL_COLS] > 4 * SKEL_GPU_BLOCK;
        if ((tiling->bytes <= gpu->shared_bytes && !leaves_idle) || !shrink(pass, tiling))
            return tiling->bytes <= gpu->most_shared_bytes;
    }
}

static skel_kernel_needs needs_on_gpu(const skel_recipe *recipe, void *gpu) {
    return skel_kernel_for(gpu, recipe)->needs;
}

const skel_gpu_kernel *skel_plan_streaming(skel_gpu *gpu, const skel_pass *pass, skel_rect region) {
    const int64_t largest = 1 << 30; /* the kernel counts rows and columns in int */
    if (pass->stage_count > 1 || pass->probe || pass->stages->colour ||
        pass->split_axis != SKEL_ROWS || pass->extent[SKEL_ROWS] > largest ||
        pass->extent[SKEL_COLS] > largest)
        return NULL;
    const bool pays =
        !is_small(gpu, region) && skel_length(region.rows) >= 64 && skel_length(region.cols) >= 128;
    if (skel_settings.gpu_memory != SKEL_GPU_MEMORY_REGISTERS &&
        (skel_settings.gpu_memory != SKEL_GPU_MEMORY_AUTO || !pays))
        return NULL;
    skel_recipe recipe;
    if (!skel_streaming_recipe(pass->stages->fn->info, pass->steps, &recipe) ||
        !skel_fit_in_registers(&recipe, needs_on_gpu, gpu))
        return NULL;
    return skel_kernel_for(gpu, &recipe);
}

int64_t skel_plan_steps(skel_gpu *gpu, const skel_pass *pass, skel_rect region) {
    if (skel_needs_bricks(pass)) return 0;
    const skel_gpu_kernel *streaming = skel_plan_streaming(gpu, pass, region);
    skel_pass trial = *pass;
    trial.steps = skel_lesser(pass->steps, streaming ? streaming->recipe.fused_steps : DEEPEST);
    for (; trial.steps > 0; trial.steps = trial.steps > 1 ? skel_highest_bit(trial.steps - 1) : 0) {
        skel_tiling tiling;
        if (!skel_plan_tiles(gpu, &trial, region, streaming, &tiling)) continue;
        if (streaming || trial.steps * trial.stage_count == 1) return trial.steps;
        /* Fusing must not repeat too much. What a single level needs round a tile does not count.
         */
        double repeated = 1;
        for (int axis = 0; axis < SKEL_AXES; axis++)
            repeated *= (double)tiling.window[axis] /
                        (double)(tiling.tile[axis] + 2 * pass->stages->radius[axis]);
        if (tiling.bytes <= gpu->shared_bytes && repeated <= (is_small(gpu, region) ? 4 : 2))
            return trial.steps;
    }
    return 0;
}

int64_t skel_gpu_choose_depth(skel_device *device, const skel_pass *pass) {
    return skel_greater(skel_plan_steps(skel_gpu_of(device), pass, pass->own.rect), 1);
}

int64_t skel_plan_streamed_rows(const skel_gpu *gpu, const skel_gpu_kernel *kernel, int64_t rows,
                                int64_t strips, int64_t reach) {
    if (forced_tile(SKEL_ROWS)) return forced_tile(SKEL_ROWS);
    const int64_t registers =
        skel_round_up(skel_greater(kernel->needs.registers, 32), 8) * SKEL_GPU_WARP;
    const int64_t warps = REGISTERS_PER_MULTIPROCESSOR / SCHEDULERS / registers * SCHEDULERS;
    const int64_t wave = skel_lesser(warps, BLOCKS_PER_MULTIPROCESSOR) * gpu->multiprocessors;
    const int64_t ideal_rows = 32 * skel_greater(reach, 2); /* so that warming up is a small part */
    const int64_t waves = skel_divide_up(strips * rows, ideal_rows * wave);
    return skel_greater(skel_divide_up(rows, skel_greater(waves * wave / strips, 1)), 4 * reach);
}

void skel_plan_global_tile(const skel_pass *pass, int64_t tile[SKEL_AXES]) {
    for (int axis = 0; axis < SKEL_AXES; axis++)
        tile[axis] = in_blocks(pass, axis,
                               forced_tile(axis) ? forced_tile(axis)
                                                 : GLOBAL_TILE[pass->extent[SKEL_ROWS] == 1][axis]);
}
