/* Map, Zip, Fold and their variants. */
#include "skel/elementwise.h"

#include "skel/checks.h"
#include "skel/ready_made.h"
#include "skel/sweeper.h"
#include <string.h>

void skel_prepare_job(const skel_program *program, skel_part part, skel_map_job *job) {
    const skel_shape shape = program->model->shape;
    job->stage = program->stage_count ? program->stages : NULL;
    job->widening = program->stage_count > 1 ? &program->stages[1] : NULL;
    job->grid_cols = skel_grid_of(shape).cols.end;
    job->cells = (skel_range){part.rows.begin * shape.cols, part.rows.end * shape.cols};
    for (int k = 0; k < (job->stage ? job->stage->input_count : 1); k++)
        job->in[k] = skel_data_cells(program->sources[k], part, SKEL_READ);
    for (int k = 0; k < program->output_count; k++)
        job->out[k] = skel_data_cells(program->outputs[k], part, SKEL_OVERWRITE);
}

void skel_run_map(const skel_program *program) {
    skel_parts parts;
    skel_data_parts(program->model, program->host_only, &parts);
    skel_program_replicate(program, &parts);
    for (int p = parts.count - 1; p >= 0; p--) {
        skel_map_job job;
        skel_prepare_job(program, parts.at[p], &job);
        parts.at[p].device->map(parts.at[p].device, &job);
    }
}

void skel_map_at(const skel_site *site, skel_outputs outputs, const skel_mapping *call) {
    skel_enter(site);
    skel_program program;
    skel_program_begin(&program);
    skel_program_set_outputs(&program, outputs);
    skel_program_add_inputs(&program, SKEL_INPUT_LIST(call));
    skel_program_set_function(&program, &call->fn, NULL);
    for (const skel_stage *stage = program.stages; stage < program.stages + program.stage_count;
         stage++)
        if (skel_reads_neighbours(stage->radius))
            skel_fail("%s reads neighbours, so it needs skel_stencil", stage->name);
    skel_run_once(&program);
}

static void check_foldable(const skel_program *program) {
    if (program->stage_count > 1)
        skel_fail("a fold takes one function, not a chain; store the chain's result first");
    if (program->stage_count &&
        (skel_reads_neighbours(program->stages->radius) || program->stages->is_taps))
        skel_fail(
            "%s reads neighbours, which a fold cannot; store its result with skel_stencil first",
            program->stages->name);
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
    skel_data_parts(model, program->host_only, &parts);
    skel_program_replicate(program, &parts);
    skel_tree tree = skel_tree_for(op, grid);
    const size_t bytes = skel_tree_bytes(&tree);
    skel_memory memory = skel_memory_borrow(NULL, 2 * bytes, 1);
    skel_tree_place(&tree, memory.bytes);
    *tree.count = 0;

    skel_map_job jobs[SKEL_MAX_PARTS];
    for (int p = 0; p < parts.count; p++) {
        skel_device *device = parts.at[p].device;
        skel_prepare_job(program, parts.at[p], &jobs[p]);
        if (skel_is_gpu(device)) device->start_fold(device, &jobs[p], &tree);
    }
    for (int p = 0; p < parts.count; p++)
        parts.at[p].device->fold(parts.at[p].device, &jobs[p], &tree);
    skel_tree_finish(&tree, 1, model->team, memory.bytes + bytes, result);
    skel_memory_hand_back(&memory);
}

void skel_fold_program_set(skel_fold_program *fold, skel_data *const inputs[SKEL_MAX_FIELDS + 1],
                           const skel_fn *fn, skel_op op, const skel_type *type) {
    skel_program *program = &fold->program;
    skel_program_begin(program);
    skel_program_add_inputs(program, inputs);
    fold->op = skel_operator_for(op, type);
    program->host_only = !fold->op.info;
    const skel_type *folded = &fold->op.type;
    if (!skel_same_type(folded, type))
        skel_fail("types differ: the operator works on %s, but the result is %s",
                  skel_say_type(folded).text, skel_say_type(type).text);

    const skel_type *given = fn->form == SKEL_FN_NONE    ? &program->model->type
                             : fn->form == SKEL_FN_MACRO ? &fn->info->result
                                                         : folded;
    const bool widens =
        op.family != SKEL_OP_USER && skel_widening(given->kind, type->kind, &fold->widening);
    if (fn->form != SKEL_FN_NONE)
        skel_program_set_function(program, fn, widens ? given : folded);
    else if (widens)
        skel_program_set_function(program, &fold->widening, folded);
    else
        skel_check_type(program->model, type, "the result");
    check_foldable(program);
    if (widens && fn->form != SKEL_FN_NONE)
        skel_stage_describe(program, &program->stages[program->stage_count++], &fold->widening);
}

void skel_fold_at(const skel_site *site, void *result, skel_type type, skel_op op,
                  const skel_mapping *call) {
    skel_enter(site);
    if (!result) skel_fail("the place for the result is NULL");
    skel_fold_program fold;
    skel_fold_program_set(&fold, SKEL_INPUT_LIST(call), &call->fn, op, &type);
    skel_run_fold(&fold, result);
}
