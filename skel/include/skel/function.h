/* SKEL_FN: one definition of a user function, for every skeleton and device. */
#ifndef SKEL_FUNCTION_H
#define SKEL_FUNCTION_H

#include "loops.h"

/* clang-format off */
/* SKEL_FN(result type, name, (arguments), { body }) defines name(...), which takes the arguments
   that are bound at the call and returns a skel_fn. The body must be pure. Arguments:

       in(T, x)                 the cell's own element of the next input
       around(T, u, r)          its neighbourhood in the next input, read with skel_at;
       around(T, u, rows, cols) with a radius per axis, and a third for a cube
       out(T, y)                a further result, written as *y
       index(i), index(i, j)    the global index: flat, or per axis, and index(i, j, k) in a cube
       step(t)                  the number of the step in skel_iterate

   Bound at the call:

       random(r)                the cell's random numbers in this step, from a seed
       param(T, p)              a value
       whole(T, w)              a read-only container, read as w[k]
       of_row(T, a)             an array's element for the cell's row
       of_col(T, b)             an array's element for the cell's column
       row(T, x), row_out(T, y) a matrix's row for the cell's row, to read or also to write
       work(T, w)               working memory of a given length */
#define SKEL_FN(R, name, args, ...)                                                                \
    SKEL_FOR_ARGS(CHECK, args)                                                                     \
    typedef struct { SKEL_FOR_ARGS(MEMBER, args) char skel_end; } skel_bound_##name;               \
    SKEL_INLINE R skel_body_##name(int skel_first SKEL_UNUSED SKEL_FOR_ARGS(DECLARE, args)) __VA_ARGS__    \
    SKEL_FOR_ISAS(SKEL_FN_LOOP, R, name, args)                                                     \
    SKEL_CHECKED_LOOP(R, name, args)                                                               \
    SKEL_FN_CLOSURE(R, name, args, SKEL_TEXT(__VA_ARGS__))
/* clang-format on */

/* The neighbour at an offset: skel_at(u, rows, cols) in a matrix, skel_at(u, rows, cols, layers)
   in a cube, or skel_at(u, d) along the last axis. */
#define skel_at(...) SKEL_OVERLOAD(SKEL_AT_, __VA_ARGS__)
#define SKEL_AT_2(u, dj) (SKEL_ORIGIN(u, 1, dj)[skel_offset_1d(skel_reach_##u, dj)])
#define SKEL_AT_3(u, di, dj) (SKEL_ORIGIN(u, (di) == 0, dj)[skel_offset_2d(skel_reach_##u, di, dj)])
#define SKEL_AT_4(u, di, dj, dk)                                                                   \
    (SKEL_ORIGIN(u, (di) == 0 && (dj) == 0, dk)[skel_offset_3d(skel_reach_##u, di, dj, dk)])

/* The shape of a `whole` argument. An array is one row, as is a `row`, `row_out` or `work`. */
#define skel_whole_rows(w) (skel_rows_##w)
#define skel_whole_cols(w) (skel_cols_##w)
#define skel_whole_length(w) (skel_rows_##w * skel_cols_##w)

/* The rest of this file is the machinery. */

typedef struct {
    int64_t pitch;
    const int64_t *const *planes; /* see skel_block */
    int64_t rows, cols, plane_radius;
    bool is_checked;
    bool is_shifted; /* The cell is in this lane of near[0]; see lanes.h. */
    int64_t size;
    const skel_line *near;
    int64_t lane;
} skel_reach;

/* What a neighbour's offset counts from. Offsets that are not constants are not evaluated here.
   cuda/translate.c knows this form, and makes `u` of it. */
#if SKEL_SHIFTS_ROWS
#define SKEL_ORIGIN(u, is_in_own_row, dj)                                                          \
    ((__typeof__(u))skel_origin(u, skel_reach_##u,                                                 \
                                __builtin_constant_p((is_in_own_row) + (dj)) && (is_in_own_row)    \
                                    ? (int64_t)(dj)                                                \
                                    : SKEL_IN_MEMORY))
#else
#define SKEL_ORIGIN(u, is_in_own_row, dj) u
#endif
enum { SKEL_IN_MEMORY = INT32_MIN };

SKEL_INLINE const void *skel_origin(const void *cell, skel_reach reach, int64_t dj) {
    if (!reach.is_shifted || dj == SKEL_IN_MEMORY) return cell;
    return (const char *)(reach.near + dj) + (reach.lane - dj) * reach.size;
}

SKEL_API __attribute__((noreturn)) void skel_fail_reach_3d(const int64_t offset[3],
                                                           const int64_t radius[3]);
SKEL_API __attribute__((noreturn)) void skel_fail_reach(int64_t di, int64_t dj, int64_t row_radius,
                                                        int64_t col_radius);
__attribute__((error("skel_at reads beyond the radius given in around(...)"))) void
skel_read_beyond_radius(void);

SKEL_INLINE int64_t skel_offset_2d(skel_reach reach, int64_t di, int64_t dj) {
    const bool row_beyond = di < -reach.rows || di > reach.rows;
    const bool col_beyond = dj < -reach.cols || dj > reach.cols;
    if ((__builtin_constant_p(row_beyond) && row_beyond) ||
        (__builtin_constant_p(col_beyond) && col_beyond))
        skel_read_beyond_radius();
    if (reach.is_checked && (row_beyond || col_beyond))
        skel_fail_reach(di, dj, reach.rows, reach.cols);
    return di * reach.pitch + dj;
}

SKEL_INLINE int64_t skel_offset_3d(skel_reach reach, int64_t di, int64_t dj, int64_t dk) {
    const bool is_beyond = di < -reach.plane_radius || di > reach.plane_radius;
    if (__builtin_constant_p(is_beyond) && is_beyond) skel_read_beyond_radius();
    if (reach.is_checked &&
        (is_beyond || dj < -reach.rows || dj > reach.rows || dk < -reach.cols || dk > reach.cols))
        skel_fail_reach_3d((int64_t[]){di, dj, dk},
                           (int64_t[]){reach.plane_radius, reach.rows, reach.cols});
    const bool is_in_own_plane = reach.plane_radius == 0 || (__builtin_constant_p(di) && di == 0);
    return (is_in_own_plane ? 0 : (*reach.planes)[di]) + skel_offset_2d(reach, dj, dk);
}

SKEL_INLINE int64_t skel_offset_1d(skel_reach reach, int64_t dj) {
    return skel_offset_2d(reach, 0, dj);
}

/* clang-format off */
#define SKEL_FN_CLOSURE(R, name, args, text)                                                       \
    static const skel_arg skel_args_##name[] = {                                                   \
        SKEL_FOR_ARGS_OF(DESCRIBE, skel_bound_##name, args) {.role = SKEL_ARG_END}};               \
    static const skel_fn_info skel_info_##name = {                                                 \
        {#name, __FILE__, __LINE__, __COUNTER__, text}, SKEL_TYPE_INIT(R, #R), skel_args_##name,   \
        SKEL_ISA_TABLE(skel_loop_##name),                                                          \
        (0 SKEL_FOR_ARGS(COUNT_AROUND, args)) ? skel_checked_loop_##name : NULL};                  \
    SKEL_DECLARE(__COUNTER__, .function = &skel_info_##name)                                       \
    SKEL_UNUSED static inline skel_fn name(SKEL_PARAMETERS(~ SKEL_FOR_ARGS(ACCEPT, args))) {       \
        _Static_assert(offsetof(skel_bound_##name, skel_end) <= SKEL_MAX_PARAM_BYTES,              \
                       "the parameters of " #name " exceed 256 bytes: pass them as whole(...)");   \
        enum { SKEL_FOR_ARGS(NUMBER_WHOLE, args) skel_whole_count };                               \
        skel_fn skel_closure; /* not cleared: that would be much of a small call's time */          \
        skel_closure.form = SKEL_FN_MACRO;                                                         \
        skel_closure.info = &skel_info_##name;                                                     \
        SKEL_FOR_ARGS_OF(BIND, skel_bound_##name, args)                                            \
        return skel_closure;                                                                       \
    }
/* clang-format on */

#endif
