#include "skel/series.h"

#include "skel/checks.h"
#include <string.h>

enum { MOST_TREE_BYTES = 2 << 20, ALWAYS_AFFORDABLE_BYTES = 8 << 20, VALUES_AT_ONCE = 1024 };

void skel_recorder_check(skel_recorder *recorder, skel_program *iteration,
                         const skel_series_spec *series, int64_t steps) {
    const int fields = (int)skel_clamp(skel_count_inputs(&series->fn, iteration->state_count), 1,
                                       iteration->state_count);
    skel_data *inputs[SKEL_MAX_FIELDS + 1] = {0};
    memcpy(inputs, iteration->outputs, (size_t)fields * sizeof *inputs);
    skel_fold_program_set(&recorder->fold, inputs, &series->fn, series->op, &series->facts.item);
    skel_check_room(series->results, series->facts.capacity, steps, series->facts.item.size,
                    "the place for the series");
    const skel_program *program = &recorder->fold.program;
    iteration->host_only |= program->host_only;
    if (program->stage_count) skel_program_add_helper(iteration, program->stages);

    recorder->results = series->results;
    recorder->pending = 0;
    recorder->is_residual = false;
}

static const skel_data *model_of(const skel_recorder *recorder) {
    return recorder->fold.program.model;
}

/* A matrix's blocks are folded into rows by the device. An array's are its values as they are. */
static int64_t values_per_step(const skel_recorder *recorder, const skel_part *part,
                               const skel_probe *probe) {
    return model_of(recorder)->shape.dims == 1 ? probe->blocks_per_row : skel_length(part->rows);
}

static size_t partial_bytes_per_step(const skel_recorder *recorder, const skel_part *part,
                                     const skel_probe *probe) {
    const int64_t rows = skel_length(skel_rect_of(model_of(recorder)->shape, part->rows).rows);
    return (size_t)(rows * probe->blocks_per_row) * recorder->fold.op.type.size;
}

int64_t skel_recorder_plan(skel_recorder *recorder, const skel_parts *parts,
                           const skel_pass *pass) {
    const skel_data *model = model_of(recorder);
    const skel_program *program = &recorder->fold.program;
    recorder->is_fused = !pass->is_in_blocks && !skel_is_on_cube(pass);
    if (!recorder->is_fused) return 1;
    const skel_rect grid = skel_grid_of(model->shape);
    recorder->tree =
        skel_tree_for(&recorder->fold.op, skel_area(grid) ? grid : (skel_rect){{{0, 1}, {0, 1}}});
    recorder->capacity =
        recorder->is_residual
            ? 1
            : skel_greater(MOST_TREE_BYTES / (int64_t)skel_tree_bytes(&recorder->tree), 1);
    int64_t depth = recorder->capacity;
    for (int p = 0; p < parts->count; p++) {
        const skel_part *part = &parts->at[p];
        const skel_range cols = skel_rect_of(model->shape, part->rows).cols;
        const int64_t block =
            skel_lowest_bit(part->device->probe_block(part->device, pass) | cols.begin |
                            (cols.end < grid.cols.end ? cols.end : 0));
        recorder->probes[p] =
            (skel_probe){.stage = program->stage_count > 0 ? &program->stages[0] : NULL,
                         .widening = program->stage_count > 1 ? &program->stages[1] : NULL,
                         .tree = &recorder->tree,
                         .block = block,
                         .blocks_per_row = skel_divide_up(skel_length(cols), block),
                         .is_residual = recorder->is_residual};
        const int64_t affordable =
            skel_greater(ALWAYS_AFFORDABLE_BYTES, skel_length(part->rows) * model->row_bytes /
                                                      (skel_is_gpu(part->device) ? 1 : 8));
        depth = skel_clamp(
            affordable / (int64_t)partial_bytes_per_step(recorder, part, &recorder->probes[p]), 1,
            depth);
    }
    return depth;
}

void skel_recorder_begin(skel_recorder *recorder, const skel_parts *parts, int64_t depth) {
    if (!recorder->is_fused) return;
    recorder->trees = skel_memory_borrow(
        NULL, 2 * (size_t)recorder->capacity * skel_tree_bytes(&recorder->tree), 1);
    recorder->scratch =
        skel_memory_borrow(NULL, skel_tree_scratch_bytes(&recorder->tree, VALUES_AT_ONCE), 1);
    for (int p = 0; p < parts->count; p++) {
        const skel_part *part = &parts->at[p];
        skel_probe *probe = &recorder->probes[p];
        recorder->partials[p] = skel_memory_borrow(
            part->device->memory, (size_t)depth * partial_bytes_per_step(recorder, part, probe), 1);
        recorder->values[p] = skel_memory_borrow(
            part->device->pinned,
            (size_t)(depth * values_per_step(recorder, part, probe)) * recorder->fold.op.type.size,
            1);
        probe->partials = recorder->partials[p].bytes;
    }
}

bool skel_recorder_begin_residual(skel_recorder *recorder, const skel_parts *parts,
                                  const skel_pass *pass) {
    bool can_fuse = pass->stage_count == 1 && !recorder->fold.program.has_wholes;
    for (int p = 0; p < parts->count; p++) can_fuse &= !skel_is_gpu(parts->at[p].device);
    recorder->is_residual = true;
    recorder->pending = 0;
    recorder->is_fused = skel_team_reduce(model_of(recorder)->team, can_fuse, SKEL_REDUCE_MIN);
    if (recorder->is_fused) skel_recorder_plan(recorder, parts, pass);
    skel_recorder_begin(recorder, parts, 1);
    return recorder->is_fused;
}

static void join_ranks(skel_recorder *recorder) {
    const skel_op *op = &recorder->fold.op;
    const skel_tree first = skel_tree_number(recorder->tree, recorder->trees.bytes, 0);
    if (skel_area(skel_grid_of(model_of(recorder)->shape)) == 0)
        skel_repeat(recorder->results, op->identity, op->type.size, recorder->pending);
    else
        skel_tree_finish(&first, recorder->pending, model_of(recorder)->team,
                         recorder->trees.bytes + recorder->trees.size / 2, recorder->results);
    recorder->results += (size_t)recorder->pending * op->type.size;
    recorder->pending = 0;
}

void skel_recorder_collect(skel_recorder *recorder, const skel_parts *parts,
                           const skel_pass *pass) {
    if (!recorder->is_fused) {
        recorder->fold.program.step = pass->first_step;
        recorder->fold.program.takes_blocks = pass->is_in_blocks;
        skel_run_fold(&recorder->fold, recorder->results);
        recorder->results += recorder->fold.op.type.size;
        return;
    }
    const int64_t steps = recorder->is_residual ? 1 : pass->steps;
    const skel_shape shape = model_of(recorder)->shape;
    for (int p = parts->count - 1; p >= 0; p--) {
        const skel_part *part = &parts->at[p];
        const skel_probe *probe = &recorder->probes[p];
        part->device->fold_rows(part->device, &recorder->tree, probe->partials,
                                steps * values_per_step(recorder, part, probe),
                                shape.dims == 1 ? 1 : probe->blocks_per_row,
                                recorder->values[p].bytes);
    }
    if (recorder->pending + steps > recorder->capacity) join_ranks(recorder);
    for (int64_t step = 0; step < steps; step++) {
        skel_tree tree =
            skel_tree_number(recorder->tree, recorder->trees.bytes, recorder->pending++);
        *tree.count = 0;
        for (int p = 0; p < parts->count; p++) {
            const skel_part *part = &parts->at[p];
            const skel_probe *probe = &recorder->probes[p];
            if (step == 0 && skel_is_gpu(part->device)) part->device->wait(part->device);
            skel_tree_add_values(
                &tree, (skel_range){part->rows.begin * shape.cols, part->rows.end * shape.cols},
                shape.dims == 1 ? probe->block : shape.cols,
                recorder->values[p].bytes +
                    (size_t)(step * values_per_step(recorder, part, probe)) * tree.op->type.size,
                VALUES_AT_ONCE, recorder->scratch.bytes);
        }
    }
    if (recorder->is_residual) join_ranks(recorder);
}

void skel_recorder_end(skel_recorder *recorder, const skel_parts *parts) {
    if (!recorder->is_fused) return;
    if (!recorder->is_residual) join_ranks(recorder);
    skel_memory_hand_back(&recorder->trees);
    skel_memory_hand_back(&recorder->scratch);
    for (int p = 0; p < parts->count; p++) {
        skel_memory_hand_back(&recorder->partials[p]);
        skel_memory_hand_back(&recorder->values[p]);
    }
}
