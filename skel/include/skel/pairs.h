/* Skeletons over all pairs of two arrays, and folds along one axis. All are collective. */
#ifndef SKEL_PAIRS_H
#define SKEL_PAIRS_H

#include "skeletons.h"

/* skel_map_pairs(matrix, function(a, b), inputs...): the function takes of_row(A, a) and
   of_col(B, b), which are a[i] and b[j] at row i and column j. It is skel_map by another name. */
#define skel_map_pairs(out, ...) SKEL_MAP("skel_map_pairs", out, __VA_ARGS__)

/* skel_fold_rows(output, operator, matrix): output[i] is the skel_fold of row i. Likewise for
   columns. */
#define skel_fold_rows(out, op, input)                                                             \
    SKEL_ALONG("skel_fold_rows", true, out, op, SKEL_NO_FN, input)
#define skel_fold_cols(out, op, input)                                                             \
    SKEL_ALONG("skel_fold_cols", false, out, op, SKEL_NO_FN, input)

/* skel_map_fold_rows(output, operator, function(...), matrices...) folds what the function gives,
   without storing it. A function with both of_row and of_col arguments needs no matrix. */
#define skel_map_fold_rows(out, op, ...)                                                           \
    SKEL_ALONG("skel_map_fold_rows", true, out, op, __VA_ARGS__)
#define skel_map_fold_cols(out, op, ...)                                                           \
    SKEL_ALONG("skel_map_fold_cols", false, out, op, __VA_ARGS__)

/* The rest of this file is the machinery. */

#define SKEL_ALONG(call, each_row, out, op, ...)                                                   \
    skel_fold_along_at(SKEL_SITE(call), each_row, out, op, SKEL_MAPPING(__VA_ARGS__))

SKEL_API void skel_fold_along_at(const skel_site *site, bool each_row, skel_data *out, skel_op op,
                                 const skel_mapping *call);

#endif
