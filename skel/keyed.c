/* The skeletons on runs of equal keys, which are made of sorts, filters and segmented folds. */
#include "dist/move.h"
#include "skel/checks.h"
#include "skel/filter.h"
#include "skel/ready_made.h"
#include "skel/segments.h"
#include "skel/sort.h"
#include <skel/irregular.h>
#include <string.h>

static void check_keys(const skel_data *keys) {
    skel_check_array(keys, "the keys");
    if (!skel_is_integer(keys->type.kind))
        skel_fail("the keys must be integers, not %s", skel_say_type(&keys->type).text);
}

/* Keeps the elements whose key is not also `distance` places before them; after, if negative. */
static int64_t keep_edges_of_runs(const skel_selection *selection, skel_data *keys,
                                  int64_t distance) {
    skel_data others = skel_temp_like(keys, keys->type);
    skel_data_move(&others, keys, distance);
    const skel_fn is_edge =
        skel_differs(keys->type.kind, skel_shifted((skel_range){0, keys->shape.rows}, distance));
    const int64_t kept =
        skel_run_filter(selection, &is_edge, (skel_data * [SKEL_MAX_FIELDS + 1]){keys, &others});
    skel_temp_discard(&others);
    return kept;
}

int64_t skel_top_k_at(const skel_site *site, int64_t k, const skel_group_of_data *call) {
    skel_enter(site);
    skel_selection all = {0};
    all.count = skel_list_sorted(SKEL_INPUT_LIST(call), all.sources);
    memcpy(all.outputs, all.sources, sizeof all.outputs);
    SKEL_NOTE(number, "k", k);
    if (k < 0) skel_fail("k is %ld, but must not be negative", k);
    if (all.count < 2) skel_fail("the keys need scores");
    skel_data *keys = all.sources[0], *scores = all.sources[1],
              *by_score[SKEL_MAX_FIELDS] = {scores, keys};
    check_keys(keys);
    memcpy(by_score + 2, all.sources + 2, sizeof by_score - 2 * sizeof(skel_data *));
    skel_run_sort(by_score, all.count, skel_order_of(&scores->type, true, "the scores"));
    skel_run_sort(all.sources, all.count, skel_order_of(&keys->type, false, "the keys"));
    return keep_edges_of_runs(&all, keys, skel_lesser(k, keys->shape.rows));
}

int64_t skel_fold_by_key_at(const skel_site *site, skel_data *out_keys, skel_data *out_values,
                            skel_op op, skel_data *keys, skel_data *values) {
    skel_enter(site);
    skel_check_container(keys, "the keys", SKEL_READ);
    skel_check_container(values, "the values", SKEL_READ);
    skel_check_alike(keys, "the array of keys", values, "the container of values");
    check_keys(keys);
    skel_data *outputs[SKEL_MAX_FIELDS];
    skel_check_container(out_values, "the output for the values", SKEL_OVERWRITE);
    skel_list_resized(skel_several_outputs(skel_fields(out_keys, out_values)), keys->team, outputs);
    skel_check_type(out_keys, "the output for the keys", &keys->type, "a key");
    skel_fold_program fold;
    skel_fold_program_set(&fold, (skel_data * [SKEL_MAX_FIELDS + 1]){values}, &(skel_fn){0}, op,
                          &out_values->type);

    const skel_shape none = skel_array_shape(0);
    skel_data ends = skel_temp(keys->team, skel_kinds[SKEL_INT64].type, none, NULL),
              run_keys = skel_temp(keys->team, keys->type, none, NULL);
    const int64_t runs =
        keep_edges_of_runs(&(skel_selection){2, {&ends, &run_keys}, {NULL, keys}, 1}, keys, -1);
    skel_data folds = skel_temp_like(&ends, out_values->type);
    skel_run_segments(&folds, &ends, &fold);
    skel_data_replace(out_keys, &run_keys);
    skel_data_replace(out_values, &folds);
    skel_temp_discard(&ends);
    return runs;
}
