/* A pass on a GPU. What one launch cannot take is cut into legs, each a pass of its own, that hand
   their results on through temporary memory. */
#include "cuda/binding.h"
#include "cuda/plan.h"
#include "dist/settings.h"
#include <string.h>

typedef struct {
    skel_gpu *gpu;
    const skel_pass *pass;
    skel_sweep_arguments args;
    skel_recipe recipe;
} launch;

/* Returns the number of tiles. */
static int64_t set_regions(launch *l, const skel_rect regions[], int count,
                           const int64_t tile[SKEL_AXES]) {
    int64_t tiles = 0;
    for (int k = 0; k < count; k++) {
        int64_t these = 1;
        for (int axis = 0; axis < SKEL_AXES; axis++) {
            const skel_range along = regions[k].along[axis];
            l->args.region[k].along[axis] = (skel_gpu_range){along.begin, along.end};
            l->args.tile[axis] = (int32_t)tile[axis];
            these *= skel_divide_up(skel_length(along), tile[axis]);
        }
        l->args.first_tile[k + 1] = (uint32_t)(tiles += these);
    }
    return tiles;
}

static void start(launch *l, const skel_gpu_kernel *kernel, skel_launch_shape shape) {
    static const char *const memories[] = {[SKEL_GLOBAL_KERNEL] = "global memory",
                                           [SKEL_SHARED_KERNEL] = "shared memory",
                                           [SKEL_STREAMING_KERNEL] = "registers"};
    skel_show_plan("%s on GPU %d: %d steps a launch in %s, tiles of %dx%d", l->pass->stages->name,
                   l->gpu->info.index, l->args.steps, memories[kernel->recipe.form],
                   l->args.tile[SKEL_ROWS], l->args.tile[SKEL_COLS]);
    skel_launch(l->gpu, kernel->main, shape, &l->args, sizeof l->args);
}

static void run_tiles(launch *l, skel_kernel_form form, const skel_rect regions[], int count,
                      const int64_t tile[SKEL_AXES], int64_t shared_bytes) {
    skel_rect aligned = regions[0];
    if (l->pass->probe) { /* and so there is one region */
        l->args.skipped_cols = (int32_t)(aligned.cols.begin & (l->pass->probe->block - 1));
        aligned.cols.begin -= l->args.skipped_cols;
        regions = &aligned;
    }
    const int64_t tiles = set_regions(l, regions, count, tile);
    if (tiles == 0) return;
    l->recipe.form = form;
    const int block_cols = l->pass->extent[SKEL_ROWS] == 1 ? SKEL_GPU_BLOCK : SKEL_GPU_WARP;
    start(l, skel_kernel_for(l->gpu, &l->recipe),
          (skel_launch_shape){tiles, block_cols, SKEL_GPU_BLOCK / block_cols, shared_bytes});
}

static void run_shared(launch *l, const skel_rect regions[], int count, const skel_tiling *tiling) {
    skel_sweep_arguments *args = &l->args;
    for (int axis = 0; axis < SKEL_AXES; axis++) {
        args->margin[axis] = (int32_t)tiling->margin[axis];
        args->goes_on[axis] = tiling->goes_on[axis];
    }
    args->pitch = (int32_t)tiling->window[SKEL_COLS];
    memcpy(args->source_window, tiling->source_window, sizeof args->source_window);
    memcpy(args->result_window, tiling->result_window, sizeof args->result_window);
    run_tiles(l, SKEL_SHARED_KERNEL, regions, count, tiling->tile, tiling->bytes);
}

/* The cells of the region that depend on no border and no halo. */
static skel_rect interior_of(const skel_pass *pass, skel_rect region, int64_t lane_cells) {
    skel_range rows = {0, pass->extent[SKEL_ROWS]};
    for (int k = 0; k < pass->source_count; k++)
        rows = skel_overlap(rows, pass->source[k].piece[SKEL_OWN].rect.rows);
    region.rows =
        skel_overlap(region.rows, skel_widened(rows, -pass->steps * pass->reach[SKEL_ROWS]));
    if (!pass->wraps[SKEL_COLS])
        region.cols = skel_widened(
            region.cols, -skel_round_up(pass->steps * pass->reach[SKEL_COLS], lane_cells));
    return region;
}

static void run_streaming(launch *l, const skel_gpu_kernel *kernel, skel_rect interior) {
    const int64_t lane_cells = kernel->recipe.lane_cells, steps = l->pass->steps;
    const int64_t margin = skel_round_up(steps * l->pass->reach[SKEL_COLS], lane_cells);
    const int64_t cols = SKEL_GPU_WARP * lane_cells - 2 * margin;
    const int64_t rows = skel_plan_streamed_rows(l->gpu, kernel, skel_length(interior.rows),
                                                 skel_divide_up(skel_length(interior.cols), cols),
                                                 steps * l->pass->reach[SKEL_ROWS]);
    l->args.margin[SKEL_COLS] = (int32_t)margin;
    const int64_t warps = set_regions(l, &interior, 1, (int64_t[]){rows, cols});
    start(l, kernel, (skel_launch_shape){warps, SKEL_GPU_WARP, 1, 0});
}

/* Where a pass has got to, and the results so far. */
typedef struct {
    skel_gpu *gpu;
    const skel_pass *pass;
    skel_brick region;
    int64_t step;
    int stage;
    int64_t reach[SKEL_BRICK_AXES]; /* of the levels still to come */
    skel_field results[SKEL_MAX_FIELDS];
    skel_memory memory[SKEL_MAX_FIELDS];
} journey;

static void aim_probe(const journey *j, launch *l) {
    const skel_probe *probe = j->pass->probe;
    const skel_rect own = j->pass->own.rect;
    skel_gpu_probe *to = &l->args.probe;
    to->rows = skel_length(own.rows);
    to->blocks_per_row = probe->blocks_per_row;
    to->block = (int32_t)probe->block;
    to->partials = probe->partials + (size_t)((l->pass->first_step - j->pass->first_step) *
                                              to->rows * to->blocks_per_row) *
                                         probe->tree->op->type.size;
    for (int axis = 0; axis < SKEL_AXES; axis++) {
        to->origin[axis] = own.along[axis].begin;
        to->region.along[axis] =
            (skel_gpu_range){j->region.along[axis].begin, j->region.along[axis].end};
    }
}

/* The pass has as many steps as skel_plan_steps gave, or is a single level. */
static void run_leg(const journey *j, const skel_pass *pass, skel_brick cells) {
    skel_gpu *gpu = j->gpu;
    if (skel_needs_bricks(pass)) {
        skel_sweep_brick(gpu, pass, cells);
        return;
    }
    const skel_rect region = cells.rect;
    launch l = {.gpu = gpu, .pass = pass};
    skel_bind_pass(gpu, pass, &l.args, &l.recipe);
    if (pass->probe) aim_probe(j, &l);
    const skel_gpu_kernel *streaming = skel_plan_streaming(gpu, pass, region);
    const skel_rect inner =
        streaming ? interior_of(pass, region, streaming->recipe.lane_cells) : region;
    skel_tiling tiling;
    if (streaming && pass->steps == streaming->recipe.fused_steps && skel_area(inner) > 0 &&
        skel_plan_tiles(gpu, pass, region, true, &tiling)) {
        run_streaming(&l, streaming, inner);
        const skel_rect frame[] = {{{{region.rows.begin, inner.rows.begin}, region.cols}},
                                   {{{inner.rows.end, region.rows.end}, region.cols}},
                                   {{inner.rows, {region.cols.begin, inner.cols.begin}}},
                                   {{inner.rows, {inner.cols.end, region.cols.end}}}};
        run_shared(&l, frame, SKEL_GPU_REGIONS, &tiling);
    } else if (skel_plan_tiles(gpu, pass, region, false, &tiling) ||
               skel_plan_tiles(gpu, pass, region, true, &tiling)) {
        run_shared(&l, &region, 1, &tiling);
    } else {
        skel_plan_global_tile(pass, tiling.tile);
        run_tiles(&l, SKEL_GLOBAL_KERNEL, &region, 1, tiling.tile, 0);
    }
}

static skel_field field_for(const journey *j, const skel_input *input, int k) {
    const bool is_result =
        input->source == SKEL_CARRIED || (j->step > 0 && input->source < j->pass->state_count);
    return is_result ? j->results[k] : j->pass->source[input->source];
}

/* Narrows `leg` to the next stage alone, which is copied to number its sources afresh. */
static void take_one_stage(const journey *j, skel_pass *leg, skel_stage *stage) {
    *stage = j->pass->stages[j->stage];
    leg->stages = stage;
    leg->steps = leg->stage_count = 1;
    leg->state_count = 0;
    if (j->stage < j->pass->stage_count - 1) leg->probe = NULL;
    leg->source_count = stage->input_count;
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) leg->reach[axis] = stage->radius[axis];
    for (int k = 0; k < stage->input_count; k++) {
        leg->source[k] = field_for(j, &stage->input[k], k);
        stage->input[k].source = k;
    }
}

static void run_into_temporaries(journey *j, skel_pass *leg, skel_brick region) {
    const skel_stage *last = &leg->stages[leg->stage_count - 1];
    skel_memory fresh[SKEL_MAX_FIELDS] = {{0}};
    leg->own = region;
    for (int k = 0; k < last->output_count; k++) {
        fresh[k] = skel_memory_borrow(&j->gpu->memory,
                                      (size_t)skel_volume(region) * last->output[k]->size, 1);
        leg->out[k] = fresh[k].bytes;
        j->results[k] = (skel_field){1, {skel_piece_of(region, fresh[k].bytes)}};
    }
    run_leg(j, leg, region);
    for (int k = 0; k < SKEL_MAX_FIELDS; k++) {
        skel_memory_hand_back(&j->memory[k]);
        j->memory[k] = fresh[k];
    }
}

void skel_gpu_sweep(skel_device *device, const skel_pass *pass, skel_brick region) {
    skel_gpu *gpu = skel_gpu_of(device);
    journey j = {.gpu = gpu, .pass = pass, .region = region};
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
        j.reach[axis] = pass->steps * pass->reach[axis];
    while (j.step < pass->steps) {
        skel_pass leg = *pass;
        skel_stage single;
        leg.first_step += j.step;
        leg.steps -= j.step;
        leg.steps = j.stage == 0 ? skel_plan_steps(gpu, &leg, region.rect) : 0;
        if (leg.steps == 0) take_one_stage(&j, &leg, &single);
        for (int k = 0; k < leg.state_count; k++)
            leg.source[k] = field_for(&j, &leg.stages->input[k], k);

        for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
            j.reach[axis] -= leg.steps * leg.reach[axis];
        const int64_t level = j.stage + leg.steps * leg.stage_count;
        j.step += level / pass->stage_count;
        j.stage = (int)(level % pass->stage_count);
        if (j.step < pass->steps)
            run_into_temporaries(
                &j, &leg, skel_with_reach(region, j.reach, skel_pass_grid(pass), pass->wraps));
        else
            run_leg(&j, &leg, region);
    }
    for (int k = 0; k < SKEL_MAX_FIELDS; k++) skel_memory_hand_back(&j.memory[k]);
}
