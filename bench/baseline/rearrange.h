/* Pooling and moving floats by hand, with MPI and OpenMP. All calls are collective. */
#ifndef BENCH_REARRANGE_H
#define BENCH_REARRANGE_H

#include "slab.h"

/* Each rank pools the windows that begin in its rows, and `x` has halo rows for them to end in.
   Window and stride are compiled in. */
void baseline_max_of_2_by_2(const slab *out, const slab *x);  /* at a stride of 2 */
void baseline_max_of_3_by_3(const slab *out, const slab *x);  /* at a stride of 2 */
void baseline_max_of_7_by_7(const slab *out, const slab *x);  /* at a stride of 1 */
void baseline_mean_of_4_by_4(const slab *out, const slab *x); /* at a stride of 4 */

/* In blocks that fit the cache. The buffers are as large as `x` and `out`. */
void baseline_transpose(const slab *out, const slab *x, const slab *sent, const slab *received);

/* Amounts are from 0 up to the length that is rotated. Row i moves by amounts[i * step]. */
void baseline_rotate_rows(const slab *out, const slab *x, const int32_t *amounts, int64_t step);
void baseline_rotate_each_col(const slab *out, const slab *x,
                              const int32_t *amounts); /* one rank */

typedef struct {
    int64_t to, from, rows;
} row_move;

void baseline_move_rows(const slab *out, const slab *x, const row_move *moves, int count);

/* On one rank. Row i goes to targets[i]. */
void baseline_permute_rows(const slab *out, const slab *x, const int64_t *targets);

#endif
