/* The CPU loops of SKEL_FN, with the body inlined. Nothing here is for programs to use.

   A row is cut into groups of one vector of the function's narrowest field. Where cells may be
   computed twice, the first and last groups overlap their neighbours, so that the others are
   aligned and no cell is left to scalar code. A function with working memory, a row to write or a
   result as large as a vector takes its cells singly. */
#ifndef SKEL_LOOPS_H
#define SKEL_LOOPS_H

#include "arguments.h"
#include "closure.h"
#include "lanes.h"
#include "random.h"
#include "store.h"

/* `sizes` is the bitwise or of the fields' sizes. */
#define SKEL_GROUP(vector_bytes, sizes)                                                            \
    ((vector_bytes) / (1 & (sizes) ? 1 : 2 & (sizes) ? 2 : 4 & (sizes) ? 4 : 8))

/* clang-format off */
#define SKEL_FN_LOOP(isa, target, vector_bytes, R, name, args)                                     \
    SKEL_CACHED_STENCIL_LOOP(isa, target, vector_bytes, R, name, args)                             \
    SKEL_GENERAL_LOOP(isa, target, vector_bytes, R, name, args)

#define SKEL_LOOP_PREAMBLE(vector_bytes, R, name, args)                                            \
    enum { SKEL_FOR_ARGS(NUMBER_INPUT, args) skel_input_count };                                   \
    enum { skel_result_at, SKEL_FOR_ARGS(NUMBER_OUTPUT, args) skel_output_count };                 \
    enum { SKEL_FOR_ARGS(NUMBER_WHOLE, args) skel_whole_count };                                   \
    enum { skel_group = SKEL_GROUP(vector_bytes, sizeof(R) SKEL_FOR_ARGS(SIZE, args)) };           \
    enum { skel_is_checked = (vector_bytes) == 0 };                                                \
    SKEL_FOR_ARGS_OF(LINES, vector_bytes, args)                                                    \
    skel_bound_##name skel_bound SKEL_UNUSED;                                                      \
    SKEL_FOR_ARGS_OF(TAKE, skel_bound_##name, args)                                                \
    SKEL_FOR_ARGS(BLOCK, args)                                                                     \
    int64_t skel_n = skel_job->cols;

/* The outputs begin `out_row` pitches on. */
#define SKEL_ROW_PREAMBLE(R, args, out_row)                                                        \
    const int64_t skel_o = (out_row);                                                              \
    R *const skel_results = (R *)skel_outs[0] + skel_o * skel_job->out_pitch[0];                   \
    SKEL_FOR_ARGS(ROW, args)

/* The cells before the first aligned group. */
#define SKEL_LEAD(R, results) ((int64_t)(-((uintptr_t)(results) / sizeof(R)) % skel_group))

/* Computes one cell into `result`, and the further results as the part `after` says. If `shifted`,
   the lines of lanes.h are in place. */
#define SKEL_CELL(name, args, column, result, after, shifted) {                                    \
    enum { skel_is_shifted = shifted };                                                            \
    const int64_t skel_j SKEL_UNUSED = (column);                                                   \
    SKEL_FOR_ARGS(BEFORE, args)                                                                    \
    result = skel_body_##name(0 SKEL_FOR_ARGS(PASS, args));                                        \
    SKEL_FOR_ARGS(after, args) }

/* For stencils in cache, where every instruction counts. No row that it writes overlaps one that it
   reads for that row, which `restrict` tells the compiler. The lead comes from the block's copy of the
   pointer: taking it from the parameter would make clang forget the `restrict`. */
#define SKEL_CACHED_STENCIL_LOOP(isa, target, vector_bytes, R, name, args)                         \
    SKEL_LOOP __attribute__((noinline)) target void skel_stencil_loop_##name##_##isa(              \
            const skel_block *restrict skel_given, void *restrict skel_0, void *restrict skel_1,   \
            void *restrict skel_2, void *restrict skel_3, void *restrict skel_4,                   \
            void *restrict skel_5, void *restrict skel_6, void *restrict skel_7) {                 \
        const skel_block skel_copy = *skel_given, *const skel_job = &skel_copy;                    \
        SKEL_LOOP_PREAMBLE(vector_bytes, R, name, args)                                            \
        void *const skel_outs[] = {skel_0, skel_1, skel_2, skel_3, skel_4, skel_5, skel_6, skel_7}; \
        const int64_t skel_last = skel_n - skel_group;                                             \
        if ((vector_bytes) == 64 && skel_n < SKEL_FEW_GROUPS * skel_group && !skel_job->is_coloured) \
            SKEL_STENCIL_ROWS(R, args, SKEL_SHORT_ROW(name, args))                                 \
        else                                                                                       \
            SKEL_STENCIL_ROWS(R, args, SKEL_LONG_ROW(isa, R, name, args))                          \
    }

/* A row may replace one that the last row read. Hiding the row's number also keeps gcc from
   carrying more pointers from row to row than it has registers for. */
#define SKEL_STENCIL_ROWS(R, args, ...)                                                            \
    for (int64_t skel_i = 0; skel_i < skel_job->rows; skel_i++) {                                  \
        __asm__ volatile("" : "+r"(skel_i) : : "memory");                                          \
        SKEL_ROW_PREAMBLE(R, args, skel_i)                                                         \
        __VA_ARGS__                                                                                \
    }

/* Up to here, aligning the widest groups costs more than it saves. */
enum { SKEL_FEW_GROUPS = 8 };
#define SKEL_SHORT_ROW(name, args)                                                                 \
    for (int64_t skel_from = 0; skel_from < skel_n; skel_from += skel_group) {                     \
        const int64_t skel_start = skel_from < skel_last ? skel_from : skel_last;                  \
        SKEL_DIRECT_GROUP(name, args, false)                                                       \
    }

#define SKEL_LONG_ROW(isa, R, name, args)                                                          \
    const int64_t skel_lead = SKEL_LEAD(R, (R *)skel_job->out[0] + skel_i * skel_job->out_pitch[0]); \
    if (skel_lead <= skel_last) {                                                                  \
        SKEL_FOR_ARGS(BEGIN_LINES, args)                                                           \
        for (int64_t skel_start = skel_lead; skel_start <= skel_last; skel_start += skel_group) {  \
            SKEL_FOR_ARGS(ADVANCE_LINES, args)                                                     \
            SKEL_DIRECT_GROUP(name, args, true)                                                    \
            SKEL_KEEP_COLOUR(isa, R, args, skel_results + skel_start, KEEP, skel_lead)             \
        }                                                                                          \
    }                                                                                              \
    const int skel_has_tail = ((skel_n - skel_lead) & (skel_group - 1)) != 0;                      \
    SKEL_KEEP_LOOP for (int skel_edge = skel_lead == 0; skel_edge <= skel_has_tail; skel_edge++) { \
        const int64_t skel_start = skel_edge ? skel_last : 0;                                      \
        SKEL_DIRECT_GROUP(name, args, false)                                                       \
        SKEL_KEEP_COLOUR(isa, R, args, skel_results + skel_start, KEEP, skel_start)                \
    }

#define SKEL_DIRECT_GROUP(name, args, shifted)                                                     \
    SKEL_KEEP_LOOP for (int64_t skel_k = 0; skel_k < skel_group; skel_k++)                         \
        SKEL_CELL(name, args, skel_start + skel_k, skel_results[skel_j], AFTER, shifted)

/* Puts the first inputs back in the cells of the other colour. `like` is as even or odd as the
   group's start. */
#define SKEL_KEEP_COLOUR(isa, R, args, results, part, like)                                        \
    if ((0 SKEL_FOR_ARGS(IS_STENCIL, args)) && skel_job->is_coloured) {                            \
        const int64_t skel_first_kept = (skel_job->first_kept + skel_i + (like)) & 1;              \
        SKEL_KEEP_CELLS(skel_keep_##isa, R, results, skel_result_at)                               \
        SKEL_FOR_ARGS_OF(part, skel_keep_##isa, args) }

#define SKEL_KEEP_CELLS(keep, T, to, k)                                                            \
    if (sizeof(T) <= 8)                                                                            \
        keep(to, (T const *)skel_job->in[k] + skel_i * skel_job->in_pitch[k] + skel_start,         \
             skel_group * sizeof(T), sizeof(T), skel_first_kept);

/* For the debug mode: a stencil cell by cell, with every offset checked. */
#define SKEL_CHECKED_LOOP(R, name, args)                                                           \
    SKEL_LOOP void skel_checked_loop_##name(const skel_block *skel_job) {                          \
        if (!(0 SKEL_FOR_ARGS(COUNT_AROUND, args))) return;                                        \
        SKEL_LOOP_PREAMBLE(0, R, name, args)                                                       \
        void *const *const skel_outs = skel_job->out;                                              \
        for (int64_t skel_i = 0; skel_i < skel_job->rows; skel_i++) {                              \
            SKEL_ROW_PREAMBLE(R, args, skel_i)                                                     \
            for (int64_t skel_k = 0; skel_k < skel_n; skel_k++) {                                  \
                __asm__(""); /* not worth the time to vectorise */                                 \
                SKEL_CELL(name, args, skel_k, skel_results[skel_j], AFTER, false)                  \
            }                                                                                      \
        }                                                                                          \
    }

/* A group is computed into local arrays and then stored. That vectorises without knowing what
   overlaps, is right in place, and lets the store stream. */
#define SKEL_HELD_GROUP(isa, R, name, args, store, streaming) {                                    \
    const bool skel_streams = streaming;                                                           \
    const int64_t skel_start = skel_from;                                                          \
    R skel_held[skel_group];                                                                       \
    SKEL_FOR_ARGS_OF(HOLD, skel_group, args)                                                       \
    SKEL_KEEP_LOOP for (int64_t skel_k = 0; skel_k < skel_group; skel_k++)                         \
        SKEL_CELL(name, args, skel_from + skel_k, skel_held[skel_k], AFTER_HELD, false)            \
    SKEL_KEEP_COLOUR(isa, R, args, skel_held, KEEP_HELD, skel_from)                                \
    store(skel_results + skel_from, skel_held, sizeof skel_held, skel_streams);                    \
    SKEL_FOR_ARGS_OF(STORE, store, args) }

#define SKEL_HELD_GROUPS(isa, R, name, args, streaming)                                            \
    for (; skel_from < skel_end; skel_from += skel_group) {                                        \
        SKEL_FOR_ARGS(PREFETCH, args)                                                              \
        SKEL_HELD_GROUP(isa, R, name, args, skel_store_##isa, streaming)                           \
    }

/* An ordinary store to a line that has just been streamed would wait for memory twice, so the first
   and last groups then store only the cells that the others have left. */
#define SKEL_STORE_EDGE(to, held, bytes, streams)                                                  \
    (streams ? __builtin_memcpy(to + skel_skipped, held + skel_skipped, skel_left * sizeof *held)  \
             : __builtin_memcpy(to, held, bytes))

#define SKEL_GENERAL_LOOP(isa, target, vector_bytes, R, name, args)                                \
    SKEL_LOOP target void skel_loop_##name##_##isa(const skel_block *restrict skel_job) {          \
        SKEL_LOOP_PREAMBLE(vector_bytes, R, name, args)                                            \
        _Static_assert((int)skel_input_count <= (int)SKEL_MAX_FIELDS &&                            \
                       (int)skel_output_count <= (int)SKEL_MAX_FIELDS &&                           \
                       (int)skel_whole_count <= (int)SKEL_MAX_WHOLES,                              \
                       #name " may have 8 inputs, 8 results and 8 bound containers at most");      \
        _Static_assert(0 SKEL_FOR_ARGS(COUNT_WORK, args) <= 1, #name " may have one work argument"); \
        enum { skel_is_single = sizeof(R) >= 64 || (0 SKEL_FOR_ARGS(IS_SINGLE, args)) };           \
        const int64_t *const skel_ends = 0 SKEL_FOR_ARGS(USES_ROWS, args) ? skel_job->ends : NULL; \
        void *const *const skel_outs = skel_job->out;                                              \
        enum { skel_is_stencil = (0 SKEL_FOR_ARGS(IS_STENCIL, args)) != 0 };                       \
        /* The narrowest vectors cannot outrun memory, so a stencil is spared two copies there. */ \
        enum { skel_holds = !skel_is_stencil || (vector_bytes) > 16 };                             \
        const bool skel_overlaps = skel_holds && (skel_job->streams || skel_job->may_repeat) && skel_n >= skel_group; \
        const bool skel_streaming = skel_job->streams && skel_overlaps;                            \
        if (skel_is_stencil && !skel_streaming && skel_n >= skel_group) {                          \
            skel_stencil_loop_##name##_##isa(skel_job, skel_outs[0], skel_outs[1], skel_outs[2],   \
                skel_outs[3], skel_outs[4], skel_outs[5], skel_outs[6], skel_outs[7]);             \
            return;                                                                                \
        }                                                                                          \
        for (int64_t skel_i = 0; skel_i < skel_job->rows; skel_i++) {                              \
            SKEL_ROW_PREAMBLE(R, args, skel_ends ? skel_ends[skel_i - 1] - skel_ends[-1] : skel_i) \
            if (skel_ends) skel_n = skel_ends[skel_i] - skel_ends[skel_i - 1];                     \
            int64_t skel_from = skel_overlaps ? SKEL_LEAD(R, skel_results) : 0;                    \
            const int64_t skel_lead = skel_from;                                                   \
            const int64_t skel_end = skel_n - ((skel_n - skel_from) & (skel_group - 1));           \
            if (skel_is_single) skel_from = 0;                                                     \
            else if (skel_holds && skel_streaming) SKEL_HELD_GROUPS(isa, R, name, args, true)      \
            else if (!skel_is_stencil) SKEL_HELD_GROUPS(isa, R, name, args, false)                 \
            if (!skel_is_single && skel_holds && skel_overlaps) {                                  \
                for (int skel_edge = skel_lead == 0; skel_edge <= (skel_end < skel_n); skel_edge++) { \
                    skel_from = skel_edge ? skel_n - skel_group : 0;                               \
                    const size_t skel_left = (size_t)(skel_edge ? skel_n - skel_end : skel_lead);  \
                    const size_t skel_skipped = skel_edge ? skel_group - skel_left : 0;            \
                    SKEL_HELD_GROUP(isa, R, name, args, SKEL_STORE_EDGE, skel_streaming)           \
                }                                                                                  \
                continue;                                                                          \
            }                                                                                      \
            for (int64_t skel_k = skel_from; skel_k < skel_n; skel_k++)                            \
                SKEL_CELL(name, args, skel_k, skel_results[skel_j], AFTER, false)                  \
        }                                                                                          \
    }
/* clang-format on */

#endif
