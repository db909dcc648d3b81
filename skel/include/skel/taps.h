/* SKEL_TAPS: a stencil whose radius and weights are known only at run time. */
#ifndef SKEL_TAPS_H
#define SKEL_TAPS_H

#include "closure.h"
#include "store.h"

/* SKEL_TAPS(result type, name, (sum, in(T, x), weight(W, w)), first sum, { body }) defines
   name(weights). `weights` is a container of W with odd sides, centred on the cell; an array is
   one row. For each weight in row-major order the body gets the sum so far, the neighbour under
   the weight and the weight, and returns the new sum. */
#define SKEL_TAPS(R, name, args, first, ...)                                                       \
    SKEL_TAPS_(R, name, first, SKEL_TAPS_ARGS args, __VA_ARGS__)

/* The rest of this file is the machinery. */

enum { SKEL_TAPS_ROWS = 4 };

/* clang-format off */
#define SKEL_TAPS_ARGS(sum, tap, weight) sum, SKEL_TAPS_##tap, SKEL_TAPS_##weight
#define SKEL_TAPS_in(T, x) T, x
#define SKEL_TAPS_weight(W, w) W, w
#define SKEL_TAPS_(...) SKEL_TAPS_DEFINE(__VA_ARGS__)

#define SKEL_TAPS_DEFINE(R, name, first, sum, T, x, W, w, ...)                                     \
    typedef R skel_sum_##name;                                                                     \
    typedef T skel_tap_##name;                                                                     \
    typedef W skel_weight_##name;                                                                  \
    SKEL_INLINE R skel_body_##name(R sum SKEL_UNUSED, T x SKEL_UNUSED, W w SKEL_UNUSED) __VA_ARGS__ \
    SKEL_FOR_ISAS(SKEL_TAPS_LOOP, name)                                                            \
    static const skel_arg skel_args_##name[] = {                                                   \
        {#sum, SKEL_TYPE_INIT(R, #R), SKEL_ARG_SUM, 0, 0, 0, 0},                                      \
        {#x, SKEL_TYPE_INIT(T, #T), SKEL_ARG_IN, 0, 0, 0, 0},                                         \
        {#w, SKEL_TYPE_INIT(W, #W), SKEL_ARG_WHOLE, 0, 0, 0, 0}, {.role = SKEL_ARG_END}};             \
    static const skel_fn_info skel_info_##name = {                                                 \
        {#name, __FILE__, __LINE__, __COUNTER__, SKEL_TEXT(__VA_ARGS__)}, SKEL_TYPE_INIT(R, #R),   \
        skel_args_##name, SKEL_ISA_TABLE(skel_loop_##name), NULL};                                 \
    SKEL_DECLARE(__COUNTER__, .function = &skel_info_##name)                                       \
    SKEL_UNUSED static inline skel_fn name(skel_data *weights) {                                   \
        _Static_assert(sizeof(R) <= SKEL_MAX_PARAM_BYTES, "the sum of " #name " exceeds 256 bytes"); \
        skel_fn closure = {.form = SKEL_FN_MACRO, .info = &skel_info_##name, .whole = {weights}};  \
        const R start = first;                                                                     \
        __builtin_memcpy(closure.bound, &start, sizeof start);                                     \
        return closure;    \
    }

/* Sums live in registers while the taps go by. A kernel of one row keeps eight vectors of one row. A
   taller one keeps four rows, so that each load serves four sums. The first sum is read at run
   time: gcc would clear the sums in memory for a constant 0. */
#define SKEL_TAPS_LOOP(isa, target, vector_bytes, name)                                            \
    SKEL_LOOP target void skel_loop_##name##_##isa(const skel_block *restrict job) {               \
        typedef skel_sum_##name Sum;                                                               \
        typedef skel_tap_##name Tap;                                                               \
        enum { vector = vector_bytes, lanes = (vector + sizeof(Sum) - 1) / sizeof(Sum) };          \
        enum { patch = lanes * (vector == 64 ? 4 : 2), line = 8 * lanes };                         \
        Sum first;                                                                                 \
        __builtin_memcpy(&first, job->bound, sizeof first);                                        \
        const skel_weight_##name *const weights = job->whole->cells;                               \
        const int64_t height = job->whole->rows, width = job->whole->cols;                         \
        const int64_t rows = job->rows, cols = job->cols, pitch = job->in_pitch[0];                \
        const Tap *const corner = (const Tap *)job->in[0] - height / 2 * pitch - width / 2;        \
        const bool is_tall = height > 1 && rows >= SKEL_TAPS_ROWS && cols >= patch;                \
        if (is_tall && width == 1) SKEL_TAPS_TILES(isa, name, SKEL_TAPS_ROWS, patch, 1)            \
        else if (is_tall) SKEL_TAPS_TILES(isa, name, SKEL_TAPS_ROWS, patch, width)                 \
        else if (cols >= line) SKEL_TAPS_TILES(isa, name, 1, line, width)                          \
        else if (cols >= lanes) SKEL_TAPS_TILES(isa, name, 1, lanes, width)                        \
        else SKEL_TAPS_TILES(isa, name, 1, 1, width)                                               \
    }

/* Adds row `y` of a tile's taps to its rows of sums from `low` up to `high`. */
#define SKEL_TAPS_ROW(name, tile_cols, width, y, low, high) {                                      \
    const Tap *const taps = corner + (i + (y)) * pitch + j;                                        \
    SKEL_UNROLL for (size_t at = 0; at + 64 <= (tile_cols) * sizeof(Tap); at += 64)                \
        SKEL_PREFETCH(taps, at + SKEL_BYTES_AHEAD / 8);                                                    \
    for (int64_t d = 0; d < (width); d++)                                                          \
        SKEL_UNROLL for (int64_t q = 0; q < tile_rows; q++) {                                      \
            if (q < (low) || q >= (high)) continue;                                                \
            const skel_weight_##name weight = weights[((y) - q) * (width) + d];                    \
            SKEL_OVER_LANES for (int64_t k = 0; k < (tile_cols); k++)                              \
                sums[q][k] = skel_body_##name(sums[q][k], taps[d + k], weight);                    \
        } }

#define SKEL_TAPS_TILES(isa, name, rows_at_once, tile_cols, width) {                               \
    enum { tile_rows = rows_at_once };                                                             \
    for (int64_t top = 0; top < rows; top += tile_rows)                                            \
        for (int64_t left = 0; left < cols; left += (tile_cols)) {                                 \
            const int64_t i = top < rows - tile_rows ? top : rows - tile_rows;                     \
            const int64_t j = left < cols - (tile_cols) ? left : cols - (tile_cols);               \
            Sum sums[tile_rows][tile_cols];                                                        \
            SKEL_UNROLL for (int64_t q = 0; q < tile_rows; q++)                                    \
                SKEL_OVER_LANES for (int64_t k = 0; k < (tile_cols); k++) sums[q][k] = first;      \
            SKEL_UNROLL for (int64_t y = 0; y < tile_rows - 1; y++)                                \
                SKEL_TAPS_ROW(name, tile_cols, width, y, 0, y + 1)                                 \
            for (int64_t y = tile_rows - 1; y < height; y++)                                       \
                SKEL_TAPS_ROW(name, tile_cols, width, y, 0, tile_rows)                             \
            SKEL_UNROLL for (int64_t done = 1; done < tile_rows; done++)                           \
                SKEL_TAPS_ROW(name, tile_cols, width, height - 1 + done, done, tile_rows)          \
            SKEL_UNROLL for (int64_t q = 0; q < tile_rows; q++) {                                  \
                void *const to = (Sum *)job->out[0] + (i + q) * job->out_pitch[0] + j;             \
                Sum held[tile_cols];                                                               \
                SKEL_OVER_LANES for (int64_t k = 0; k < (tile_cols); k++) held[k] = sums[q][k];    \
                if (sizeof held % vector) __builtin_memcpy(to, held, sizeof held);                 \
                else skel_store_##isa(to, held, sizeof held, job->streams);                        \
            }                                                                                      \
        } }
/* clang-format on */

#endif
