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

enum { SKEL_TAPS_ROWS = 4, SKEL_TAPS_LINE_VECTORS = 8 };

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

/* Sums live in registers while the taps go by. A tall kernel keeps four rows of them, so that each
   load serves four sums. Otherwise several vectors hide each other's latency: side by side, or in a
   narrow matrix one above the other. The first sum is read at run time: gcc would clear the sums in
   memory for a constant 0. */
#define SKEL_TAPS_LOOP(isa, target, vector_bytes, name)                                            \
    SKEL_LOOP target void skel_loop_##name##_##isa(const skel_block *restrict job) {               \
        typedef skel_sum_##name Sum;                                                               \
        typedef skel_tap_##name Tap;                                                               \
        enum { vector = vector_bytes, lanes = (vector + sizeof(Sum) - 1) / sizeof(Sum) };          \
        enum { patch = lanes * (vector == 64 ? 4 : 2), few = (lanes + 3) / 4 };                    \
        enum { line = SKEL_TAPS_LINE_VECTORS * lanes };                                            \
        Sum first, *const results = job->out[0];                                                   \
        __builtin_memcpy(&first, job->bound, sizeof first);                                        \
        const skel_weight_##name *const weights = job->whole->cells;                               \
        const int64_t height = job->whole->rows, width = job->whole->cols;                         \
        const int64_t rows = job->rows, cols = job->cols;                                          \
        const int64_t pitch = job->in_pitch[0], out_pitch = job->out_pitch[0];                     \
        const Tap *const corner = (const Tap *)job->in[0] - height / 2 * pitch - width / 2;        \
        const bool streams = job->streams && out_pitch * (int64_t)sizeof(Sum) % vector == 0;       \
        const bool is_tall = height > 1 && rows >= SKEL_TAPS_ROWS && cols >= patch;                \
        if (height < 1 || width < 1) __builtin_unreachable();                                      \
        if (is_tall && width == 1) SKEL_TAPS_TILES(isa, name, SHARED, SKEL_TAPS_ROWS, patch, 1)    \
        else if (is_tall) SKEL_TAPS_TILES(isa, name, SHARED, SKEL_TAPS_ROWS, patch, width)         \
        else if (cols >= line) SKEL_TAPS_TILES(isa, name, LINE, 1, line, width)                    \
        else if (cols >= lanes) SKEL_TAPS_TILES(isa, name, STACKED, SKEL_TAPS_ROWS, lanes, width)  \
        else if (cols >= few) SKEL_TAPS_TILES(isa, name, STACKED, SKEL_TAPS_ROWS, few, width)      \
        else SKEL_TAPS_TILES(isa, name, STACKED, SKEL_TAPS_ROWS, 1, width)                         \
    }

/* The last tile on each axis overlaps the one before. In a block with fewer rows than a tile, the
   last row stands in for the rest. */
#define SKEL_TAPS_TILES(isa, name, way, rows_at_once, cols_at_once, width) {                       \
    enum { tile_rows = rows_at_once, tile_cols = cols_at_once, bytes = tile_cols * sizeof(Sum) };  \
    const int64_t last_top = rows < tile_rows ? 0 : rows - tile_rows, last_left = cols - tile_cols; \
    for (int64_t top = 0; top < rows; top += tile_rows)                                            \
        for (int64_t left = 0; left < cols; left += tile_cols) {                                   \
            const int64_t i = top < last_top ? top : last_top;                                     \
            const int64_t j = left < last_left ? left : last_left;                                 \
            SKEL_TAPS_SUMS                                                                         \
            SKEL_UNROLL for (int q = 0; q < tile_rows; q++) SKEL_TAPS_SET(q, first)                \
            SKEL_TAPS_##way(isa, name, width)                                                      \
            SKEL_UNROLL for (int q = 0; q < tile_rows; q++) {                                      \
                void *const to = results + SKEL_TAPS_ROW_OF(q) * out_pitch + j;                    \
                SKEL_TAPS_OPEN(q)                                                                  \
                if (bytes % vector) __builtin_memcpy(to, row.lane, bytes);                         \
                else skel_store_##isa(to, row.lane, bytes, streams);                               \
            }                                                                                      \
        } }
#define SKEL_TAPS_ROW_OF(q) (tile_rows == 1 || i + (q) < rows ? i + (q) : rows - 1)

/* SKEL_TAPS_SUMS declares a tile's sums, SKEL_TAPS_OPEN copies a row of them to `row.lane`, and
   SKEL_TAPS_SET replaces each by a value of SKEL_TAPS_LANE. From one loop to the next, gcc keeps in
   registers only what has a vector's type. clang needs the lanes unrolled, and would take minutes
   over those of sums under 4 bytes. */
#if defined(__clang__) || defined(SKEL_SANITIZED)
#define SKEL_TAPS_SUMS Sum sums[tile_rows][tile_cols];
#define SKEL_TAPS_OPEN(q)                                                                          \
    struct { Sum lane[tile_cols]; } row;                                                           \
    SKEL_TAPS_EACH_LANE row.lane[k] = sums[q][k];
#define SKEL_TAPS_SET(q, value) SKEL_TAPS_EACH_LANE sums[q][k] = value;
#define SKEL_TAPS_LANE(q) sums[q][k]
#define SKEL_TAPS_EACH_LANE SKEL_UNROLL_IF(sizeof(Sum) >= 4) for (int64_t k = 0; k < tile_cols; k++)
#else
#define SKEL_TAPS_SUMS                                                                             \
    enum { pack_bytes = (bytes | vector) & -(bytes | vector), packs = bytes / pack_bytes };        \
    typedef char Pack __attribute__((vector_size(pack_bytes)));                                    \
    Pack sums[tile_rows][packs] = {0};
#define SKEL_TAPS_OPEN(q)                                                                          \
    union { Pack pack[packs]; Sum lane[tile_cols]; } row;                                          \
    SKEL_UNROLL for (int v = 0; v < packs; v++) row.pack[v] = sums[q][v];
#define SKEL_TAPS_SET(q, value) {                                                                  \
    SKEL_TAPS_OPEN(q)                                                                              \
    for (int64_t k = 0; k < tile_cols; k++) row.lane[k] = value;                                   \
    SKEL_UNROLL for (int v = 0; v < packs; v++) sums[q][v] = row.pack[v]; }
#define SKEL_TAPS_LANE(q) row.lane[k]
#endif

/* Gives row `q` of the sums one tap each. */
#define SKEL_TAPS_ADD(name, q, taps, weight_at) {                                                  \
    const skel_weight_##name weight = weights[weight_at];                                          \
    SKEL_TAPS_SET(q, skel_body_##name(SKEL_TAPS_LANE(q), (taps)[k], weight)) }

#define SKEL_TAPS_PREFETCH(taps)                                                                   \
    SKEL_UNROLL for (size_t at = 0; at + 64 <= tile_cols * sizeof(Tap); at += 64)                  \
        SKEL_PREFETCH(taps, at + SKEL_BYTES_AHEAD / 8)

#define SKEL_TAPS_STACKED(isa, name, width)                                                        \
    for (int64_t y = 0; y < height; y++)                                                           \
        for (int64_t d = 0; d < (width); d++)                                                      \
            SKEL_UNROLL for (int q = 0; q < tile_rows; q++)                                        \
                SKEL_TAPS_ADD(name, q, corner + (SKEL_TAPS_ROW_OF(q) + y) * pitch + j + d,         \
                              y * (width) + d)

#define SKEL_TAPS_SHARED(isa, name, width)                                                         \
    SKEL_UNROLL for (int y = 0; y < tile_rows - 1; y++) SKEL_TAPS_ROW(name, width, y, 0, y + 1)    \
    for (int64_t y = tile_rows - 1; y < height; y++) SKEL_TAPS_ROW(name, width, y, 0, tile_rows)   \
    SKEL_UNROLL for (int done = 1; done < tile_rows; done++)                                       \
        SKEL_TAPS_ROW(name, width, height - 1 + done, done, tile_rows)

/* Adds row `y` of a tile's taps to its rows of sums from `low` up to `high`. Only the lowest rows
   are new to the cache. */
#define SKEL_TAPS_ROW(name, width, y, low, high) {                                                 \
    const Tap *const taps = corner + (i + (y)) * pitch + j;                                        \
    if ((low) > 0 || (y) == height - 1) SKEL_TAPS_PREFETCH(taps);                                  \
    for (int64_t d = 0; d < (width); d++)                                                          \
        SKEL_UNROLL for (int q = 0; q < tile_rows; q++)                                            \
            if (q >= (low) && q < (high)) SKEL_TAPS_ADD(name, q, taps + d, ((y) - q) * (width) + d) }

#define SKEL_TAPS_LINE(isa, name, width)                                                           \
    for (int64_t y = 0; y < height; y++) {                                                         \
        const Tap *const taps = corner + (i + y) * pitch + j;                                      \
        SKEL_TAPS_PREFETCH(taps);                                                                  \
        int64_t d = 0;                                                                             \
        SKEL_TAPS_PAIRS_##isa(name, width)                                                         \
        for (; d < (width); d++) SKEL_TAPS_ADD(name, 0, taps + d, y * (width) + d)                 \
    }

/* A vector of 64 bytes that is not aligned takes two loads, and loads are what limits a row of
   taps. So every other tap comes from shifting the vectors of the one before. */
#define SKEL_TAPS_PAIRS_base(name, width)
#define SKEL_TAPS_PAIRS_avx2(name, width)
#define SKEL_TAPS_PAIRS_avx512(name, width)                                                        \
    if (sizeof(Tap) == sizeof(Sum) && (sizeof(Tap) == 2 || sizeof(Tap) == 4))                      \
        for (; d + 1 < (width); d += 2) {                                                          \
            Tap even[tile_cols], odd[tile_cols];                                                   \
            skel_load_two_lines(even, odd, taps + d, sizeof(Tap));                                 \
            SKEL_TAPS_ADD(name, 0, even, y * (width) + d)                                          \
            SKEL_TAPS_ADD(name, 0, odd, y * (width) + d + 1)                                       \
        }
/* clang-format on */

#ifdef SKEL_TARGET_AVX512
/* Loads a line of vectors into `even`, and the line one element of 2 or 4 bytes on into `odd`. The
   empty statements keep the compiler from loading a vector again for each use. */
SKEL_INLINE SKEL_TARGET_AVX512 void skel_load_two_lines(void *even, void *odd, const void *from,
                                                        size_t size) {
    typedef short vector __attribute__((vector_size(64), may_alias, aligned(1)));
    enum { last = SKEL_TAPS_LINE_VECTORS - 1 };
    const vector next_lane = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                              17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};
    vector own = *(const vector *)from;
    __asm__("" : "+v"(own));
    SKEL_UNROLL for (int v = 0; v < last; v++) {
        vector after = ((const vector *)from)[v + 1];
        __asm__("" : "+v"(after));
        ((vector *)even)[v] = own;
        if (size == 2)
            __asm__("vpermt2w %1, %2, %0" : "+v"(own) : "v"(after), "v"(next_lane));
        else
            __asm__("valignd $1, %0, %1, %0" : "+v"(own) : "v"(after));
        ((vector *)odd)[v] = own;
        own = after;
    }
    ((vector *)even)[last] = own;
    ((vector *)odd)[last] = ((const vector *)((const char *)from + size))[last];
}
#endif

#endif
