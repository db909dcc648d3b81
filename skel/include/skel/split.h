/* How a container's rows are split over ranks and devices. A split changes speed and
   skel_local_rows, never results. Where the containers of a call are split differently, all of
   them take on the split that was made last. All calls are collective. */
#ifndef SKEL_SPLIT_H
#define SKEL_SPLIT_H

#include "container.h"

/* A new array of zero bytes, of which this rank holds `local_count` elements. */
#define skel_array_of_shares(T, local_count)                                                       \
    skel_array_of_shares_at(SKEL_SITE("skel_array_of_shares"), SKEL_TYPE(T), local_count)

/* Moves rows so that the ranks hold about equally many, or about equal sums of `weights`: an array
   with a finite number, 0 or more, for each row. */
#define skel_rebalance(a) skel_rebalance_at(SKEL_SITE("skel_rebalance"), a)
#define skel_rebalance_by(a, weights)                                                              \
    skel_rebalance_by_at(SKEL_SITE("skel_rebalance_by"), a, weights)

/* From now on the container, and those that come to share its split, are cut only at multiples of
   `rows`. Several such rules add up to their least common multiple. Resizing ends the rule. */
#define skel_split_at_multiples(a, rows)                                                           \
    skel_split_at_multiples_at(SKEL_SITE("skel_split_at_multiples"), a, rows)

/* SKEL_IN_BLOCKS cuts a matrix or cube along several axes, so that halos are small on many ranks.
   Maps, folds, stencils, iterations, fill, copy, get and set then work on the blocks. Any other
   collective call first moves the container to rows, where it stays until the next map, fold,
   stencil, iteration or copy. */
typedef enum { SKEL_IN_ROWS, SKEL_IN_BLOCKS } skel_distribution;
#define skel_distribute(a, how) skel_distribute_at(SKEL_SITE("skel_distribute"), a, how)

SKEL_API void skel_distribute_at(const skel_site *site, skel_data *data, skel_distribution how);
SKEL_API skel_data *skel_array_of_shares_at(const skel_site *site, skel_type type,
                                            int64_t local_count);
SKEL_API void skel_rebalance_at(const skel_site *site, skel_data *data);
SKEL_API void skel_rebalance_by_at(const skel_site *site, skel_data *data, skel_data *weights);
SKEL_API void skel_split_at_multiples_at(const skel_site *site, skel_data *data, int64_t rows);

#endif
