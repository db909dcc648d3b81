/* A program's containers: bringing them to one split, and to the devices that run it. */
#include "dist/move.h"
#include "skel/plan.h"
#include "skel/program.h"

typedef struct {
    skel_data *data;
    const skel_stage *stage;
    int number;
} binding;

/* Bound container number `k` of all the stages and helpers; its data is NULL past the last. */
static binding binding_number(const skel_program *program, int k) {
    for (int s = 0; program->has_wholes && s < program->stage_count + program->helper_count; s++) {
        const skel_stage *stage = s < program->stage_count
                                      ? &program->stages[s]
                                      : &program->helpers[s - program->stage_count];
        if (k < stage->whole_count) return (binding){stage->fn->whole[k], stage, k};
        k -= stage->whole_count;
    }
    return (binding){0};
}

bool skel_program_writes(const skel_program *program, const skel_data *data) {
    for (int k = 0; k < program->output_count; k++)
        if (program->outputs[k] == data) return true;
    return false;
}

bool skel_program_binds(const skel_program *program, const skel_data *data) {
    binding b;
    for (int k = 0; (b = binding_number(program, k)).data; k++)
        if ((b.data->naming ? skel_named_source(b.data) : b.data) == data) return true;
    return false;
}

static bool writes_in_any_way(const skel_program *program, const skel_data *data) {
    binding b;
    for (int k = 0; (b = binding_number(program, k)).data; k++)
        if (b.data == data && b.stage->whole[b.number]->role == SKEL_ARG_ROW_OUT) return true;
    return skel_program_writes(program, data);
}

bool skel_program_writes_a_whole(const skel_program *program) {
    binding b;
    for (int k = 0; (b = binding_number(program, k)).data; k++)
        if (skel_program_writes(program, b.data)) return true;
    return false;
}

bool skel_program_parts(const skel_program *program, skel_parts *parts) {
    skel_data *list[2 * SKEL_MAX_FIELDS + SKEL_MAX_SOURCES + SKEL_MAX_WHOLES];
    int count = 0;
    for (int k = 0; k < program->source_count; k++) list[count++] = program->sources[k];
    for (int k = 0; k < program->output_count; k++) list[count++] = program->outputs[k];
    for (int k = 0; k < program->companion_count; k++) list[count++] = program->companions[k];
    const skel_stage *stage = program->stage_count ? program->stages : NULL;
    if (stage && stage->is_single && !program->is_map)
        skel_fail("%s has a work or row_out argument, which only a map allows", stage->name);
    for (int k = 0; stage && stage->uses_rows && k < stage->whole_count; k++)
        if (!skel_is_replicated(stage, k)) list[count++] = stage->fn->whole[k];
    if (count == 0) __builtin_unreachable();
    bool takes_blocks = program->takes_blocks && !(stage && (stage->uses_rows || stage->uses_cols));
    binding b;
    for (int k = 0; (b = binding_number(program, k)).data; k++)
        for (int other = 0; other < count; other++)
            takes_blocks &= !b.data->naming && b.data != list[other];
    skel_data_align_in(list, count, takes_blocks);

    bool is_streamed = false;
    for (int k = 0; k < count; k++) is_streamed |= list[k]->is_streamed;
    if (!program->model->host.bytes)
        program->model->split = list[0]->split; /* it has only a shape */
    skel_data_parts(list[0], program->host_only || is_streamed, parts);
    if (skel_cell_count(program->model) == 0) parts->count = 0;
    return is_streamed && !program->host_only && !(stage && stage->uses_rows) && parts->count > 0;
}

void skel_program_replicate(const skel_program *program, const skel_parts *parts) {
    binding b;
    for (int k = 0; (b = binding_number(program, k)).data; k++) {
        if (!skel_is_replicated(b.stage, b.number)) continue;
        if (b.data->naming)
            skel_bring_named(b.data, program->model,
                             writes_in_any_way(program, skel_named_source(b.data)));
        else
            skel_data_replicate(b.data, writes_in_any_way(program, b.data));
        for (int p = 0; p < parts->count; p++) skel_data_whole(b.data, parts->at[p].device);
    }
}

void skel_begin_job(const skel_program *program, skel_part part, skel_map_job *job) {
    const skel_stage *stage = program->stage_count ? program->stages : NULL;
    const skel_shape shape = program->model->shape;
    job->stage = stage;
    job->widening = program->stage_count > 1 ? &program->stages[1] : NULL;
    /* Where an array's elements stand for rows, it runs as a matrix of one column. */
    job->grid_cols = stage && stage->uses_rows ? shape.cols : skel_grid_of(shape).cols.end;
    job->plane_rows = shape.dims == 3 ? shape.cols : 0;
    job->step = program->step;
    job->cells = skel_cells_of(program->model, part.rows);
    for (int k = 0; stage && k < stage->whole_count; k++)
        if (skel_is_replicated(stage, k))
            job->whole[k] = skel_data_whole(stage->fn->whole[k], part.device);
}

void skel_prepare_job(const skel_program *program, skel_part part, skel_map_job *job) {
    skel_begin_job(program, part, job);
    const skel_stage *stage = job->stage;
    for (int k = 0; k < skel_job_inputs(job); k++)
        job->in[k] = skel_data_cells(program->sources[k], part, SKEL_READ);
    for (int k = 0; stage && stage->uses_rows && k < stage->whole_count; k++) {
        if (skel_is_replicated(stage, k)) continue;
        skel_data *data = stage->fn->whole[k];
        const bool writes = stage->whole[k]->role == SKEL_ARG_ROW_OUT;
        job->whole[k] = (skel_whole){
            data->row_bytes ? skel_data_cells(data, part, writes ? SKEL_MODIFY : SKEL_READ) : NULL,
            1, data->shape.cols, part.rows.begin};
    }
    for (int k = 0; k < program->output_count; k++)
        job->out[k] = skel_data_cells(program->outputs[k], part, SKEL_OVERWRITE);
}
