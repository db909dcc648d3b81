/* skel_argmin and skel_argmax. A fold of pairs would not vectorise, so each rank finds the extreme
   of slices of its rows, and then searches only the first slice that has the best one. */
#include "skel/checks.h"
#include "skel/elementwise.h"
#include "skel/ready_made.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    skel_number value;
    int64_t index; /* -1 while there is no value */
} candidate;

/* Some of a device's cells, numbered from 0 as an array of their own. */
typedef struct {
    skel_device *device;
    const char *cells;
    int64_t first, count;
} slice;

static void fold_slice(slice s, const skel_stage *stage, const skel_op *op, void *result) {
    skel_memory memory;
    skel_tree tree = skel_tree_borrow(op, s.count, &memory);
    skel_fold_job(s.device,
                  &(skel_map_job){
                      .stage = stage, .grid_cols = s.count, .cells = {0, s.count}, .in = {s.cells}},
                  &tree);
    memcpy(result, tree.values, op->type.size);
    skel_memory_hand_back(&memory);
}

/* The operator keeps its left operand unless the right one is better or NaN. */
static bool improves(const skel_op *op, const candidate *best, const void *value) {
    if (best->index < 0) return true;
    if (isnan(skel_as_double(op->type.kind, &best->value))) return false;
    skel_number pair = best->value, joined;
    memcpy(pair.bytes + op->type.size, value, op->type.size);
    op->info->loop[SKEL_ISA_BASE](&joined, &pair, 1, 2);
    return memcmp(&joined, &pair, op->type.size) != 0;
}

static void offer(const skel_op *op, slice s, const void *value, candidate *best,
                  slice *best_slice) {
    if (!improves(op, best, value)) return;
    memcpy(&best->value, value, op->type.size);
    best->index = s.first;
    *best_slice = s;
}

/* Offers slices of a length that balances their number against the search in one. Returns the rest.
 */
static slice offer_slices(const skel_op *op, slice all, candidate *best, slice *best_slice) {
    const int64_t length = (int64_t)8 << skel_log2_up(all.count) / 2, count = all.count / length;
    if (count < 2) return all;
    const size_t size = op->type.size;
    skel_memory values = skel_memory_borrow(NULL, (size_t)count * size, 1);
    all.device->fold_along(all.device,
                           &(skel_map_job){.grid_cols = length,
                                           .cells = {0, count * length},
                                           .in = {all.cells},
                                           .out = {values.bytes}},
                           op, true);
    for (int64_t k = 0; k < count; k++) {
        offer(op, (slice){all.device, all.cells, all.first, length},
              values.bytes + (size_t)k * size, best, best_slice);
        all = (slice){all.device, all.cells + (size_t)length * size, all.first + length,
                      all.count - length};
    }
    skel_memory_hand_back(&values);
    return all;
}

static candidate search_rank(skel_program *program, const skel_op *op) {
    skel_data *input = program->model;
    skel_parts parts;
    skel_program_parts(program, &parts);
    candidate best = {.index = -1};
    slice best_slice = {0};
    for (const skel_part *part = parts.at; part < parts.at + parts.count; part++) {
        const skel_range cells = skel_cells_of(input, part->rows);
        slice rest = {part->device, skel_data_cells(input, *part, SKEL_READ), cells.begin,
                      skel_length(cells)};
        /* A GPU would wait longer for the slices' values than it takes to read twice. */
        if (!skel_is_gpu(rest.device)) rest = offer_slices(op, rest, &best, &best_slice);
        if (rest.count == 0) continue;
        skel_number value;
        fold_slice(rest, NULL, op, &value);
        offer(op, rest, &value, &best, &best_slice);
    }
    if (!best_slice.device) return best;

    const skel_op lowest = skel_operator_for(skel_min, &SKEL_TYPE(int64_t));
    const skel_fn matches = skel_index_if_equal(input->type.kind, &best.value);
    skel_program_set_function(program, &matches, &lowest.type);
    int64_t within_slice;
    fold_slice(best_slice, program->stages, &lowest, &within_slice);
    best.index += within_slice;
    return best;
}

int64_t skel_find_extreme_at(const skel_site *site, skel_op op, skel_data *input) {
    skel_enter(site);
    skel_program program;
    skel_program_begin(&program);
    skel_program_add_inputs(&program, (skel_data * [SKEL_MAX_FIELDS + 1]){input});
    op = skel_operator_for(op, &input->type);
    const candidate mine = search_rank(&program, &op);

    const skel_team *team = input->team;
    candidate *all = skel_allocate((size_t)team->ranks, sizeof *all), best = {.index = -1};
    team->transport->all_gather(team->comm, &mine, all, sizeof mine);
    for (int rank = 0; rank < team->ranks; rank++)
        if (all[rank].index >= 0 && improves(&op, &best, &all[rank].value)) best = all[rank];
    free(all);
    return best.index;
}
