/* Expand: a scan of the counts says where each element's outputs end, and a map computes them. */
#include "dist/loan.h"
#include "dist/move.h"
#include "skel/checks.h"
#include "skel/ready_made.h"
#include "skel/scan.h"
#include <skel/irregular.h>
#include <stdlib.h>

typedef struct {
    skel_program program; /* over the elements */
    int output_count;
    skel_data *outputs[SKEL_MAX_FIELDS];
    skel_data ends;
    int64_t total;
} expansion;

/* Containers with a row for each element: the ends, and then those bound to the function. */
typedef struct {
    skel_data *data[1 + SKEL_MAX_WHOLES];
    skel_data
        excerpts[1 + SKEL_MAX_WHOLES]; /* in their place, if other ranks have some of the rows */
    skel_range rows;
} elements;

static void check_counts(skel_data *counts) {
    skel_check_array(counts, "the counts");
    if (!skel_is_integer(counts->type.kind))
        skel_fail("the counts must be integers, not %s", skel_say_type(&counts->type).text);
    const int64_t bad = skel_first_outside(counts, 0x1p59);
    if (bad >= 0)
        skel_fail("count %ld is %.0f, but must be 0 or more, and below 2^59", bad,
                  skel_number_at(counts, bad));
    const skel_fn as_double = skel_conversion(counts->type.kind, SKEL_DOUBLE);
    double total;
    skel_fold_as(&total, SKEL_DOUBLE, skel_sum, &(skel_mapping){.fn = as_double, .input0 = counts});
    if (total >= 0x1p62)
        skel_fail("the counts add up to %.3g, which is above the limit of 2^62", total);
}

static void check_function(expansion *e, skel_data *counts, const skel_fn *fn) {
    skel_program *program = &e->program;
    skel_program_begin(program);
    program->is_ragged = true;
    skel_program_add_inputs(program, (skel_data * [SKEL_MAX_FIELDS + 1]){counts});
    if (fn->form == SKEL_FN_CHAIN) skel_fail("the function cannot be a chain");
    skel_stage *stage = program->stages;
    skel_stage_describe(program, stage, fn);
    program->stage_count = 1;
    if (stage->input_count > 0 || stage->has_flat_index || stage->is_single)
        skel_fail("%s has %s argument, which an expansion cannot give; use index(i, j) and of_row",
                  stage->name,
                  stage->input_count ? "an in or around"
                  : stage->is_single ? "a row_out or work"
                                     : "an index(i) or random");
    for (int k = 0; fn->form == SKEL_FN_POINTER && k < e->output_count; k++)
        stage->output[stage->output_count++] = &e->outputs[k]->type;
    skel_check_results(stage, e->outputs, e->output_count);
}

static bool is_read(const expansion *e, const skel_data *data) {
    return data == e->program.model || skel_program_binds(&e->program, data);
}

/* Local. Where the outputs of this rank's element `row` end. */
static int64_t end_of(skel_data *ends, int64_t row) {
    int64_t end;
    skel_data_read_element(ends, row, 0, &end);
    return end;
}

/* Local. How many of this rank's elements have all their outputs before `output`. */
static int64_t count_finished(skel_data *ends, int64_t output) {
    skel_range rest = ends->local;
    if (skel_length(rest) > 0 && end_of(ends, rest.end - 1) <= output) return skel_length(rest);
    if (skel_length(rest) == 0 || end_of(ends, rest.begin) > output) return 0;
    while (rest.begin < rest.end) {
        const int64_t middle = (rest.begin + rest.end) / 2;
        if (end_of(ends, middle) <= output)
            rest.begin = middle + 1;
        else
            rest.end = middle;
    }
    return rest.begin - ends->local.begin;
}

/* Gives each rank the elements of its outputs, which are numbered from `first`. The element before
   them comes too, as its end is where they begin. */
static void fetch_elements(elements *mine, const skel_split *split, int64_t first) {
    skel_data *ends = mine->data[0];
    const skel_team *team = ends->team;
    skel_range *wanted = skel_allocate((size_t)team->ranks, sizeof *wanted);
    for (int rank = 0; rank < team->ranks; rank++) {
        const skel_range outputs = skel_shifted(skel_split_rows(split, rank), first);
        if (skel_length(outputs) > 0)
            wanted[rank] = (skel_range){count_finished(ends, outputs.begin),
                                        count_finished(ends, outputs.end - 1)};
    }
    team->transport->add_up(team->comm, &wanted->begin, 2 * (size_t)team->ranks);
    for (int rank = 0; rank < team->ranks; rank++)
        if (skel_length(skel_split_rows(split, rank)) > 0)
            wanted[rank] =
                (skel_range){skel_greater(wanted[rank].begin - 1, 0), wanted[rank].end + 1};
    mine->rows = wanted[team->rank];
    const bool is_here = skel_length(mine->rows) == 0 || skel_covers(ends->local, mine->rows);
    for (int k = 0; k <= SKEL_MAX_WHOLES; k++) {
        skel_data *from = mine->data[k];
        if (from && !is_here) {
            mine->excerpts[k] = skel_temp_excerpt(from, mine->rows);
            mine->data[k] = &mine->excerpts[k];
        }
        if (from) skel_data_fetch(is_here ? NULL : mine->data[k], from, wanted, 0);
    }
    free(wanted);
}

/* `start` is where the outputs of this rank's first element begin, if they are needed. */
static void compute_part(const expansion *e, const elements *mine, int64_t start, skel_part part,
                         skel_data *temps, int64_t first) {
    skel_data *ends = mine->data[0];
    skel_map_job job;
    skel_begin_job(&e->program, part, &job);
    job.cells = skel_shifted(part.rows, first);
    skel_ragged ragged = {
        .rows = {ends->local.begin + count_finished(ends, job.cells.begin),
                 ends->local.begin + count_finished(ends, job.cells.end - 1) + 1}};
    ragged.first_cell =
        ragged.rows.begin > ends->local.begin ? end_of(ends, ragged.rows.begin - 1) : start;
    skel_loan loans[1 + SKEL_MAX_WHOLES] = {0};
    for (int k = 0; k <= SKEL_MAX_WHOLES; k++) {
        if (!mine->data[k]) continue;
        loans[k] = skel_data_lend(mine->data[k], (skel_part){part.device, ragged.rows}, SKEL_READ);
        if (k > 0)
            job.whole[k - 1] =
                (skel_whole){loans[k].cells, 1, mine->data[k]->shape.cols, ragged.rows.begin};
    }
    ragged.ends = (const int64_t *)loans->cells;
    for (int k = 0; k < e->output_count; k++)
        job.out[k] = skel_data_cells(&temps[k], part, SKEL_OVERWRITE);
    part.device->expand(part.device, &job, ragged);
    for (int k = 0; k <= SKEL_MAX_WHOLES; k++) skel_loan_return(&loans[k]);
}

/* Resizes the outputs to `split`, and computes them. Unless `fetches`, each rank has its elements.
 */
static void compute(expansion *e, const skel_split *split, int64_t first, bool fetches) {
    skel_team *team = e->ends.team;
    const skel_stage *stage = e->program.stages;
    elements mine = {.data = {&e->ends}};
    for (int k = 0; k < stage->whole_count; k++)
        if (!skel_is_replicated(stage, k)) mine.data[1 + k] = stage->fn->whole[k];
    if (fetches) fetch_elements(&mine, split, first);

    skel_data temps[SKEL_MAX_FIELDS];
    bool host_only = e->program.host_only;
    for (int k = 0; k < e->output_count; k++) {
        if (!is_read(e, e->outputs[k])) skel_data_clear(e->outputs[k]);
        temps[k] = skel_temp_array(team, e->outputs[k]->type, split);
        host_only |= temps[k].is_streamed;
    }
    skel_parts parts;
    skel_data_parts(temps, host_only, &parts);
    skel_program_replicate(&e->program, &parts);
    for (int p = parts.count - 1; p >= 0; p--)
        compute_part(e, &mine, fetches ? 0 : split->bounds[team->rank], parts.at[p], temps, first);
    for (int k = 0; k < e->output_count; k++) skel_data_replace(e->outputs[k], &temps[k]);
    for (int k = 0; k <= SKEL_MAX_WHOLES; k++)
        if (mine.excerpts[k].alive) skel_temp_discard(&mine.excerpts[k]);
}

/* Brings the ends to the split of the other containers, which a batch's work may have changed. */
static void align(expansion *e) {
    e->program.companions[0] = &e->ends;
    e->program.companion_count = 1;
    skel_parts parts;
    skel_program_parts(&e->program, &parts);
}

static void compute_all(expansion *e) {
    skel_team *team = e->ends.team;
    const int64_t my_end = skel_length(e->ends.local) ? end_of(&e->ends, e->ends.local.end - 1) : 0;
    int64_t *bounds = skel_allocate((size_t)team->ranks + 1, sizeof *bounds);
    team->transport->all_gather(team->comm, &my_end, bounds + 1, sizeof my_end);
    for (int rank = 0; rank < team->ranks; rank++)
        bounds[rank + 1] = skel_greater(bounds[rank], bounds[rank + 1]);
    skel_split split = skel_split_at(team, 1, bounds, 1);
    free(bounds);
    compute(e, &split, 0, false);
    skel_split_free(&split);
}

static void compute_in_batches(expansion *e, const skel_expansion *call) {
    const skel_site site = skel_active.site;
    skel_team *team = e->ends.team;
    const int64_t budget = call->budget ? call->budget : skel_budget(team->devices->host);
    const int64_t most = skel_greater(budget / (int64_t)skel_result_bytes(e->program.stages), 1);
    for (int k = 0; k < e->output_count; k++) skel_data_clear(e->outputs[k]);
    for (int64_t first = 0; first < e->total; first += most) {
        for (int k = 0; k < e->output_count; k++)
            skel_check_container(e->outputs[k], "an output", SKEL_OVERWRITE);
        check_function(e, e->program.model, &call->fn);
        align(e);
        skel_split split =
            skel_even_split(team, skel_array_shape(skel_lesser(most, e->total - first)));
        compute(e, &split, first, true);
        skel_split_free(&split);
        call->each_batch(first, call->context);
        skel_enter(&site);
    }
}

int64_t skel_expand_at(const skel_site *site, skel_outputs outputs, skel_data *counts,
                       const skel_expansion *call) {
    skel_enter(site);
    skel_check_container(counts, "the counts", SKEL_READ);
    expansion e;
    e.output_count = skel_list_resized(outputs, counts->team, e.outputs);
    check_counts(counts);
    check_function(&e, counts, &call->fn);
    if (call->budget < 0) skel_fail(".budget is %ld, but must not be negative", call->budget);
    if (call->budget && !call->each_batch)
        skel_fail(".budget needs .each_batch, to take the batches");
    for (int k = 0; call->each_batch && k < e.output_count; k++)
        if (is_read(&e, e.outputs[k])) skel_fail("with batches, an output cannot also be read");
    skel_parts parts;
    skel_program_parts(&e.program, &parts);

    e.ends = skel_temp_like(counts, skel_kinds[SKEL_INT64].type);
    skel_run_scan(
        &e.ends, skel_sum,
        &(skel_mapping){.fn = skel_conversion(counts->type.kind, SKEL_INT64), .input0 = counts},
        true);
    e.total = 0;
    if (counts->shape.rows > 0) skel_data_get(&e.ends, counts->shape.rows - 1, &e.total);
    if (call->each_batch)
        compute_in_batches(&e, call);
    else
        compute_all(&e);
    skel_temp_discard(&e.ends);
    return e.total;
}
