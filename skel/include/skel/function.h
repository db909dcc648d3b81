/* SKEL_FN: one definition of a user function, for every skeleton and device. */
#ifndef SKEL_FUNCTION_H
#define SKEL_FUNCTION_H

#include "arguments.h"
#include "closure.h"

/* SKEL_FN(result type, name, (arguments), { body }) defines name(...), which takes the `param`
   and `whole` arguments and returns a skel_fn. The body must be pure. Arguments:

       in(T, x)                 the cell's own element of the next input
       around(T, u, r)          its neighbourhood in the next input, read with skel_at;
       around(T, u, rows, cols) with a radius per axis
       out(T, y)                a further result, written as *y
       index(i), index(i, j)    the global index: flat, or row and column
       step(t)                  the number of the step in skel_iterate
       param(T, p)              a value bound at the call
       whole(T, w)              a read-only container bound at the call, read as w[k]      */
/* clang-format off */
#define SKEL_FN(R, name, args, ...)                                                                \
    SKEL_FOR_ARGS(CHECK, args)                                                                     \
    typedef struct { SKEL_FOR_ARGS(MEMBER, args) char skel_end; } skel_bound_##name;               \
    SKEL_INLINE R skel_body_##name(SKEL_PARAMETERS(~ SKEL_FOR_ARGS(DECLARE, args))) __VA_ARGS__    \
    SKEL_FOR_ISAS(SKEL_FN_LOOP, R, name, args)                                                     \
    SKEL_FN_CLOSURE(R, name, args, SKEL_TEXT(__VA_ARGS__))
/* clang-format on */

/* The neighbour at an offset: skel_at(u, rows, cols), or skel_at(u, cols) along an array or row. */
#define skel_at(...) SKEL_OVERLOAD(SKEL_AT_, __VA_ARGS__)
#define SKEL_AT_2(u, dj) (u[skel_offset_1d(skel_reach_##u, dj)])
#define SKEL_AT_3(u, di, dj) (u[skel_offset_2d(skel_reach_##u, di, dj)])

/* The shape of a `whole` argument. An array is one row. */
#define skel_whole_rows(w) (skel_rows_##w)
#define skel_whole_cols(w) (skel_cols_##w)
#define skel_whole_length(w) (skel_rows_##w * skel_cols_##w)

/* The rest of this file is the machinery. */

typedef struct {
    int64_t pitch, rows, cols;
} skel_reach;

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
#ifdef SKEL_DEBUG
    if (row_beyond || col_beyond) skel_fail_reach(di, dj, reach.rows, reach.cols);
#endif
    return di * reach.pitch + dj;
}

SKEL_INLINE int64_t skel_offset_1d(skel_reach reach, int64_t dj) {
    return skel_offset_2d(reach, 0, dj);
}

/* A stencil row is cut into groups of one cache line of its narrowest field. The first and last
   groups overlap their neighbours, so that the others are aligned and no cell is left to scalar
   code. `sizes` is the bitwise or of the fields' sizes. */
#define SKEL_GROUP(sizes) (1 & (sizes) ? 64 : 2 & (sizes) ? 32 : 4 & (sizes) ? 16 : 8)

/* clang-format off */
#define SKEL_FN_CELL(name, args, column) {                                                         \
    const int64_t skel_j = (column);                                                               \
    SKEL_FOR_ARGS(BEFORE, args)                                                                    \
    skel_results[skel_j] = SKEL_CALL(skel_body_##name, SKEL_AFTER_FIRST(~ SKEL_FOR_ARGS(PASS, args))); \
    SKEL_FOR_ARGS(AFTER, args) }

#define SKEL_FN_LOOP(isa, target, vector_bytes, R, name, args)                                     \
    SKEL_LOOP target void skel_loop_##name##_##isa(SKEL_LOOP_PARAMETERS) {                         \
        enum { SKEL_FOR_ARGS(NUMBER_INPUT, args) skel_input_count };                               \
        enum { skel_result_at, SKEL_FOR_ARGS(NUMBER_OUTPUT, args) skel_output_count };             \
        enum { SKEL_FOR_ARGS(NUMBER_WHOLE, args) skel_whole_count };                               \
        enum { skel_group = SKEL_GROUP(sizeof(R) SKEL_FOR_ARGS(SIZE, args)) };                     \
        _Static_assert((int)skel_input_count <= (int)SKEL_MAX_FIELDS &&                            \
                       (int)skel_output_count <= (int)SKEL_MAX_FIELDS &&                           \
                       (int)skel_whole_count <= (int)SKEL_MAX_WHOLES,                              \
                       #name " may have 8 inputs, 8 results and 4 whole containers at most");      \
        void *const skel_outs[] = SKEL_LOOP_OUTPUTS;                                               \
        skel_bound_##name skel_bound;                                                              \
        __builtin_memcpy(&skel_bound, skel_job->bound, offsetof(skel_bound_##name, skel_end));     \
        const int64_t skel_n = skel_job->cols, skel_last = skel_n - skel_group;                    \
        for (int64_t skel_i = 0; skel_i < skel_job->rows; skel_i++) {                              \
            __asm__ volatile("" ::: "memory"); /* a row may replace one that the last row read */  \
            R *const skel_results = (R *)skel_outs[0] + skel_i * skel_job->out_pitch[0];           \
            SKEL_FOR_ARGS(ROW, args)                                                               \
            if (!(0 SKEL_FOR_ARGS(IS_STENCIL, args)) || skel_last < 0) {                           \
                for (int64_t skel_k = 0; skel_k < skel_n; skel_k++)                                \
                    SKEL_FN_CELL(name, args, skel_k)                                               \
                continue;                                                                          \
            }                                                                                      \
            int64_t skel_next = -(((int64_t)(skel_job->result_address / sizeof(R)) +               \
                                   skel_i * skel_job->out_pitch[0]) & (skel_group - 1));           \
            for (int64_t skel_from = 0;; skel_from = skel_next < skel_last ? skel_next : skel_last) {  \
                SKEL_KEEP_LOOP for (int64_t skel_k = 0; skel_k < skel_group; skel_k++)             \
                    SKEL_FN_CELL(name, args, skel_from + skel_k)                                     \
                if (skel_from == skel_last) break;                                                   \
                skel_next += skel_group;                                                           \
            }                                                                                      \
        }                                                                                          \
    }

#define SKEL_FN_CLOSURE(R, name, args, text)                                                       \
    static const skel_arg skel_args_##name[] = {                                                   \
        SKEL_FOR_ARGS_OF(DESCRIBE, skel_bound_##name, args) {.role = SKEL_ARG_END}};               \
    static const skel_fn_info skel_info_##name = {                                                 \
        {#name, __FILE__, __LINE__, __COUNTER__, text}, SKEL_TYPE_INIT(R, #R), skel_args_##name,   \
        SKEL_ISA_TABLE(skel_loop_##name), NULL};                                                   \
    SKEL_DECLARE(__COUNTER__, .function = &skel_info_##name)                                       \
    SKEL_UNUSED static inline skel_fn name(SKEL_PARAMETERS(~ SKEL_FOR_ARGS(ACCEPT, args))) {       \
        _Static_assert(offsetof(skel_bound_##name, skel_end) <= SKEL_MAX_PARAM_BYTES,              \
                       "the parameters of " #name " exceed 256 bytes: pass them as whole(...)");   \
        enum { SKEL_FOR_ARGS(NUMBER_WHOLE, args) skel_whole_count };                               \
        skel_fn skel_closure = {.form = SKEL_FN_MACRO, .info = &skel_info_##name};                 \
        SKEL_FOR_ARGS_OF(BIND, skel_bound_##name, args)                                            \
        return skel_closure;                                                                       \
    }
/* clang-format on */

#endif
