/* The segmented fold. A segment belongs to the rank that has its last value. Devices fold the short
   ones that lie within their parts. The others are folded like arrays of their own, and ranks send
   the subtrees of a segment that goes on beyond them to its owner. */
#include "skel/segments.h"

#include "dist/loan.h"
#include "dist/move.h"
#include "skel/checks.h"
#include <skel/irregular.h>
#include <stdlib.h>
#include <string.h>

/* From here on, a segment is worth a whole device, unless there are plenty like it. */
enum { LONG_SEGMENT = 1 << 15, PLENTY = 256 };

typedef struct {
    const skel_op *op;
    skel_data *values, *ends, *results; /* the last two are split by the segments' owners */
    skel_parts parts;                   /* of the values */
    const int64_t *my_ends;             /* in host memory */
    int64_t *starts;                    /* of each rank's first segment, and then the length */
    int64_t longest;                    /* that a device folds with others */
} segmenting;

static skel_range cells_of(const segmenting *s, int64_t segment) {
    const int64_t k = segment - s->ends->local.begin;
    return (skel_range){k ? s->my_ends[k - 1] : s->starts[s->ends->team->rank], s->my_ends[k]};
}

/* Adds this rank's values within the segment to its tree. */
static void add_own_values(const segmenting *s, skel_range segment, skel_tree *tree) {
    for (const skel_part *part = s->parts.at; part < s->parts.at + s->parts.count; part++) {
        const skel_range cells = skel_overlap(part->rows, segment);
        if (skel_length(cells) == 0) continue;
        skel_loan loan = skel_data_lend(s->values, (skel_part){part->device, cells}, SKEL_READ);
        skel_fold_job(part->device,
                      &(skel_map_job){.grid_cols = skel_length(segment),
                                      .cells = skel_shifted(cells, -segment.begin),
                                      .in = {loan.cells}},
                      tree);
        skel_loan_return(&loan);
    }
}

/* For a segment of this rank, which may begin on earlier ones. */
static void fold_alone(const segmenting *s, int64_t segment) {
    const skel_team *team = s->values->team;
    const skel_range cells = cells_of(s, segment);
    skel_memory memory, inbox;
    skel_tree tree = skel_tree_borrow(s->op, skel_length(cells), &memory);
    const skel_tree theirs = skel_tree_borrow(s->op, skel_length(cells), &inbox);
    for (int rank = skel_owner_of_row(s->values, cells.begin); rank < team->rank; rank++) {
        if (skel_length(skel_rows_of_rank(s->values, rank)) == 0) continue;
        skel_team_exchange(team, &(skel_message){rank, false, inbox.bytes, inbox.size}, 1);
        skel_tree_append(&tree, &theirs);
    }
    add_own_values(s, cells, &tree);
    skel_data_write_element(s->results, segment, 0, tree.values);
    skel_memory_hand_back(&memory);
    skel_memory_hand_back(&inbox);
}

/* Starts to send the subtrees of this rank's last values, if their segment is another rank's. */
static skel_traffic *send_tail(const segmenting *s, const int64_t *first_ends,
                               skel_memory *outbox) {
    const skel_team *team = s->values->team;
    const skel_range mine = s->values->local;
    if (skel_length(mine) == 0 || s->starts[team->rank + 1] >= mine.end) return NULL;
    int owner = team->rank + 1;
    while (skel_length(skel_rows_of_rank(s->ends, owner)) == 0) owner++;
    const skel_range segment = {s->starts[owner], first_ends[owner]};
    skel_tree tree = skel_tree_borrow(s->op, skel_length(segment), outbox);
    add_own_values(s, segment, &tree);
    return team->transport->post(team->comm,
                                 &(skel_message){owner, true, outbox->bytes, outbox->size}, 1);
}

/* Folds the segments from number `first` on that end within the part, and returns the next. */
static int64_t fold_part(const segmenting *s, skel_part part, int64_t first) {
    const skel_range mine = s->ends->local;
    const int64_t next =
        mine.begin + skel_count_up_to(s->my_ends, skel_length(mine), part.rows.end);
    if (first < next && cells_of(s, first).begin < part.rows.begin) fold_alone(s, first++);
    if (first == next) return next;
    const skel_part segments = {part.device, {first, next}};
    skel_loan ends = skel_data_lend(s->ends, segments, SKEL_READ),
              results = skel_data_lend(s->results, segments, SKEL_OVERWRITE);
    const skel_ragged rows = {segments.rows, cells_of(s, first).begin, (const int64_t *)ends.cells};
    const char *values = skel_data_cells(s->values, part, SKEL_READ) +
                         (rows.first_cell - part.rows.begin) * s->values->row_bytes;
    part.device->fold_ragged(part.device, s->op, values, rows, s->longest, results.cells);
    skel_loan_return(&ends);
    skel_loan_return(&results);

    /* Every long segment has a value at some multiple of the length that makes it so. */
    for (int64_t cell = rows.first_cell; cell < cells_of(s, next - 1).end; cell += s->longest) {
        const int64_t segment = mine.begin + skel_count_up_to(s->my_ends, skel_length(mine), cell);
        const skel_range cells = cells_of(s, segment);
        if (skel_length(cells) <= s->longest) continue;
        fold_alone(s, segment);
        cell = cells.end - s->longest;
    }
    return next;
}

static void fold_own_segments(segmenting *s) {
    const skel_team *team = s->values->team;
    const int64_t count = skel_length(s->ends->local);
    s->my_ends = (const int64_t *)skel_data_host_rows(s->ends, s->ends->local, SKEL_READ);
    int64_t *first_ends = skel_allocate(3 * (size_t)team->ranks + 1, sizeof *first_ends);
    int64_t *last_ends = first_ends + team->ranks;
    s->starts = last_ends + team->ranks;
    first_ends[team->rank] = count ? s->my_ends[0] : 0;
    last_ends[team->rank] = count ? s->my_ends[count - 1] : 0;
    team->transport->add_up(team->comm, first_ends, 2 * (size_t)team->ranks);
    for (int rank = 0; rank < team->ranks; rank++)
        s->starts[rank + 1] = skel_greater(s->starts[rank], last_ends[rank]);

    skel_memory outbox = {0};
    skel_traffic *traffic = send_tail(s, first_ends, &outbox);
    for (int64_t p = 0, segment = s->ends->local.begin; p < s->parts.count; p++)
        segment = fold_part(s, s->parts.at[p], segment);
    if (traffic) team->transport->complete(traffic);
    skel_memory_hand_back(&outbox);
    free(first_ends);
}

/* Empty segments go with the value before them, or with the very first. */
static skel_split split_by_owners(skel_data *ends, const skel_data *values) {
    skel_team *team = ends->team;
    const int64_t *mine = (const int64_t *)skel_data_host_rows(ends, ends->local, SKEL_READ);
    int64_t *bounds = skel_allocate((size_t)team->ranks + 1, sizeof *bounds);
    for (int rank = 1; rank <= team->ranks; rank++)
        if (values->split.bounds[rank] > 0)
            bounds[rank] =
                skel_count_up_to(mine, skel_length(ends->local), values->split.bounds[rank]);
    team->transport->add_up(team->comm, bounds, (size_t)team->ranks + 1);
    const skel_split split = skel_split_at(team, 1, bounds, 1);
    free(bounds);
    return split;
}

static void fold_values(skel_data *out, skel_data *ends, skel_data *values, const skel_op *op) {
    segmenting s = {.op = op,
                    .values = values,
                    .ends = ends,
                    .results = out,
                    .longest = skel_settings.grain
                                   ? skel_greater(LONG_SEGMENT, skel_length(values->local) / PLENTY)
                                   : 1000};
    skel_data_parts(values, !op->info, &s.parts);
    if (out->team->ranks == 1 && out != ends && out != values) {
        fold_own_segments(&s);
        return;
    }
    skel_split split = split_by_owners(ends, values);
    skel_data own_ends = skel_temp_array(out->team, ends->type, &split),
              results = skel_temp_array(out->team, out->type, &split);
    s.ends = &own_ends;
    s.results = &results;
    skel_data_move(&own_ends, ends, 0);
    fold_own_segments(&s);
    skel_data_move(out, &results, 0);
    skel_temp_discard(&own_ends);
    skel_temp_discard(&results);
    skel_split_free(&split);
}

void skel_run_segments(skel_data *out, skel_data *ends, const skel_fold_program *fold) {
    if (fold->program.model->shape.rows == 0) {
        skel_fill_with(out, fold->op.identity);
    } else if (fold->program.stage_count == 0) {
        fold_values(out, ends, fold->program.model, &fold->op);
    } else {
        skel_data values = skel_store_leaves(fold);
        fold_values(out, ends, &values, &fold->op);
        skel_temp_discard(&values);
    }
}

static void check_ends(skel_data *ends, int64_t length) {
    const skel_team *team = ends->team;
    const int64_t *mine = (const int64_t *)skel_data_host_rows(ends, ends->local, SKEL_READ);
    const int64_t count = skel_length(ends->local), my_last = count ? mine[count - 1] : 0;
    int64_t *lasts = skel_allocate((size_t)team->ranks, sizeof *lasts), previous = 0, last = 0;
    team->transport->all_gather(team->comm, &my_last, lasts, sizeof my_last);
    for (int rank = 0; rank < team->ranks; rank++) {
        if (rank == team->rank) previous = last;
        if (skel_length(skel_rows_of_rank(ends, rank)) > 0) last = lasts[rank];
    }
    free(lasts);
    int64_t k = 0;
    for (; k < count && mine[k] >= previous; k++) previous = mine[k];
    if (!skel_agree(ends->team,
                    k == count ||
                        skel_refuse("the ends must not fall, but end %ld is %ld, after %ld",
                                    ends->local.begin + k, mine[k], previous)))
        skel_fail("%s", skel_last_error());
    if (last != length)
        skel_fail("the segments end at %ld, but the input has %ld elements", last, length);
}

void skel_fold_segments_at(const skel_site *site, skel_data *out, skel_op op, skel_data *ends,
                           const skel_mapping *call) {
    skel_enter(site);
    skel_check_container(out, "the output", SKEL_OVERWRITE);
    skel_check_container(ends, "the array of ends", SKEL_READ);
    skel_check_array(ends, "the ends");
    skel_check_alike(out, "the output", ends, "the array of ends");
    skel_check_type(ends, "the array of ends", &skel_kinds[SKEL_INT64].type, "an end");
    skel_fold_program fold;
    skel_fold_program_set(&fold, SKEL_INPUT_LIST(call), &call->fn, op, &out->type);
    skel_check_array(fold.program.model, "the input");
    skel_check_same_team(out, fold.program.model);
    check_ends(ends, fold.program.model->shape.rows);
    skel_run_segments(out, ends, &fold);
}
