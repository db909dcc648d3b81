/* Hand-written MPI+OpenMP loops for irregular work, on slabs without halos. All are collective.
   Slabs hold floats unless stated. One that is not const gets a new length and first row; it must
   have been made large enough. */
#ifndef BENCH_IRREGULAR_H
#define BENCH_IRREGULAR_H

#include "slab.h"

void baseline_scan_floats(const slab *out, const slab *x);
void baseline_scan_integers(const slab *out, const slab *x); /* int32_t */
void baseline_filter(slab *out, const slab *x);              /* keeps what is positive */
void baseline_where(slab *out, const slab *x);               /* gives those indices, as int64_t */

/* Sums each run of equal int32_t keys that begins in `part`. The inputs have those of all ranks. */
void baseline_sum_runs(slab *out, const slab *out_keys, const slab *all_keys, const slab *all_x,
                       const slab *part);

/* Element i yields x[i] + j for each j below the int32_t counts[i]. */
void baseline_expand(slab *out, const slab *counts, const slab *x);

/* With a call through a pointer for each element. The identity of `join` is 0. */
void baseline_pointer_scan(const slab *out, const slab *x, float (*join)(float, float));
void baseline_pointer_filter(slab *out, const slab *x, bool (*keeps)(float));

/* A radix sort of a copy of uint32_t keys, which must be spread evenly over their range. */
void baseline_sort(slab *out, const slab *keys, const slab *spare);

/* A new slab with room for the rows of all ranks, and the all-gather that fills it. */
slab baseline_room_for_all(const slab *part);
void baseline_gather_all(const slab *all, const slab *part);

/* `ends` holds int64_t. Both inputs have the elements of all ranks. */
void baseline_sum_segments(const slab *out, const slab *all_ends, const slab *all_x);

/* Of int32_t bins, all within the int64_t counts, which every rank gets. */
void baseline_histogram(const slab *all_counts, const slab *bins);
void baseline_sum_bins(const slab *all_sums, const slab *bins, const slab *x); /* of floats */

/* Indices and keys are int32_t. These exchange their inputs through `room`, whose one or two slabs
   come from baseline_room_for_all. The indices of a put all differ. Row r of `best` gets the
   highest scores of key r, of which there must be enough. */
void baseline_take(const slab *out, const slab *source, const slab *indices, const slab *room);
void baseline_put(const slab *target, const slab *indices, const slab *values, const slab *room);
void baseline_top_k(const slab *best, const slab *keys, const slab *scores, const slab *room);

/* Inputs named all_ have the elements of all ranks. */
void baseline_outer_product(const slab *out, const slab *all_x, const slab *all_y);
void baseline_pulls(const slab *out, const slab *all_x, const slab *all_y, float softening);
void baseline_sum_rows(const slab *out, const slab *matrix);
void baseline_sum_cols(const slab *all_out, const slab *matrix);

/* Thrust's OpenMP back end, on one rank. Each sort first copies its inputs, and its integers are
   uint32_t. Defined only with BENCH_THRUST. */
void thrust_scan_floats(const slab *out, const slab *x);
void thrust_filter(slab *out, const slab *x);
void thrust_sort_integers(const slab *out, const slab *keys);
void thrust_sort_floats(const slab *out, const slab *keys);
void thrust_sort_pairs(const slab *out, const slab *out_values, const slab *keys,
                       const slab *values);

#endif
