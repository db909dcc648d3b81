/* Map, Zip, Fold and their variants. */
#include "skel/elementwise.h"

#include "skel/checks.h"
#include "skel/ready_made.h"
#include "skel/stream.h"
#include "skel/sweeper.h"
#include <string.h>

void skel_fill_with(skel_data *data, const void *element) {
    skel_parts parts;
    skel_data_parts(data, false, &parts);
    for (int k = parts.count - 1; k >= 0; k--)
        parts.at[k].device->fill(
            parts.at[k].device, skel_data_cells(data, parts.at[k], SKEL_OVERWRITE),
            skel_length(parts.at[k].rows) * data->row_cells, element, data->type.size);
}

static void map_job(void *context SKEL_UNUSED, skel_device *device, const skel_map_job *job) {
    device->map(device, job);
}

static bool takes_rows_of(const skel_stage *stage, const skel_data *data) {
    for (int k = 0; k < stage->whole_count; k++)
        if (stage->fn->whole[k] == data && stage->whole[k]->role == SKEL_ARG_ROW_IN) return true;
    return false;
}

/* For an output whose rows the function reads while their cells are being written. */
static void map_beside(const skel_program *program, int k) {
    skel_program detour;
    memcpy(&detour, program, offsetof(skel_program, stages[1]));
    skel_data results = skel_temp_like(program->outputs[k], program->outputs[k]->type);
    detour.outputs[k] = &results;
    skel_run_map(&detour);
    skel_data_replace(program->outputs[k], &results);
}

void skel_run_map(const skel_program *program) {
    for (int k = 0; program->stages->uses_rows && k < program->output_count; k++)
        if (takes_rows_of(program->stages, program->outputs[k])) {
            map_beside(program, k);
            return;
        }
    skel_parts parts;
    const bool streams = skel_program_parts(program, &parts);
    if (program->model->split.is_in_blocks && program->stages->uses_index) {
        skel_sweep_once(program); /* which knows where a block's cells are */
        return;
    }
    skel_program_replicate(program, &parts);
    skel_for_each_job(program, &parts, streams, map_job, NULL);
}

void skel_map_as(skel_data *out, const skel_fn *fn, skel_data *input) {
    const skel_site site = skel_active.site;
    skel_map_at(&site, skel_one_output(out), &(skel_mapping){*fn, .input0 = input});
}

void skel_map_at(const skel_site *site, skel_outputs outputs, const skel_mapping *call) {
    skel_enter(site);
    skel_program program;
    skel_program_begin(&program);
    program.is_map = program.takes_blocks = true;
    skel_program_set_outputs(&program, outputs);
    skel_program_add_inputs(&program, SKEL_INPUT_LIST(call));
    skel_program_set_function(&program, &call->fn, NULL);
    for (const skel_stage *stage = program.stages; stage < program.stages + program.stage_count;
         stage++)
        if (skel_reads_neighbours(stage->radius))
            skel_fail("%s reads neighbours, so it needs skel_stencil", stage->name);
    skel_run_once(&program);
}

static void fold_job(void *tree, skel_device *device, const skel_map_job *job) {
    skel_fold_job(device, job, tree);
}

static void fold_parts(const skel_program *program, const skel_parts *parts, skel_tree *tree) {
    skel_map_job jobs[SKEL_MAX_PARTS];
    for (int p = 0; p < parts->count; p++) {
        skel_device *device = parts->at[p].device;
        skel_prepare_job(program, parts->at[p], &jobs[p]);
        if (skel_is_gpu(device)) device->start_fold(device, &jobs[p], tree);
    }
    for (int p = 0; p < parts->count; p++)
        parts->at[p].device->fold(parts->at[p].device, &jobs[p], tree);
}

void skel_run_fold(const skel_fold_program *fold, void *result) {
    const skel_program *program = &fold->program;
    const skel_op *op = &fold->op;
    skel_data *model = program->model;
    const skel_rect grid = skel_grid_of(model->shape);
    if (skel_area(grid) == 0) {
        memcpy(result, op->identity, op->type.size);
        return;
    }
    skel_parts parts;
    const bool streams = skel_program_parts(program, &parts);
    if (model->split.is_in_blocks) {
        skel_fold_blocks(fold, result);
        return;
    }
    skel_program_replicate(program, &parts);
    skel_tree tree = skel_tree_for(op, grid);
    const size_t bytes = skel_tree_bytes(&tree);
    skel_memory memory = skel_memory_borrow(NULL, 2 * bytes, 1);
    skel_tree_place(&tree, memory.bytes);
    *tree.count = 0;

    if (streams)
        skel_stream(program, fold_job, &tree);
    else
        fold_parts(program, &parts, &tree);
    skel_tree_finish(&tree, 1, model->team, memory.bytes + bytes, result);
    skel_memory_hand_back(&memory);
}

void skel_fold_program_set(skel_fold_program *fold, skel_data *const inputs[SKEL_MAX_FIELDS + 1],
                           const skel_fn *fn, skel_op op, const skel_type *type) {
    skel_program_begin(&fold->program);
    skel_program_add_inputs(&fold->program, inputs);
    skel_fold_program_finish(fold, fn, op, type);
}

void skel_fold_program_finish(skel_fold_program *fold, const skel_fn *fn, skel_op op,
                              const skel_type *type) {
    skel_program *program = &fold->program;
    fold->op = skel_operator_for(op, type);
    program->host_only = !fold->op.info;
    const skel_type *folded = &fold->op.type;
    if (!skel_same_type(folded, type))
        skel_fail("types differ: the operator works on %s, but the result is %s",
                  skel_say_type(folded).text, skel_say_type(type).text);

    const skel_type *given = skel_result_of(program, fn, folded);
    const bool widens =
        op.family != SKEL_OP_USER && skel_widening(given->kind, type->kind, &fold->widening);
    if (fn->form != SKEL_FN_NONE)
        skel_program_set_function(program, fn, widens ? given : folded);
    else if (widens)
        skel_program_set_function(program, &fold->widening, folded);
    else
        skel_check_type(program->model, "the input", type, "the result");
    skel_program_check_pointwise(program);
    if (widens && fn->form != SKEL_FN_NONE)
        skel_stage_describe(program, &program->stages[program->stage_count++], &fold->widening);
}

void skel_fold_at(const skel_site *site, void *result, skel_type type, skel_op op,
                  const skel_mapping *call) {
    skel_enter(site);
    if (!result) skel_fail("the place for the result is NULL");
    skel_fold_program fold;
    skel_fold_program_set(&fold, SKEL_INPUT_LIST(call), &call->fn, op, &type);
    fold.program.takes_blocks = true;
    skel_run_fold(&fold, result);
}

void skel_fold_as(void *result, skel_kind kind, skel_op op, const skel_mapping *call) {
    const skel_site site = skel_active.site;
    skel_fold_at(&site, result, skel_kinds[kind].type, op, call);
}

skel_data skel_store_leaves(const skel_fold_program *fold) {
    skel_program map;
    memcpy(&map, &fold->program, offsetof(skel_program, stages[1]));
    skel_parts parts;
    skel_program_parts(&map, &parts);
    skel_data results = skel_temp_like(map.model, *map.stages->output[0]);
    map.source_count = map.stages->input_count;
    map.model = map.outputs[map.output_count++] = &results;
    map.stage_count = 1;
    skel_run_map(&map);
    if (fold->program.stage_count == 1) return results;
    skel_data widened = skel_temp_like(&results, fold->op.type);
    skel_map_as(&widened, &fold->widening, &results);
    skel_temp_discard(&results);
    return widened;
}
