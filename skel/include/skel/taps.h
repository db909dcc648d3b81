/* SKEL_TAPS: a stencil whose radius and weights are known only at run time. */
#ifndef SKEL_TAPS_H
#define SKEL_TAPS_H

#include "closure.h"

/* SKEL_TAPS(result type, name, (sum, in(T, x), weight(W, w)), first sum, { body }) defines
   name(weights). `weights` is a container of W with odd sides, centred on the cell; an array is
   one row. For each weight in row-major order the body gets the sum so far, the neighbour under
   the weight and the weight, and returns the new sum. */
#define SKEL_TAPS(R, name, args, first, ...)                                                       \
    SKEL_TAPS_(R, name, first, SKEL_TAPS_ARGS args, __VA_ARGS__)

/* The rest of this file is the machinery. */

/* clang-format off */
#define SKEL_TAPS_ARGS(sum, tap, weight) sum, SKEL_TAPS_##tap, SKEL_TAPS_##weight
#define SKEL_TAPS_in(T, x) T, x
#define SKEL_TAPS_weight(W, w) W, w
#define SKEL_TAPS_(...) SKEL_TAPS_DEFINE(__VA_ARGS__)

#define SKEL_TAPS_DEFINE(R, name, first, sum, T, x, W, w, ...)                                     \
    typedef R skel_sum_##name;                                                                     \
    typedef T skel_tap_##name;                                                                     \
    typedef W skel_weight_##name;                                                                  \
    static const R skel_first_##name = first;                                                      \
    SKEL_INLINE R skel_body_##name(R sum SKEL_UNUSED, T x SKEL_UNUSED, W w SKEL_UNUSED) __VA_ARGS__ \
    SKEL_FOR_ISAS(SKEL_TAPS_LOOP, name)                                                            \
    static const skel_arg skel_args_##name[] = {                                                   \
        {SKEL_ARG_SUM, #sum, SKEL_TYPE_INIT(R, #R), 0, 0, 0},                                      \
        {SKEL_ARG_IN, #x, SKEL_TYPE_INIT(T, #T), 0, 0, 0},                                         \
        {SKEL_ARG_WHOLE, #w, SKEL_TYPE_INIT(W, #W), 0, 0, 0}, {.role = SKEL_ARG_END}};             \
    static const skel_fn_info skel_info_##name = {                                                 \
        {#name, __FILE__, __LINE__, __COUNTER__, SKEL_TEXT(__VA_ARGS__)}, SKEL_TYPE_INIT(R, #R),   \
        skel_args_##name, SKEL_ISA_TABLE(skel_loop_##name), &skel_first_##name};                   \
    SKEL_DECLARE(__COUNTER__, .function = &skel_info_##name)                                       \
    SKEL_UNUSED static inline skel_fn name(skel_data *weights) {                                   \
        _Static_assert(sizeof(R) <= SKEL_MAX_PARAM_BYTES, "the sum of " #name " exceeds 256 bytes"); \
        return (skel_fn){.form = SKEL_FN_MACRO, .info = &skel_info_##name, .whole = {weights}};    \
    }

/* Sums live in registers while the taps go by. A kernel of one row or column keeps eight vectors
   of one row; a full kernel keeps four rows, so that each load serves four sums. */
#define SKEL_TAPS_LOOP(isa, target, vector_bytes, name)                                            \
    SKEL_LOOP target void skel_loop_##name##_##isa(SKEL_LOOP_PARAMETERS) {                         \
        enum { lanes = ((vector_bytes) + sizeof(skel_sum_##name) - 1) / sizeof(skel_sum_##name) }; \
        enum { patch = lanes * ((vector_bytes) == 64 ? 4 : 2) };                                   \
        void *const outs[] = SKEL_LOOP_OUTPUTS;                                                    \
        const skel_weight_##name *const weights = skel_job->whole->cells;                          \
        const int64_t height = skel_job->whole->rows, width = skel_job->whole->cols;               \
        const int64_t rows = skel_job->rows, cols = skel_job->cols, pitch = skel_job->in_pitch[0]; \
        const skel_tap_##name *const corner =                                                      \
            (const skel_tap_##name *)skel_job->in[0] - height / 2 * pitch - width / 2;             \
        if (height > 1 && width > 1 && rows >= 4 && cols >= patch) SKEL_TAPS_TILES(name, 4, patch) \
        else if (cols >= 8 * (int64_t)lanes) SKEL_TAPS_TILES(name, 1, 8 * (int64_t)lanes)          \
        else if (cols >= lanes) SKEL_TAPS_TILES(name, 1, lanes)                                    \
        else SKEL_TAPS_TILES(name, 1, 1)                                                           \
    }

#define SKEL_TAPS_ADD(name, tile_cols) {                                                           \
    const skel_weight_##name weight = weights[(y - q) * width + d];                                \
    for (int64_t k = 0; k < (tile_cols); k++)                                                      \
        sums[q][k] = skel_body_##name(sums[q][k], taps[d + k], weight); }

#define SKEL_TAPS_TILES(name, tile_rows, tile_cols)                                                \
    for (int64_t left = 0; left < cols; left += (tile_cols))                                       \
        for (int64_t top = 0; top < rows; top += (tile_rows)) {                                    \
            const int64_t i = top < rows - (tile_rows) ? top : rows - (tile_rows);                 \
            const int64_t j = left < cols - (tile_cols) ? left : cols - (tile_cols);               \
            skel_sum_##name sums[tile_rows][tile_cols];                                            \
            SKEL_UNROLL for (int64_t q = 0; q < (tile_rows); q++)                                  \
                for (int64_t k = 0; k < (tile_cols); k++) sums[q][k] = skel_first_##name;          \
            for (int64_t y = 0; y < height + (tile_rows) - 1; y++) {                               \
                const skel_tap_##name *const taps = corner + (i + y) * pitch + j;                  \
                if ((tile_rows) == 1 || (y >= (tile_rows) - 1 && y < height)) {                    \
                    for (int64_t d = 0; d < width; d++)                                            \
                        SKEL_UNROLL for (int64_t q = 0; q < (tile_rows); q++)                      \
                            SKEL_TAPS_ADD(name, tile_cols)                                         \
                    continue;                                                                      \
                }                                                                                  \
                SKEL_UNROLL for (int64_t q = 0; q < (tile_rows); q++)                              \
                    for (int64_t d = 0; y >= q && y - q < height && d < width; d++)                \
                        SKEL_TAPS_ADD(name, tile_cols)                                             \
            }                                                                                      \
            SKEL_UNROLL for (int64_t q = 0; q < (tile_rows); q++)                                  \
                for (int64_t k = 0; k < (tile_cols); k++)                                          \
                    ((skel_sum_##name *)outs[0])[(i + q) * skel_job->out_pitch[0] + j + k] = sums[q][k]; \
        }
/* clang-format on */

#endif
