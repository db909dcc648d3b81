#include "skel/sweeper.h"

#include "dist/settings.h"
#include "skel/checks.h"

static void describe_pass(skel_pass *pass, const skel_program *program) {
    const skel_shape shape = program->model->shape;
    pass->stages = program->stages;
    pass->stage_count = program->stage_count;
    pass->state_count = program->state_count;
    pass->source_count = program->source_count;
    pass->split_axis = skel_split_axis(shape);
    pass->poll = NULL;
    pass->probe = NULL;
    pass->is_in_blocks = program->model->split.is_in_blocks;
    const skel_brick grid = skel_whole_brick(shape);
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) {
        pass->extent[axis] = grid.along[axis].end;
        pass->wraps[axis] = program->wraps[axis];
        pass->reach[axis] = 0;
        for (int s = 0; s < program->stage_count; s++)
            pass->reach[axis] += program->stages[s].radius[axis];
    }
}

static const skel_probe *probe_of(const skel_sweeper *sweeper, int part) {
    return sweeper->recorder && sweeper->recorder->is_fused ? &sweeper->recorder->probes[part]
                                                            : NULL;
}

/* Steps cannot be fused if one reads the last one's result by another route than the state. */
static bool can_fuse_steps(const skel_program *program) {
    for (int k = program->state_count; k < program->source_count; k++)
        if (skel_program_writes(program, program->sources[k])) return false;
    return !skel_program_writes_a_whole(program);
}

static int64_t agree_on_depth(skel_sweeper *sweeper, int64_t steps) {
    const skel_data *model = sweeper->program->model;
    const bool is_one_step = steps == 1;
    if (sweeper->recorder)
        steps = skel_lesser(steps,
                            skel_recorder_plan(sweeper->recorder, &sweeper->parts, &sweeper->pass));
    if (is_one_step || !can_fuse_steps(sweeper->program)) return 1;
    int64_t depth = skel_settings.depth ? skel_lesser(steps, skel_settings.depth) : steps;
    sweeper->pass.steps = depth;
    for (int k = 0; k < sweeper->parts.count; k++) {
        const skel_part part = sweeper->parts.at[k];
        sweeper->pass.own = skel_data_brick(model, part.rows);
        sweeper->pass.probe = probe_of(sweeper, k);
        if (!skel_settings.depth)
            depth = skel_lesser(depth, part.device->choose_depth(part.device, &sweeper->pass));
    }
    return skel_team_reduce(model->team, depth, SKEL_REDUCE_MIN);
}

static void plan_halo(skel_sweeper *sweeper, const skel_input *input, const int64_t reach[]) {
    const skel_program *program = sweeper->program;
    const int k = input->source, split = sweeper->pass.split_axis;
    int64_t depth[SKEL_BRICK_AXES];
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
        depth[axis] = reach[axis] + input->radius[axis];
    const bool is_in_blocks = sweeper->pass.is_in_blocks;
    sweeper->frames[k] =
        is_in_blocks ? skel_frame_new(program->sources[k], &sweeper->parts, depth, program->wraps)
                     : NULL;
    sweeper->halos[k] = is_in_blocks ? NULL
                                     : skel_halo_new(program->sources[k], &sweeper->parts,
                                                     depth[split], program->wraps[split]);
}

/* A source is read first where its stage first runs, and then has the later stages' reach to go. */
static void plan_halos(skel_sweeper *sweeper) {
    const skel_program *program = sweeper->program;
    int64_t reach[SKEL_BRICK_AXES];
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
        reach[axis] = sweeper->depth * sweeper->pass.reach[axis];
    for (const skel_stage *stage = program->stages; stage < program->stages + program->stage_count;
         stage++) {
        for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) reach[axis] -= stage->radius[axis];
        for (const skel_input *input = stage->input; input < stage->input + stage->input_count;
             input++)
            if (input->source != SKEL_CARRIED) plan_halo(sweeper, input, reach);
    }
}

void skel_sweeper_begin(skel_sweeper *sweeper, const skel_program *program, int64_t steps,
                        skel_recorder *recorder) {
    sweeper->program = program;
    sweeper->recorder = recorder;
    sweeper->has_run = false;
    skel_program_parts(program, &sweeper->parts);
    describe_pass(&sweeper->pass, program);
    sweeper->depth = agree_on_depth(sweeper, steps);
    for (int k = 0; k < program->output_count; k++) {
        sweeper->uses_spare[k] = false;
        for (int in = 0; in < program->source_count; in++)
            sweeper->uses_spare[k] |= program->sources[in] == program->outputs[k];
        if (sweeper->uses_spare[k])
            skel_spare_borrow(&sweeper->spares[k], program->outputs[k], &sweeper->parts);
    }
    plan_halos(sweeper);
    if (recorder) skel_recorder_begin(recorder, &sweeper->parts, sweeper->depth);
}

void skel_sweeper_end(skel_sweeper *sweeper) {
    if (sweeper->recorder) skel_recorder_end(sweeper->recorder, &sweeper->parts);
    for (int k = 0; k < sweeper->program->source_count; k++) {
        skel_halo_free(sweeper->halos[k]);
        skel_frame_free(sweeper->frames[k]);
    }
    for (int k = 0; k < sweeper->program->output_count; k++)
        if (sweeper->uses_spare[k]) skel_spare_hand_back(&sweeper->spares[k]);
}

static void advance_halos(void *context) {
    const skel_sweeper *sweeper = context;
    for (int k = 0; k < sweeper->program->source_count; k++) skel_halo_advance(sweeper->halos[k]);
}

static void aim_at_part(skel_sweeper *sweeper, int number) {
    const skel_program *program = sweeper->program;
    const skel_part part = sweeper->parts.at[number];
    skel_pass *pass = &sweeper->pass;
    pass->own = skel_data_brick(program->model, part.rows);
    pass->probe = probe_of(sweeper, number);
    for (int k = 0; k < program->source_count; k++) {
        skel_describe_field(&pass->source[k], program->sources[k], sweeper->halos[k],
                            &sweeper->parts, number);
        skel_frame_describe(sweeper->frames[k], number, &pass->source[k]);
    }
    for (int k = 0; k < program->output_count; k++)
        pass->out[k] = sweeper->uses_spare[k]
                           ? skel_spare_cells(&sweeper->spares[k], program->outputs[k], part)
                           : skel_data_cells(program->outputs[k], part, SKEL_OVERWRITE);
}

static void sweep_rows(skel_sweeper *sweeper, int number, skel_range rows) {
    if (skel_length(rows) == 0) return;
    aim_at_part(sweeper, number);
    skel_device *device = sweeper->parts.at[number].device;
    device->sweep(device, &sweeper->pass, skel_data_brick(sweeper->program->model, rows));
}

/* The rows of a part that depend on no halo. Computing them apart from the rim repeats work at the
   cut, so there are none unless they are most of the part. */
static skel_range interior_of(const skel_sweeper *sweeper, int part) {
    const skel_range rows = sweeper->parts.at[part].rows;
    const skel_pass *pass = &sweeper->pass;
    const int axis = pass->split_axis;
    const int64_t reach = pass->steps * pass->reach[axis];
    skel_range interior = rows;
    if (pass->wraps[axis] || rows.begin > 0) interior.begin += reach;
    if (pass->wraps[axis] || rows.end < pass->extent[axis]) interior.end -= reach;
    if (probe_of(sweeper, part) && axis == SKEL_COLS) {
        const int64_t block = probe_of(sweeper, part)->block;
        interior = (skel_range){skel_round_up(interior.begin, block), interior.end & -block};
    }
    return skel_length(interior) >= skel_greater(8 * reach, 1) ? interior
                                                               : (skel_range){rows.end, rows.end};
}

/* After the first pass, only what the program writes needs exchanging again. */
static bool is_stale(const skel_sweeper *sweeper, int k) {
    return !sweeper->has_run || skel_program_writes(sweeper->program, sweeper->program->sources[k]);
}

static skel_halo *stale_halo(const skel_sweeper *sweeper, int k) {
    return sweeper->halos[k] && is_stale(sweeper, k) ? sweeper->halos[k] : NULL;
}

static void sweep_interiors(skel_sweeper *sweeper, bool on_gpus, bool exchanges) {
    for (int p = 0; p < sweeper->parts.count; p++) {
        const skel_part part = sweeper->parts.at[p];
        if (skel_is_gpu(part.device) == on_gpus)
            sweep_rows(sweeper, p, exchanges ? interior_of(sweeper, p) : part.rows);
    }
}

static void run_pass(skel_sweeper *sweeper) {
    const skel_program *program = sweeper->program;
    const skel_parts *parts = &sweeper->parts;
    if (!sweeper->has_run || skel_program_writes_a_whole(program))
        skel_program_replicate(program, parts);
    bool exchanges = false;
    for (int k = 0; k < program->source_count; k++) {
        exchanges |= stale_halo(sweeper, k) != NULL;
        skel_halo_begin(stale_halo(sweeper, k));
        if (sweeper->frames[k] && is_stale(sweeper, k)) skel_frame_exchange(sweeper->frames[k]);
    }
    sweep_interiors(sweeper, true, exchanges);
    for (int k = 0; k < program->source_count; k++) skel_halo_send(stale_halo(sweeper, k));
    sweeper->pass.poll = exchanges ? advance_halos : NULL;
    sweeper->pass.poll_context = sweeper;
    sweep_interiors(sweeper, false, exchanges);

    sweeper->pass.poll = NULL;
    for (int k = 0; k < program->source_count; k++) skel_halo_end(stale_halo(sweeper, k));
    for (int p = parts->count - 1; exchanges && p >= 0; p--) {
        const skel_range rows = parts->at[p].rows, interior = interior_of(sweeper, p);
        sweep_rows(sweeper, p, (skel_range){rows.begin, interior.begin});
        sweep_rows(sweeper, p, (skel_range){interior.end, rows.end});
    }
    for (int k = 0; k < program->output_count; k++)
        if (sweeper->uses_spare[k])
            skel_spare_swap(&sweeper->spares[k], program->outputs[k], parts);
    if (sweeper->recorder) skel_recorder_collect(sweeper->recorder, parts, &sweeper->pass);
    sweeper->has_run = true;
    skel_keep_serving();
}

static int64_t bytes_per_step(const skel_program *program) {
    size_t bytes = 0;
    for (int k = 0; k < program->source_count; k++) bytes += program->sources[k]->host.size;
    for (int k = 0; k < program->output_count; k++) bytes += program->outputs[k]->host.size;
    return (int64_t)bytes;
}

void skel_sweeper_run(skel_sweeper *sweeper, int64_t first_step, int64_t steps,
                      skel_recorder *residual) {
    if (steps == 0) return;
    SKEL_NOTE(cell_bytes, steps * bytes_per_step(sweeper->program));
    const int64_t passes = (steps - 1) / sweeper->depth + 1;
    for (int64_t k = 0; k < passes; k++) {
        const skel_range these =
            skel_slice((skel_range){first_step, first_step + steps}, k, passes, 1);
        sweeper->pass.first_step = these.begin;
        sweeper->pass.steps = skel_length(these);
        if (residual && k == passes - 1) sweeper->recorder = residual;
        run_pass(sweeper);
    }
    if (residual) sweeper->recorder = NULL;
}

void skel_sweep_once(const skel_program *program) {
    skel_sweeper sweeper;
    skel_sweeper_begin(&sweeper, program, 1, NULL);
    skel_sweeper_run(&sweeper, program->step, 1, NULL);
    skel_sweeper_end(&sweeper);
}

void skel_run_once(const skel_program *program) {
    if (program->stage_count == 1 && !skel_reads_neighbours(program->stages->radius) &&
        !program->stages->is_taps) {
        skel_run_map(program);
        return;
    }
    skel_program_check_sweepable(program);
    skel_sweep_once(program);
}
