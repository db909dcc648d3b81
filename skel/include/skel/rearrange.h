/* Skeletons that pool cells or move them about. All are collective. An output may be an input, and
   then takes the result's shape. */
#ifndef SKEL_REARRANGE_H
#define SKEL_REARRANGE_H

#include "skeletons.h"

/* skel_pool(output, operator, input, .window = 3, .stride = 2): output(i, j) is the skel_fold of
   the window that begins at (i * stride, j * stride). Only windows that fit count. skel_map_pool
   pools function(inputs...). The options are the members of skel_pooling. */
#define skel_pool(out, op, ...) SKEL_POOL("skel_pool", out, op, SKEL_NO_FN, __VA_ARGS__)
#define skel_map_pool(out, op, ...) SKEL_POOL("skel_map_pool", out, op, __VA_ARGS__)

/* An array is one row. The stride is the window by default. */
typedef struct {
    skel_fn fn;
    SKEL_INPUTS;
    int64_t window, stride;                                 /* on every axis, or: */
    int64_t row_window, col_window, row_stride, col_stride; /* per axis */
} skel_pooling;

/* Local. How many windows fit along an axis, which is the output's length there. */
#define skel_pooled(length, window, stride)                                                        \
    skel_pooled_at(SKEL_SITE("skel_pooled"), length, window, stride)

/* out(j, i) = in(i, j). */
#define skel_transpose(out, in) skel_transpose_at(SKEL_SITE("skel_transpose"), out, in)

/* Moves the cells of each row to the right, or of each column down, and round to the other end.
   The amount is an integer of any sign and size, or an array of int32_t or int64_t with one for
   each row or column. An array is one row. */
#define skel_rotate_rows(out, in, amount) SKEL_ROTATE("skel_rotate_rows", true, out, in, amount)
#define skel_rotate_cols(out, in, amount) SKEL_ROTATE("skel_rotate_cols", false, out, in, amount)

/* The rows count as `count` partitions of equal length, whichever ranks hold them. In a broadcast,
   every partition of `out` becomes partition `source` of `in`. In a permutation, partition k goes
   to targets[k]; these are int64_t, in ordinary memory, and the same on every rank. */
#define skel_broadcast_partition(out, in, count, source)                                           \
    skel_broadcast_partition_at(SKEL_SITE("skel_broadcast_partition"), out, in, count, source)
#define skel_permute_partitions(out, in, count, ...)                                               \
    skel_permute_partitions_at(SKEL_SITE("skel_permute_partitions"), out, in, count,               \
                               __builtin_object_size((__VA_ARGS__), 0), __VA_ARGS__)

/* skel_gather into a buffer on every rank. */
#define skel_all_gather(a, buffer)                                                                 \
    skel_all_gather_at(SKEL_SITE("skel_all_gather"), a, SKEL_BUFFER(buffer), buffer)

/* The rest of this file is the machinery. */

#define SKEL_POOL(call, out, op, ...)                                                              \
    skel_pool_at(SKEL_SITE(call), out, op, &(const skel_pooling){.fn = __VA_ARGS__})
#define SKEL_ROTATE(call, rows, out, in, amount)                                                   \
    _Generic((amount), skel_data *: skel_rotate_each_at, void *: skel_rotate_each_at,              \
             default: skel_rotate_at)(SKEL_SITE(call), rows, out, in, amount)

SKEL_API void skel_pool_at(const skel_site *site, skel_data *out, skel_op op,
                           const skel_pooling *call);
SKEL_API int64_t skel_pooled_at(const skel_site *site, int64_t length, int64_t window,
                                int64_t stride);
SKEL_API void skel_transpose_at(const skel_site *site, skel_data *out, skel_data *in);
SKEL_API void skel_rotate_at(const skel_site *site, bool rows, skel_data *out, skel_data *in,
                             int64_t amount);
SKEL_API void skel_rotate_each_at(const skel_site *site, bool rows, skel_data *out, skel_data *in,
                                  skel_data *amounts);
SKEL_API void skel_broadcast_partition_at(const skel_site *site, skel_data *out, skel_data *in,
                                          int64_t count, int64_t source);
SKEL_API void skel_permute_partitions_at(const skel_site *site, skel_data *out, skel_data *in,
                                         int64_t count, size_t capacity, const int64_t *targets);
SKEL_API void skel_all_gather_at(const skel_site *site, skel_data *data, skel_buffer facts,
                                 void *buffer);

#endif
