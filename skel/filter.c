/* Filter: the devices mark what is kept, and then pack it. Nothing leaves its rank. */
#include "skel/filter.h"

#include "dist/loan.h"
#include "skel/checks.h"
#include <skel/irregular.h>

typedef struct {
    skel_parts parts;
    skel_memory marks[SKEL_MAX_PARTS];
    int64_t kept[SKEL_MAX_PARTS];
    skel_split split; /* of what is kept */
} marking;

static void set_predicate(skel_program *program, const skel_selection *selection,
                          const skel_fn *keep, skel_data *const inputs[SKEL_MAX_FIELDS + 1]) {
    skel_program_begin(program);
    skel_program_add_inputs(program, inputs);
    program->source_count =
        (int)skel_clamp(skel_count_inputs(keep, SKEL_MAX_FIELDS), 1, program->source_count);
    skel_program_set_function(program, keep, &skel_kinds[SKEL_BOOL].type);
    skel_program_check_pointwise(program);
    for (int k = 0; k < selection->count; k++)
        if (selection->sources[k])
            program->companions[program->companion_count++] = selection->sources[k];
}

static void pack(const marking *m, const skel_data *model, skel_data *to, skel_data *from,
                 int64_t index_shift) {
    int64_t first = to->local.begin;
    for (int p = 0; p < m->parts.count; first += m->kept[p++]) {
        const skel_part part = m->parts.at[p];
        if (m->kept[p] == 0) continue;
        const skel_range cells = skel_cells_of(model, part.rows);
        skel_loan loan = skel_data_lend(to, (skel_part){part.device, {first, first + m->kept[p]}},
                                        SKEL_OVERWRITE);
        part.device->compact(part.device, &m->marks[p], skel_shifted(cells, index_shift),
                             loan.cells, from ? skel_data_cells(from, part, SKEL_READ) : NULL,
                             to->type.size);
        skel_loan_return(&loan);
    }
}

static bool is_read_later(const skel_selection *selection, int k) {
    for (int later = k + 1; later < selection->count; later++)
        if (selection->sources[later] == selection->outputs[k]) return true;
    return false;
}

int64_t skel_run_filter(const skel_selection *selection, const skel_fn *keep,
                        skel_data *const inputs[SKEL_MAX_FIELDS + 1]) {
    skel_program program;
    set_predicate(&program, selection, keep, inputs);
    marking m;
    skel_program_parts(&program, &m.parts);
    skel_program_replicate(&program, &m.parts);
    int64_t kept = 0;
    for (int p = 0; p < m.parts.count; p++) {
        skel_map_job job;
        skel_prepare_job(&program, m.parts.at[p], &job);
        kept += m.kept[p] = m.parts.at[p].device->mark(m.parts.at[p].device, &job, &m.marks[p]);
    }
    const skel_data model = *program.model; /* which may be among the outputs */
    m.split = skel_split_by_shares(model.team, kept);

    skel_data temps[SKEL_MAX_FIELDS];
    bool waits[SKEL_MAX_FIELDS];
    for (int k = 0; k < selection->count; k++) {
        skel_data *out = selection->outputs[k];
        waits[k] = is_read_later(selection, k);
        if (!waits[k] && out != selection->sources[k]) skel_data_clear(out);
        temps[k] = skel_temp_array(model.team, out->type, &m.split);
        pack(&m, &model, &temps[k], selection->sources[k], selection->index_shift);
        if (!waits[k]) skel_data_replace(out, &temps[k]);
    }
    for (int k = 0; k < selection->count; k++)
        if (waits[k]) skel_data_replace(selection->outputs[k], &temps[k]);
    for (int p = 0; p < m.parts.count; p++) skel_memory_hand_back(&m.marks[p]);
    skel_split_free(&m.split);
    return selection->outputs[0]->shape.rows;
}

int64_t skel_filter_at(const skel_site *site, bool gives_indices, skel_outputs outputs,
                       const skel_mapping *call) {
    skel_enter(site);
    skel_data *const *inputs = SKEL_INPUT_LIST(call);
    skel_check_container(inputs[0], "the input", SKEL_READ);
    skel_selection selection = {0};
    selection.count = skel_list_resized(outputs, inputs[0]->team, selection.outputs);
    if (gives_indices && selection.count > 1)
        skel_fail("the indices go to one output, not %d", selection.count);
    if (gives_indices)
        skel_check_type(selection.outputs[0], "the output", &skel_kinds[SKEL_INT64].type,
                        "an index");
    for (int k = 0; k < selection.count && !gives_indices; k++) {
        if (!inputs[k])
            skel_fail("there are %d outputs, but input %d is missing", selection.count, k + 1);
        skel_check_container(inputs[k], "an input", SKEL_READ);
        skel_check_type(selection.outputs[k], "an output", &inputs[k]->type, "its input");
        selection.sources[k] = inputs[k];
    }
    const int used =
        (int)skel_greater(selection.count, skel_count_inputs(&call->fn, SKEL_MAX_FIELDS));
    if (used < SKEL_MAX_FIELDS && inputs[used])
        skel_fail("input %d has no output, and the function does not take it", used + 1);
    return skel_run_filter(&selection, &call->fn, inputs);
}
