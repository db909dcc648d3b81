/* The fold by bins. In general it is a stable sort by bin and then a segmented fold. With few bins
   on the CPU, the values stay on their ranks, which exchange subtrees as in any fold. */
#include "dist/loan.h"
#include "dist/move.h"
#include "omp/partition.h"
#include "skel/checks.h"
#include "skel/ready_made.h"
#include "skel/scan.h"
#include "skel/segments.h"
#include "skel/sort.h"
#include <skel/irregular.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_BINS = 256 };

static skel_data copy_of(skel_data *data) {
    skel_data copy = skel_temp_like(data, data->type);
    skel_data_move(&copy, data, 0);
    return copy;
}

/* It sorts `values`. */
static void fold_sorted(skel_data *out, skel_op op, skel_data *bins, skel_data *values) {
    const skel_site site = skel_active.site;
    skel_data ends = skel_temp_like(out, skel_kinds[SKEL_INT64].type), keys = copy_of(bins);
    skel_histogram_at(&site, &ends, &(skel_mapping){.input0 = bins});
    skel_run_scan(&ends, skel_sum, &(skel_mapping){.input0 = &ends}, true);
    skel_run_sort((skel_data *[]){&keys, values}, 2, skel_order_of(&keys.type, false, "the bins"));
    skel_temp_discard(&keys);
    skel_fold_program fold;
    skel_fold_program_set(&fold, (skel_data * [SKEL_MAX_FIELDS + 1]){values}, &(skel_fn){0}, op,
                          &out->type);
    skel_run_segments(out, &ends, &fold);
    skel_temp_discard(&ends);
}

/* This rank's values by bin: `places` gets where each bin's begin, and `sizes` how many they are.
 */
static skel_memory pile_up(skel_data *bins, skel_data *values, int count, char **places,
                           int64_t *sizes) {
    const size_t size = values->type.size;
    skel_memory memory = skel_memory_borrow(NULL, (size_t)skel_length(bins->local) * size + 1, 1);
    skel_partition piles =
        skel_partition_begin((const int32_t *)skel_data_host_rows(bins, bins->local, SKEL_READ),
                             skel_length(bins->local), count);
    for (int bin = 0; bin < count; bin++) {
        sizes[bin] = skel_pile_size(&piles, bin);
        places[bin] = bin ? places[bin - 1] + (size_t)sizes[bin - 1] * size : memory.bytes;
    }
    skel_partition_move(&piles, places, skel_data_host_rows(values, values->local, SKEL_READ),
                        size);
    skel_partition_end(&piles);
    return memory;
}

static void fold_in_place(skel_data *out, const skel_op *op, skel_data *bins, skel_data *values) {
    const skel_team *team = out->team;
    const int count = (int)out->shape.rows;
    char *places[FEW_BINS];
    int64_t sizes[FEW_BINS],
        *all_sizes = skel_allocate((size_t)team->ranks * (size_t)count, sizeof *sizes);
    skel_memory piles = pile_up(bins, values, count, places, sizes);
    team->transport->all_gather(team->comm, sizes, all_sizes, count * (int)sizeof *sizes);

    const skel_tree kind = skel_tree_for(op, skel_grid_of(bins->shape));
    const size_t bytes = (size_t)count * skel_tree_bytes(&kind);
    skel_memory trees = skel_memory_borrow(NULL, 2 * bytes + (size_t)count * op->type.size, 1);
    for (int bin = 0; bin < count; bin++) {
        skel_tree tree = skel_tree_number(kind, trees.bytes, bin);
        skel_range mine = {0};
        tree.cols = *tree.count = 0;
        for (int rank = 0; rank < team->ranks; tree.cols += all_sizes[rank++ * count + bin])
            if (rank == team->rank) mine = (skel_range){tree.cols, tree.cols + sizes[bin]};
        memcpy(tree.values, op->identity, op->type.size); /* which stays, if the bin is empty */
        if (sizes[bin] > 0)
            skel_fold_job(
                team->devices->host,
                &(skel_map_job){.grid_cols = tree.cols, .cells = mine, .in = {places[bin]}}, &tree);
    }
    const skel_tree first = skel_tree_number(kind, trees.bytes, 0);
    char *results = trees.bytes + 2 * bytes;
    skel_tree_finish(&first, count, team, trees.bytes + bytes, results);
    skel_data_copy_in(out, (skel_part){team->devices->host, out->local},
                      results + out->local.begin * out->row_bytes);
    skel_memory_hand_back(&trees);
    skel_memory_hand_back(&piles);
    free(all_sizes);
}

static void check_bins(skel_data *bins, const skel_data *out) {
    skel_check_same_team(out, bins);
    const int64_t bad = skel_first_outside(bins, (double)out->shape.rows);
    if (bad >= 0)
        skel_fail("the bin at position %ld is %.0f, which is outside the output's %ld elements",
                  bad, skel_number_at(bins, bad), out->shape.rows);
}

void skel_fold_bins_at(const skel_site *site, skel_data *out, skel_op op, skel_data *bins,
                       const skel_mapping *call) {
    skel_enter(site);
    skel_check_container(out, "the output", SKEL_OVERWRITE);
    skel_check_array(out, "the output");
    skel_check_container(bins, "the array of bins", SKEL_READ);
    skel_check_array(bins, "the bins");
    skel_check_index_type(&bins->type, "the bins");
    skel_fold_program fold;
    skel_fold_program_set(&fold, SKEL_INPUT_LIST(call), &call->fn, op, &out->type);
    skel_data *input = fold.program.model;
    skel_check_alike(bins, "the array of bins", input, "the input");
    check_bins(bins, out);

    const bool stays =
        out->shape.rows <= FEW_BINS && bins->type.kind == SKEL_INT32 && bins->shape.rows > 0 &&
        skel_team_reduce(out->team, out->team->devices->gpu_count, SKEL_REDUCE_MAX) == 0;
    const bool is_given = stays && fold.program.stage_count == 0;
    skel_data own = is_given                   ? (skel_data){0}
                    : fold.program.stage_count ? skel_store_leaves(&fold)
                                               : copy_of(input);
    skel_data *values = is_given ? input : &own;
    if (stays) {
        skel_data_align((skel_data *[]){bins, values}, 2);
        fold_in_place(out, &fold.op, bins, values);
    } else {
        fold_sorted(out, op, bins, values);
    }
    if (!is_given) skel_temp_discard(&own);
}
