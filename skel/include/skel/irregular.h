/* Skeletons for irregular work. All are collective, and their results have a fixed order. Where a
   matrix is allowed, it counts as its cells in row-major order. An output that is "resized" must be
   an array, of any length, and ends with as many elements as the call gives. */
#ifndef SKEL_IRREGULAR_H
#define SKEL_IRREGULAR_H

#include "skeletons.h"

/* skel_scan(output, operator, input): output[i] joins input[0] to input[i]. The exclusive scan
   stops before input[i], and begins with the identity. The skel_map_ forms scan
   function(inputs...). */
#define skel_scan(out, op, input) SKEL_SCAN("skel_scan", true, out, op, SKEL_NO_FN, input)
#define skel_scan_exclusive(out, op, input)                                                        \
    SKEL_SCAN("skel_scan_exclusive", false, out, op, SKEL_NO_FN, input)
#define skel_map_scan(out, op, ...) SKEL_SCAN("skel_map_scan", true, out, op, __VA_ARGS__)
#define skel_map_scan_exclusive(out, op, ...)                                                      \
    SKEL_SCAN("skel_map_scan_exclusive", false, out, op, __VA_ARGS__)

/* skel_filter(outputs, keep(...), inputs...): output k is resized to the elements of input k where
   `keep`, which gives a bool and takes the first inputs, is true. skel_where(output, ...) gives
   their flat indices as int64_t instead. Both return how many there are. */
#define skel_filter(out, ...) SKEL_FILTER("skel_filter", false, out, __VA_ARGS__)
#define skel_where(out, ...) SKEL_FILTER("skel_where", true, out, __VA_ARGS__)

/* skel_expand(outputs, counts, make(...), options...): element i of the integer array `counts`
   yields that many outputs, which are resized. Output j of element i is `make` at index(i, j); it
   reads the element through of_row and row arguments. Returns the total. The options are the
   members of skel_expansion. */
#define skel_expand(out, counts, ...)                                                              \
    skel_expand_at(SKEL_SITE("skel_expand"), SKEL_OUTPUTS(out), counts,                            \
                   &(const skel_expansion){.fn = __VA_ARGS__})

/* Runs on every rank while the outputs hold those from number `first` on. It may use any skeleton,
   but must not change what the expansion reads. */
typedef void skel_batch(int64_t first, void *context);

typedef struct {
    skel_fn fn;
    skel_batch *each_batch; /* if given, the outputs come in consecutive batches */
    void *context;
    int64_t budget; /* bytes of a batch, over all ranks; SKEL_BUDGET by default */
} skel_expansion;

/* skel_sort(keys, values..., .descending = true) sorts up to 8 arrays in place by the first, which
   holds numbers. Equal keys keep their order. -0 is less than 0, and NaNs come last. */
#define skel_sort(...)                                                                             \
    skel_sort_at(SKEL_SITE("skel_sort"), &(const skel_sorting){.input0 = __VA_ARGS__})

typedef struct {
    SKEL_INPUTS;
    bool descending;
} skel_sorting;

/* skel_top_k(k, keys, scores, values...) resizes the arrays to the k highest scores of each integer
   key, by rising key and then as skel_sort's descending order of scores. Returns their length. */
#define skel_top_k(k, ...)                                                                         \
    skel_top_k_at(SKEL_SITE("skel_top_k"), k, &(const skel_group_of_data){.input0 = __VA_ARGS__})

/* skel_fold_segments(output, operator, ends, input): output[s] is the skel_fold of the input from
   ends[s - 1], or 0, up to ends[s]. `ends` holds int64_t, never falls, and closes with the input's
   length, as the skel_scan of the segments' lengths does. */
#define skel_fold_segments(out, op, ends, input)                                                   \
    SKEL_SEGMENTS("skel_fold_segments", out, op, ends, SKEL_NO_FN, input)
#define skel_map_fold_segments(out, op, ends, ...)                                                 \
    SKEL_SEGMENTS("skel_map_fold_segments", out, op, ends, __VA_ARGS__)

/* Resizes both outputs to the key and the skel_fold of the values of each run of equal integer
   keys. Returns the number of runs. */
#define skel_fold_by_key(out_keys, out_values, op, keys, values)                                   \
    skel_fold_by_key_at(SKEL_SITE("skel_fold_by_key"), out_keys, out_values, op, keys, values)

/* skel_fold_bins(output, operator, bins, input): output[b] is the skel_fold of the elements, in
   their order, where the array `bins`, of int32_t or int64_t, is b. No bin may be outside the
   output. */
#define skel_fold_bins(out, op, bins, input)                                                       \
    SKEL_BINS("skel_fold_bins", out, op, bins, SKEL_NO_FN, input)
#define skel_map_fold_bins(out, op, bins, ...)                                                     \
    SKEL_BINS("skel_map_fold_bins", out, op, bins, __VA_ARGS__)

/* skel_histogram(counts, bins): counts[b], an int64_t, becomes the number of elements of `bins`, an
   int32_t or int64_t, that are b. Returns how many are outside `counts`. */
#define skel_histogram(counts, bins) SKEL_HISTOGRAM("skel_histogram", counts, SKEL_NO_FN, bins)
#define skel_map_histogram(counts, ...) SKEL_HISTOGRAM("skel_map_histogram", counts, __VA_ARGS__)

/* Gather and scatter by flat indices of int32_t or int64_t, which must lie within the container:
   out[k] = source[indices[k]], and target[indices[k]] = values[k], where the highest k wins. */
#define skel_take(out, source, indices) skel_take_at(SKEL_SITE("skel_take"), out, source, indices)
#define skel_put(target, indices, values)                                                          \
    skel_put_at(SKEL_SITE("skel_put"), target, indices, values)

/* A gather that has been worked out once, for any source of the shape of `model`. It keeps no
   reference to its arguments, and lasts until skel_plan_free or its team's end. */
typedef struct skel_plan skel_plan;
#define skel_plan_take(model, indices) skel_plan_at(SKEL_SITE("skel_plan_take"), model, indices)
#define skel_plan_free(plan) skel_plan_free_at(SKEL_SITE("skel_plan_free"), plan)

/* skel_take with the plan's indices. Each named element crosses to a rank once. */
#define skel_take_planned(out, source, plan)                                                       \
    skel_take_planned_at(SKEL_SITE("skel_take_planned"), out, source, plan)

/* The source as a `whole` argument of which the function reads, for cell k, only element
   indices[k] of the plan; only those are exchanged. The call's containers have the shape of the
   indices. The result serves for nothing else, and lasts as long as the source and the plan. */
#define skel_named(source, plan) skel_named_at(SKEL_SITE("skel_named"), source, plan)

/* The rest of this file is the machinery. */

typedef struct {
    SKEL_INPUTS;
} skel_group_of_data;

#define SKEL_SCAN(call, inclusive, out, op, ...)                                                   \
    skel_scan_at(SKEL_SITE(call), inclusive, out, op, SKEL_MAPPING(__VA_ARGS__))
#define SKEL_FILTER(call, gives_indices, out, ...)                                                 \
    skel_filter_at(SKEL_SITE(call), gives_indices, SKEL_OUTPUTS(out), SKEL_MAPPING(__VA_ARGS__))
#define SKEL_SEGMENTS(call, out, op, ends, ...)                                                    \
    skel_fold_segments_at(SKEL_SITE(call), out, op, ends, SKEL_MAPPING(__VA_ARGS__))
#define SKEL_BINS(call, out, op, bins, ...)                                                        \
    skel_fold_bins_at(SKEL_SITE(call), out, op, bins, SKEL_MAPPING(__VA_ARGS__))
#define SKEL_HISTOGRAM(call, counts, ...)                                                          \
    skel_histogram_at(SKEL_SITE(call), counts, SKEL_MAPPING(__VA_ARGS__))

SKEL_API void skel_scan_at(const skel_site *site, bool inclusive, skel_data *out, skel_op op,
                           const skel_mapping *call);
SKEL_API int64_t skel_filter_at(const skel_site *site, bool gives_indices, skel_outputs outputs,
                                const skel_mapping *call);
SKEL_API int64_t skel_expand_at(const skel_site *site, skel_outputs outputs, skel_data *counts,
                                const skel_expansion *call);
SKEL_API void skel_sort_at(const skel_site *site, const skel_sorting *call);
SKEL_API int64_t skel_top_k_at(const skel_site *site, int64_t k, const skel_group_of_data *call);
SKEL_API void skel_fold_segments_at(const skel_site *site, skel_data *out, skel_op op,
                                    skel_data *ends, const skel_mapping *call);
SKEL_API int64_t skel_fold_by_key_at(const skel_site *site, skel_data *out_keys,
                                     skel_data *out_values, skel_op op, skel_data *keys,
                                     skel_data *values);
SKEL_API void skel_fold_bins_at(const skel_site *site, skel_data *out, skel_op op, skel_data *bins,
                                const skel_mapping *call);
SKEL_API int64_t skel_histogram_at(const skel_site *site, skel_data *counts,
                                   const skel_mapping *call);
SKEL_API void skel_take_at(const skel_site *site, skel_data *out, skel_data *source,
                           skel_data *indices);
SKEL_API void skel_put_at(const skel_site *site, skel_data *target, skel_data *indices,
                          skel_data *values);
SKEL_API skel_plan *skel_plan_at(const skel_site *site, skel_data *model, skel_data *indices);
SKEL_API void skel_plan_free_at(const skel_site *site, skel_plan *plan);
SKEL_API void skel_take_planned_at(const skel_site *site, skel_data *out, skel_data *source,
                                   skel_plan *plan);
SKEL_API skel_data *skel_named_at(const skel_site *site, skel_data *source, skel_plan *plan);

#endif
