/* skel_argmin and skel_argmax. A fold of pairs would not vectorise, so each rank finds the extreme
   of slices of its rows, and then searches only the first slice that has the best one. */
#include "skel/checks.h"
#include "skel/elementwise.h"
#include "skel/ready_made.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A GPU's part is one slice: it would wait longer for more folds than it takes to read twice. */
enum { MOST_SLICES = 64, LEAST_SLICE_BYTES = 1 << 20 };

typedef struct {
    skel_number value;
    int64_t index; /* -1 while there is no value */
} candidate;

/* The cells are folded as an array of their own, and numbered from 0. */
static void fold_slice(const skel_program *program, const skel_op *op, skel_part slice,
                       void *result) {
    skel_map_job job;
    skel_prepare_job(program, slice, &job);
    job.cells = (skel_range){0, skel_length(job.cells)};
    skel_memory memory;
    skel_tree tree = skel_tree_borrow(op, job.cells.end, &memory);
    skel_fold_job(slice.device, &job, &tree);
    memcpy(result, tree.values, op->type.size);
    skel_memory_hand_back(&memory);
}

/* The operator keeps its left operand unless the right one is better or NaN. */
static bool improves(const skel_op *op, const candidate *best, const skel_number *value) {
    if (best->index < 0) return true;
    if (isnan(skel_as_double(op->type.kind, &best->value))) return false;
    skel_number pair = best->value, joined;
    memcpy(pair.bytes + op->type.size, value, op->type.size);
    op->info->loop[SKEL_ISA_BASE](&joined, &pair, 1, 2);
    return memcmp(&joined, &pair, op->type.size) != 0;
}

static candidate search_rank(skel_program *program, const skel_op *op) {
    const skel_data *input = program->model;
    skel_parts parts;
    skel_program_parts(program, &parts);
    candidate best = {.index = -1};
    skel_part best_slice = {0};
    for (const skel_part *part = parts.at; part < parts.at + parts.count; part++) {
        const int64_t rows = skel_length(part->rows),
                      most = skel_is_gpu(part->device) ? 1 : skel_lesser(rows, MOST_SLICES);
        const int64_t count = skel_clamp(rows * input->row_bytes / LEAST_SLICE_BYTES, 1, most);
        for (int64_t k = 0; k < count; k++) {
            const skel_part slice = {part->device, skel_slice(part->rows, k, count, 1)};
            skel_number value = {{0}};
            fold_slice(program, op, slice, &value);
            if (!improves(op, &best, &value)) continue;
            best = (candidate){value, slice.rows.begin * input->row_cells};
            best_slice = slice;
        }
    }
    if (!best_slice.device) return best;

    const skel_op lowest = skel_operator_for(skel_min, &SKEL_TYPE(int64_t));
    const skel_fn matches = skel_index_if_equal(input->type.kind, &best.value);
    skel_program_set_function(program, &matches, &lowest.type);
    int64_t within_slice;
    fold_slice(program, &lowest, best_slice, &within_slice);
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
