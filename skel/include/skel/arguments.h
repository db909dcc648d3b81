/* What each argument of SKEL_FN contributes to each part of the generated code. Nothing here is
   for programs to use.

   An argument such as in(float, x) first becomes a row `kind, type, name, a, b, c`. A part such as
   DECLARE then expands SKEL_DECLARE_<kind>(type, name, a, b, c, bound) for every row. */
#ifndef SKEL_ARGUMENTS_H
#define SKEL_ARGUMENTS_H

#include "preprocessor.h"

/* clang-format off */
#define SKEL_ROW_OF_                   ~, NONE, ~, ~, ~, ~, 0
#define SKEL_ROW_OF_in(T, x)           ~, IN, T, x, 0, 0, 0
#define SKEL_ROW_OF_around(...)        SKEL_OVERLOAD(SKEL_AROUND_, __VA_ARGS__)
#define SKEL_AROUND_2(T, u)            ~, NO_RADIUS, T, u, 0, 0, 0
#define SKEL_AROUND_3(T, u, r)         ~, AROUND, T, u, r, r, r
#define SKEL_AROUND_4(T, u, ry, rx)    ~, AROUND, T, u, ry, rx, 0
#define SKEL_AROUND_5(T, u, r0, r1, r2) ~, AROUND, T, u, r1, r2, r0
#define SKEL_ROW_OF_out(T, y)          ~, OUT, T, y, 0, 0, 0
#define SKEL_ROW_OF_index(...)         SKEL_OVERLOAD(SKEL_INDEX_, __VA_ARGS__)
#define SKEL_INDEX_1(i)                ~, FLAT, int64_t, i, 0, 0, 0
#define SKEL_INDEX_2(i, j)             ~, GRID, int64_t, i, j, 0, 0
#define SKEL_INDEX_3(i, j, k)          ~, SPACE, int64_t, i, j, k, 0
#define SKEL_ROW_OF_step(t)            ~, STEP, int64_t, t, 0, 0, 0
#define SKEL_ROW_OF_random(r)          ~, RANDOM, uint64_t, r, 0, 0, 0
#define SKEL_ROW_OF_param(T, p)        ~, PARAM, T, p, 0, 0, 0
#define SKEL_ROW_OF_whole(T, w)        ~, WHOLE, T, w, 0, 0, 0
#define SKEL_ROW_OF_of_row(T, x)       ~, OF_ROW, T, x, 0, 0, 0
#define SKEL_ROW_OF_of_col(T, x)       ~, OF_COL, T, x, 0, 0, 0
#define SKEL_ROW_OF_row(T, x)          ~, LINE, T, x, 0, 0, 0
#define SKEL_ROW_OF_row_out(T, y)      ~, LINE_OUT, T, y, 0, 0, 0
#define SKEL_ROW_OF_work(T, w)         ~, WORK, T, w, 0, 0, 0

/* `bound` is whatever else a part needs, such as the struct of the function's parameters. */
#define SKEL_FOR_ARGS(part, args)      SKEL_FOR_ARGS_((SKEL_##part##_, ~), SKEL_UNWRAP args)
#define SKEL_FOR_ARGS_OF(part, bound, args) SKEL_FOR_ARGS_((SKEL_##part##_, bound), SKEL_UNWRAP args)
#define SKEL_FOR_ARGS_(shared, ...)    SKEL_EACH(SKEL_FOR_ARG, shared, __VA_ARGS__)
#define SKEL_FOR_ARG(shared, arg)                                                                  \
    SKEL_FOR_ROW(SKEL_UNWRAP shared, SKEL_ROW_OF_##arg, UNKNOWN, ~, ~, ~, ~, ~, ~)
#define SKEL_FOR_ROW(...)              SKEL_FOR_ROW_(__VA_ARGS__)
#define SKEL_FOR_ROW_(stem, bound, tag, kind, T, x, a, b, c, ...)                                  \
    SKEL_PART(stem##kind, T, x, a, b, c, bound)

/* A part that is defined for a kind starts with `~,`. Any other pairing expands to nothing. */
#define SKEL_PART(macro, ...)          SKEL_SECOND(macro(__VA_ARGS__), (), ~)
#define SKEL_SECOND(...)               SKEL_SECOND_(__VA_ARGS__)
#define SKEL_SECOND_(tag, code, ...)   SKEL_UNWRAP code

#define SKEL_CHECK_UNKNOWN(T, x, a, b, c, S) ~, (_Static_assert(0, "each argument of SKEL_FN must be " \
    "in(T, x), around(T, u, radius), out(T, y), index(i, j), step(t), random(r), param(T, p), "    \
    "whole(T, w), of_row(T, a), of_col(T, b), row(T, x), row_out(T, y) or work(T, w)");)
#define SKEL_CHECK_NO_RADIUS(T, x, a, b, c, S) ~, (_Static_assert(0,                               \
    "around needs a radius, as in around(" #T ", " #x ", 1)");)
#define SKEL_CHECK_AROUND(T, x, a, b, c, S) ~, (_Static_assert((a) >= 0 && (b) >= 0 && (c) >= 0,   \
    "the radius of " #x " must be a constant, 0 or more; SKEL_TAPS takes one at run time");)

/* The struct of bound parameters, and the closure function that fills it. */
#define SKEL_MEMBER_PARAM(T, x, a, b, c, S) ~, (T x;)
#define SKEL_ACCEPT_PARAM(T, x, a, b, c, S) ~, (, T x)
#define SKEL_ACCEPT_WHOLE(T, x, a, b, c, S) ~, (, skel_data *x)
#define SKEL_BIND_PARAM(T, x, a, b, c, S)                                                          \
    ~, (__builtin_memcpy(skel_closure.bound + offsetof(S, x), &x, sizeof(T));)
#define SKEL_MEMBER_RANDOM             SKEL_MEMBER_PARAM
#define SKEL_ACCEPT_RANDOM             SKEL_ACCEPT_PARAM
#define SKEL_BIND_RANDOM               SKEL_BIND_PARAM
#define SKEL_BIND_WHOLE(T, x, a, b, c, S) ~, (skel_closure.whole[skel_at_##x] = x;)
#define SKEL_ACCEPT_OF_ROW             SKEL_ACCEPT_WHOLE
#define SKEL_ACCEPT_OF_COL             SKEL_ACCEPT_WHOLE
#define SKEL_ACCEPT_LINE               SKEL_ACCEPT_WHOLE
#define SKEL_ACCEPT_LINE_OUT           SKEL_ACCEPT_WHOLE
#define SKEL_BIND_OF_ROW               SKEL_BIND_WHOLE
#define SKEL_BIND_OF_COL               SKEL_BIND_WHOLE
#define SKEL_BIND_LINE                 SKEL_BIND_WHOLE
#define SKEL_BIND_LINE_OUT             SKEL_BIND_WHOLE
#define SKEL_MEMBER_WORK(T, x, a, b, c, S) SKEL_MEMBER_PARAM(int64_t, x, a, b, c, S)
#define SKEL_ACCEPT_WORK(T, x, a, b, c, S) SKEL_ACCEPT_PARAM(int64_t, x, a, b, c, S)
#define SKEL_BIND_WORK(T, x, a, b, c, S)  SKEL_BIND_PARAM(int64_t, x, a, b, c, S)

/* The parameters of the body. */
#define SKEL_DECLARE_IN(T, x, a, b, c, S) ~, (, T x SKEL_UNUSED)
#define SKEL_DECLARE_PARAM             SKEL_DECLARE_IN
#define SKEL_DECLARE_FLAT              SKEL_DECLARE_IN
#define SKEL_DECLARE_STEP              SKEL_DECLARE_IN
#define SKEL_DECLARE_GRID(T, i, j, b, c, S) ~, (, T i SKEL_UNUSED, T j SKEL_UNUSED)
#define SKEL_DECLARE_SPACE(T, i, j, k, c, S) ~, (, T i SKEL_UNUSED, T j SKEL_UNUSED, T k SKEL_UNUSED)
#define SKEL_DECLARE_RANDOM(T, r, a, b, c, S) ~, (, skel_random r SKEL_UNUSED)
#define SKEL_DECLARE_OUT(T, x, a, b, c, S) ~, (, T *x SKEL_UNUSED)
#define SKEL_DECLARE_AROUND(T, x, a, b, c, S)                                                      \
    ~, (, T const *x SKEL_UNUSED, skel_reach skel_reach_##x SKEL_UNUSED)
#define SKEL_DECLARE_CELLS(pointer, x) ~, (, pointer x SKEL_UNUSED,                                \
    int64_t skel_rows_##x SKEL_UNUSED, int64_t skel_cols_##x SKEL_UNUSED)
#define SKEL_DECLARE_WHOLE(T, x, a, b, c, S) SKEL_DECLARE_CELLS(T const *, x)
#define SKEL_DECLARE_WORK(T, x, a, b, c, S) SKEL_DECLARE_CELLS(T *restrict, x)
#define SKEL_DECLARE_LINE              SKEL_DECLARE_WHOLE
#define SKEL_DECLARE_LINE_OUT          SKEL_DECLARE_WORK
#define SKEL_DECLARE_OF_ROW            SKEL_DECLARE_IN
#define SKEL_DECLARE_OF_COL            SKEL_DECLARE_IN

/* Positions among the inputs, the outputs and the whole containers. */
#define SKEL_NUMBER_INPUT_IN(T, x, a, b, c, S) ~, (skel_at_##x,)
#define SKEL_NUMBER_INPUT_AROUND       SKEL_NUMBER_INPUT_IN
#define SKEL_NUMBER_OUTPUT_OUT         SKEL_NUMBER_INPUT_IN
#define SKEL_NUMBER_WHOLE_WHOLE        SKEL_NUMBER_INPUT_IN
#define SKEL_NUMBER_WHOLE_OF_ROW       SKEL_NUMBER_INPUT_IN
#define SKEL_NUMBER_WHOLE_OF_COL       SKEL_NUMBER_INPUT_IN
#define SKEL_NUMBER_WHOLE_LINE         SKEL_NUMBER_INPUT_IN
#define SKEL_NUMBER_WHOLE_LINE_OUT     SKEL_NUMBER_INPUT_IN

#define SKEL_SIZE_IN(T, x, a, b, c, S)    ~, (| sizeof(T))
#define SKEL_SIZE_AROUND               SKEL_SIZE_IN
#define SKEL_SIZE_OUT                  SKEL_SIZE_IN
#define SKEL_IS_STENCIL_AROUND(T, x, a, b, c, S) ~, (| (a) | (b) | (c))
#define SKEL_COUNT_WORK_WORK(T, x, a, b, c, S) ~, (+ 1)
#define SKEL_COUNT_AROUND_AROUND       SKEL_COUNT_WORK_WORK
#define SKEL_IS_SINGLE_WORK            SKEL_COUNT_WORK_WORK
#define SKEL_IS_SINGLE_LINE_OUT        SKEL_COUNT_WORK_WORK
#define SKEL_USES_ROWS_OF_ROW          SKEL_COUNT_WORK_WORK
#define SKEL_USES_ROWS_LINE            SKEL_COUNT_WORK_WORK

/* Once per block. Copied as one, gcc would keep the parameters in an integer and not vectorise. */
#define SKEL_TAKE_PARAM(T, x, a, b, c, S) ~, (skel_bound.x = ((const S *)skel_job->bound)->x;)
#define SKEL_TAKE_RANDOM               SKEL_TAKE_PARAM
#define SKEL_TAKE_WORK                 SKEL_TAKE_PARAM
#define SKEL_BLOCK_RANDOM(T, r, a, b, c, S)                                                        \
    ~, (const skel_words skel_key_##r = skel_random_key(skel_bound.r, skel_job->step);)

/* Once per row. */
#define SKEL_ROW_IN(T, x, a, b, c, S)     ~, (const int64_t skel_pitch_##x = skel_job->in_pitch[skel_at_##x]; \
    T const *const skel_cells_##x = (T const *)skel_job->in[skel_at_##x] + skel_i * skel_pitch_##x;)
#define SKEL_ROW_AROUND                SKEL_ROW_IN
#define SKEL_ROW_FLAT(T, i, a, b, c, S)                                                            \
    ~, (const int64_t skel_index_##i = skel_job->col + skel_job->global_cols *                     \
    (skel_job->plane * skel_job->global_rows + skel_job->row + skel_i);)
#define SKEL_ROW_RANDOM                SKEL_ROW_FLAT
#define SKEL_ROW_GRID(T, i, j, b, c, S)                                                            \
    ~, (const int64_t skel_index_##i = skel_job->row + skel_i, skel_index_##j = skel_job->col;)
#define SKEL_ROW_SPACE(T, i, j, k, c, S) ~, (const int64_t skel_index_##i = skel_job->plane,       \
    skel_index_##j = skel_job->row + skel_i, skel_index_##k = skel_job->col;)
#define SKEL_ROW_STEP(T, t, a, b, c, S)   ~, (const int64_t skel_index_##t = skel_job->step;)
#define SKEL_ROW_OUT(T, x, a, b, c, S)    ~, (T *const skel_cells_##x =                            \
    (T *)skel_outs[skel_at_##x] + skel_o * skel_job->out_pitch[skel_at_##x];)
#define SKEL_ROW_WHOLE(T, x, a, b, c, S)                                                           \
    ~, (const skel_whole skel_whole_##x##_ = skel_job->whole[skel_at_##x];)
#define SKEL_OWN_ROW(x)                (skel_job->row + skel_i - skel_job->whole[skel_at_##x].first)
#define SKEL_ROW_OF_ROW(T, x, a, b, c, S)                                                          \
    ~, (T const skel_own_##x = ((T const *)skel_job->whole[skel_at_##x].cells)[SKEL_OWN_ROW(x)];)
#define SKEL_ROW_OF_COL(T, x, a, b, c, S)                                                          \
    ~, (T const *const skel_cells_##x = (T const *)skel_job->whole[skel_at_##x].cells + skel_job->col;)
#define SKEL_ROW_LINE(T, x, a, b, c, S)   ~, (const int64_t skel_cols_##x = skel_job->whole[skel_at_##x].cols; \
    T *const skel_cells_##x = (T *)skel_job->whole[skel_at_##x].cells + SKEL_OWN_ROW(x) * skel_cols_##x;)
#define SKEL_ROW_LINE_OUT              SKEL_ROW_LINE

/* Once per cell: before the call, in it and after it. */
#define SKEL_BEFORE_OUT(T, x, a, b, c, S)                                                          \
    ~, (T skel_value_##x##_; __builtin_memset(&skel_value_##x##_, 0, sizeof(T));)
#define SKEL_PASS_IN(T, x, a, b, c, S)    ~, (, skel_cells_##x[skel_j])
#define SKEL_PASS_AROUND(T, x, a, b, c, S)                                                         \
    ~, (, skel_cells_##x + skel_j, (skel_reach){skel_pitch_##x, &skel_job->in_planes[skel_at_##x], a, b, c, \
        skel_is_checked, skel_is_shifted && skel_shifts_##x, sizeof(T), skel_near_##x + (b), skel_k})
#define SKEL_PASS_OUT(T, x, a, b, c, S)   ~, (, &skel_value_##x##_)
#define SKEL_PASS_FLAT(T, i, a, b, c, S)  ~, (, skel_index_##i + skel_j)
#define SKEL_PASS_GRID(T, i, j, b, c, S)  ~, (, skel_index_##i, skel_index_##j + skel_j)
#define SKEL_PASS_SPACE(T, i, j, k, c, S) ~, (, skel_index_##i, skel_index_##j, skel_index_##k + skel_j)
#define SKEL_PASS_STEP(T, t, a, b, c, S)  ~, (, skel_index_##t)
#define SKEL_PASS_RANDOM(T, r, a, b, c, S) ~, (, skel_random_at(skel_key_##r, skel_index_##r, (uint32_t)skel_j))
#define SKEL_PASS_PARAM(T, x, a, b, c, S) ~, (, skel_bound.x)
#define SKEL_PASS_WHOLE(T, x, a, b, c, S)                                                          \
    ~, (, (T const *)skel_whole_##x##_.cells, skel_whole_##x##_.rows, skel_whole_##x##_.cols)
#define SKEL_PASS_OF_ROW(T, x, a, b, c, S) ~, (, skel_own_##x)
#define SKEL_PASS_OF_COL               SKEL_PASS_IN
#define SKEL_PASS_LINE(T, x, a, b, c, S)  ~, (, skel_cells_##x, 1, skel_cols_##x)
#define SKEL_PASS_LINE_OUT             SKEL_PASS_LINE
#define SKEL_PASS_WORK(T, x, a, b, c, S)  ~, (, (T *)skel_job->work, 1, skel_bound.x)
#define SKEL_AFTER_OUT(T, x, a, b, c, S)  ~, (skel_cells_##x[skel_j] = skel_value_##x##_;)

/* For an input whose own row is shifted in registers; see lanes.h. */
#define SKEL_LINES_AROUND(T, x, a, b, c, vector_bytes)                                             \
    ~, (enum { skel_shifts_##x = (vector_bytes) == 64 && SKEL_SHIFTS(T, skel_group, b) };          \
        skel_line skel_lines_##x[2] SKEL_UNUSED, skel_near_##x[2 * (b) + 1];)
#define SKEL_BEGIN_LINES_AROUND(T, x, a, b, c, S) ~, (if (skel_shifts_##x)                         \
    skel_lines_begin(skel_lines_##x, skel_cells_##x + skel_lead, (b) * sizeof(T));)
#define SKEL_ADVANCE_LINES_AROUND(T, x, a, b, c, S) ~, (if (skel_shifts_##x) skel_lines_advance(   \
    skel_lines_##x, skel_cells_##x + skel_start + skel_group, skel_near_##x + (b), b, sizeof(T));)

/* For a further result of a red or black step. */
#define SKEL_KEEP_OUT(T, x, a, b, c, keep)                                                         \
    ~, (SKEL_KEEP_CELLS(keep, T, skel_cells_##x + skel_start, skel_at_##x))
#define SKEL_KEEP_HELD_OUT(T, x, a, b, c, keep)                                                    \
    ~, (SKEL_KEEP_CELLS(keep, T, skel_held_##x##_, skel_at_##x))

/* For inputs that may come from memory. Only a stencil's last row is new. */
#define SKEL_PREFETCH_IN(T, x, a, b, c, S)                                                         \
    ~, (SKEL_PREFETCH(skel_cells_##x + (a) * skel_pitch_##x + skel_from,                           \
                      skel_job->is_cached ? 0 : SKEL_BYTES_AHEAD / skel_input_count / ((a) ? 4 : 1));)
#define SKEL_PREFETCH_AROUND           SKEL_PREFETCH_IN

/* For a group of cells that is held before it is stored. */
#define SKEL_HOLD_OUT(T, x, a, b, c, count) ~, (T skel_held_##x##_[count];)
#define SKEL_AFTER_HELD_OUT(T, x, a, b, c, S) ~, (skel_held_##x##_[skel_k] = skel_value_##x##_;)
#define SKEL_STORE_OUT(T, x, a, b, c, store)                                                       \
    ~, (store(skel_cells_##x + skel_from, skel_held_##x##_, sizeof skel_held_##x##_, skel_streams);)

/* The description that the library reads. */
#define SKEL_ARG_INIT(role, T, x, offset) {#x, SKEL_TYPE_INIT(T, #T), role, 0, 0, 0, offset},
#define SKEL_DESCRIBE_IN(T, x, a, b, c, S)  ~, (SKEL_ARG_INIT(SKEL_ARG_IN, T, x, 0))
#define SKEL_DESCRIBE_AROUND(T, x, a, b, c, S) ~, ({#x, SKEL_TYPE_INIT(T, #T), SKEL_ARG_AROUND, a, b, c, 0},)
#define SKEL_DESCRIBE_OUT(T, x, a, b, c, S) ~, (SKEL_ARG_INIT(SKEL_ARG_OUT, T, x, 0))
#define SKEL_DESCRIBE_FLAT(T, x, a, b, c, S) ~, (SKEL_ARG_INIT(SKEL_ARG_FLAT_INDEX, T, x, 0))
#define SKEL_DESCRIBE_GRID(T, i, j, b, c, S)                                                       \
    ~, (SKEL_ARG_INIT(SKEL_ARG_ROW, T, i, 0) SKEL_ARG_INIT(SKEL_ARG_COL, T, j, 0))
#define SKEL_DESCRIBE_SPACE(T, i, j, k, c, S) ~, (SKEL_ARG_INIT(SKEL_ARG_PLANE, T, i, 0)           \
    SKEL_ARG_INIT(SKEL_ARG_ROW, T, j, 0) SKEL_ARG_INIT(SKEL_ARG_COL, T, k, 0))
#define SKEL_DESCRIBE_STEP(T, x, a, b, c, S) ~, (SKEL_ARG_INIT(SKEL_ARG_STEP, T, x, 0))
#define SKEL_DESCRIBE_WHOLE(T, x, a, b, c, S) ~, (SKEL_ARG_INIT(SKEL_ARG_WHOLE, T, x, 0))
#define SKEL_DESCRIBE_OF_ROW(T, x, a, b, c, S) ~, (SKEL_ARG_INIT(SKEL_ARG_OF_ROW, T, x, 0))
#define SKEL_DESCRIBE_OF_COL(T, x, a, b, c, S) ~, (SKEL_ARG_INIT(SKEL_ARG_OF_COL, T, x, 0))
#define SKEL_DESCRIBE_LINE(T, x, a, b, c, S) ~, (SKEL_ARG_INIT(SKEL_ARG_ROW_IN, T, x, 0))
#define SKEL_DESCRIBE_LINE_OUT(T, x, a, b, c, S) ~, (SKEL_ARG_INIT(SKEL_ARG_ROW_OUT, T, x, 0))
#define SKEL_DESCRIBE_WORK(T, x, a, b, c, S)                                                       \
    ~, (SKEL_ARG_INIT(SKEL_ARG_WORK, T, x, offsetof(S, x)))
#define SKEL_DESCRIBE_RANDOM(T, x, a, b, c, S)                                                     \
    ~, (SKEL_ARG_INIT(SKEL_ARG_RANDOM, T, x, offsetof(S, x)))
#define SKEL_DESCRIBE_PARAM(T, x, a, b, c, S)                                                      \
    ~, (SKEL_ARG_INIT(SKEL_ARG_PARAM, T, x, offsetof(S, x)))
/* clang-format on */

#endif
