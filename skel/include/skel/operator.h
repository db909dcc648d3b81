/* Operators for folds. They must be associative, but need not be commutative. */
#ifndef SKEL_OPERATOR_H
#define SKEL_OPERATOR_H

#include "closure.h"
#include "store.h"
#include "windows.h"

/* One pass up the fold tree: to[i] joins from[width * i ...], for i < count. `width` is 2 or 4, or
   SKEL_WIDE_JOIN if `count` is a multiple of that too and the type is small. */
enum { SKEL_WIDE_JOIN = 16, SKEL_WIDE_JOIN_BYTES = 16 };
typedef void skel_join_loop(void *restrict to, const void *restrict from, int64_t count, int width);

/* One pass down: to[4i + k] is carries[i] and then the first k of from[4i ...], in a scan's order.
 */
typedef void skel_spread_loop(void *restrict to, const void *restrict from,
                              const void *restrict carries, int64_t count);

/* Row i of `to`, which has no gaps, joins rows 2i and 2i + 1 of `from`, for i < count. */
typedef void skel_join_rows_loop(void *restrict to, const void *restrict from, int64_t count,
                                 int64_t cols, int64_t pitch);

/* to[i] is the fold of the next ends[i] - ends[i - 1] values, for i < count. It stops at the first
   that has no values or more than SKEL_SHORT_FOLD, and returns its i. */
enum { SKEL_SHORT_FOLD = 32 };
typedef int64_t skel_short_folds_loop(void *restrict to, const void *restrict from,
                                      const int64_t *ends, int64_t count);

typedef struct skel_op_info {
    skel_source source;
    skel_type type;
    const char *left_name, *right_name;
    skel_join_loop *loop[SKEL_ISA_COUNT];
    skel_spread_loop *spread[SKEL_ISA_COUNT];
    skel_join_rows_loop *join_rows[SKEL_ISA_COUNT];
    skel_short_folds_loop *short_folds;
    skel_squares_loop *squares[SKEL_ISA_COUNT];
} skel_op_info;

/* `result` never overlaps `left` or `right`. */
typedef void skel_op_callback(void *result, const void *left, const void *right, void *context);

typedef enum { SKEL_OP_USER, SKEL_OP_SUM, SKEL_OP_MIN, SKEL_OP_MAX } skel_op_family;

typedef struct {
    skel_op_family family;
    skel_type type;
    const void *identity;
    const skel_op_info *info;
    skel_op_callback *callback;
    void *context;
} skel_op;

/* Ready-made operators for every integer and floating-point type. Integer sums wrap round. The
   minimum and maximum propagate NaN. A 64-bit result may be asked of narrower elements. */
#define skel_sum ((skel_op){.family = SKEL_OP_SUM})
#define skel_min ((skel_op){.family = SKEL_OP_MIN})
#define skel_max ((skel_op){.family = SKEL_OP_MAX})

/* clang-format off */
/* SKEL_OP(type, name, (left, right), identity, { body }) defines the operator `name`. The identity
   is the result of an empty fold; write a struct's as ((pair){0, 1}). The body must be pure. */
#define SKEL_OP(T, name, operands, neutral, ...)                                                   \
    SKEL_OP_(T, name, neutral, SKEL_UNWRAP operands, __VA_ARGS__)
#define SKEL_OP_(...) SKEL_OP_DEFINE(__VA_ARGS__)
#define SKEL_OP_DEFINE(T, name, neutral, left, right, ...)                                         \
    SKEL_INLINE T skel_body_##name(T left SKEL_UNUSED, T right SKEL_UNUSED) __VA_ARGS__            \
    SKEL_FOR_ISAS(SKEL_OP_LOOP, T, name) SKEL_FOR_ISAS(SKEL_OP_OTHER_LOOPS, T, name)              \
    SKEL_OP_SHORT_FOLDS(T, name) SKEL_FOR_ISAS(SKEL_OP_SQUARES, T, name)                           \
    __extension__ static T const skel_identity_##name = neutral;                                   \
    static const skel_op_info skel_info_##name = {                                                 \
        {#name, __FILE__, __LINE__, __COUNTER__, SKEL_TEXT(__VA_ARGS__)},                          \
        SKEL_TYPE_INIT(T, #T), #left, #right, SKEL_ISA_TABLE(skel_loop_##name),                   \
        SKEL_ISA_TABLE(skel_spread_##name), SKEL_ISA_TABLE(skel_join_rows_##name), skel_short_##name, \
        SKEL_ISA_TABLE(skel_squares_##name)};                                                      \
    SKEL_DECLARE(__COUNTER__, .op = &skel_info_##name)                                                         \
    SKEL_UNUSED static const skel_op name = {                                                      \
        .type = SKEL_TYPE_INIT(T, #T), .identity = &skel_identity_##name, .info = &skel_info_##name};

#define SKEL_JOIN_FOURS(name, to, from, count)                                                     \
    for (int64_t skel_i = 0; skel_i < (count); skel_i++)                                           \
        (to)[skel_i] = skel_body_##name(                                                           \
            skel_body_##name((from)[4 * skel_i], (from)[4 * skel_i + 1]),                          \
            skel_body_##name((from)[4 * skel_i + 2], (from)[4 * skel_i + 3]));

#define SKEL_OP_LOOP(isa, target, vector_bytes, T, name)                                           \
    SKEL_LOOP target void skel_loop_##name##_##isa(void *restrict skel_to,                         \
            const void *restrict skel_from, int64_t skel_n, int skel_width) {                      \
        T *skel_y = skel_to;                                                                       \
        T const *skel_x = skel_from;                                                               \
        if (skel_width == 2)                                                                       \
            for (int64_t skel_i = 0; skel_i < skel_n; skel_i++)                                    \
                skel_y[skel_i] = skel_body_##name(skel_x[2 * skel_i], skel_x[2 * skel_i + 1]);     \
        else if (skel_width == 4)                                                                  \
            SKEL_JOIN_FOURS(name, skel_y, skel_x, skel_n)                                          \
        else if (sizeof(T) <= SKEL_WIDE_JOIN_BYTES)                                                \
            for (; skel_n > 0; skel_n -= 16, skel_y += 16, skel_x += 256) {                        \
                T skel_fours[64];                                                                  \
                SKEL_KEEP_LOOP for (int64_t skel_g = 0; skel_g < 64; skel_g += 16) {               \
                    for (size_t skel_at = 0; skel_at < 64 * sizeof(T); skel_at += 64)              \
                        SKEL_PREFETCH(skel_x + 4 * skel_g, skel_at + SKEL_BYTES_AHEAD);            \
                    SKEL_KEEP_LOOP SKEL_JOIN_FOURS(name, skel_fours + skel_g, skel_x + 4 * skel_g, 16) \
                }                                                                                  \
                SKEL_KEEP_LOOP SKEL_JOIN_FOURS(name, skel_y, skel_fours, 16)                       \
            }                                                                                      \
    }

#define SKEL_OP_OTHER_LOOPS(isa, target, vector_bytes, T, name)                                    \
    SKEL_LOOP target void skel_spread_##name##_##isa(void *restrict skel_to,                       \
            const void *restrict skel_from, const void *restrict skel_carries, int64_t skel_n) {   \
        T *skel_y = skel_to;                                                                       \
        T const *skel_x = skel_from;                                                               \
        for (int64_t skel_i = 0; skel_i < skel_n; skel_i++, skel_x += 4, skel_y += 4) {            \
            T const skel_carry = ((T const *)skel_carries)[skel_i];                                \
            T const skel_two = skel_body_##name(skel_carry, skel_body_##name(skel_x[0], skel_x[1])); \
            skel_y[0] = skel_carry;                                                                \
            skel_y[1] = skel_body_##name(skel_carry, skel_x[0]);                                   \
            skel_y[2] = skel_two;                                                                  \
            skel_y[3] = skel_body_##name(skel_two, skel_x[2]);                                     \
        }                                                                                          \
    }                                                                                              \
    SKEL_LOOP target void skel_join_rows_##name##_##isa(void *restrict skel_to,                         \
            const void *restrict skel_from, int64_t skel_n, int64_t skel_cols, int64_t skel_pitch) { \
        T *skel_y = skel_to;                                                                       \
        T const *skel_x = skel_from;                                                               \
        for (; skel_n > 0; skel_n--, skel_x += 2 * skel_pitch, skel_y += skel_cols)                \
            for (int64_t skel_j = 0; skel_j < skel_cols; skel_j++)                                 \
                skel_y[skel_j] = skel_body_##name(skel_x[skel_j], skel_x[skel_pitch + skel_j]);    \
    }

#define SKEL_OP_SHORT_FOLDS(T, name)                                                               \
    SKEL_LOOP int64_t skel_short_##name(void *restrict skel_to, const void *restrict skel_from,    \
            const int64_t *skel_ends, int64_t skel_count) {                                        \
        int64_t skel_i = 0;                                                                        \
        for (; skel_i < skel_count && sizeof(T) <= SKEL_WIDE_JOIN_BYTES; skel_i++) {               \
            int64_t skel_n = skel_ends[skel_i] - skel_ends[skel_i - 1];                            \
            if (skel_n == 0 || skel_n > SKEL_SHORT_FOLD) break;                                    \
            T const *skel_x = (T const *)skel_from + (skel_ends[skel_i - 1] - skel_ends[-1]);                        \
            T skel_level[sizeof(T) <= SKEL_WIDE_JOIN_BYTES ? SKEL_SHORT_FOLD / 2 : 1];             \
            for (; skel_n > 1; skel_n = (skel_n + 1) / 2, skel_x = skel_level) {                   \
                SKEL_KEEP_LOOP for (int64_t skel_k = 0; skel_k < skel_n / 2; skel_k++) {           \
                    __asm__(""); /* too short for vectors */                                       \
                    skel_level[skel_k] = skel_body_##name(skel_x[2 * skel_k], skel_x[2 * skel_k + 1]); \
                }                                                                                  \
                skel_level[(skel_n - 1) / 2] = skel_n % 2 ? skel_x[skel_n - 1] : skel_level[(skel_n - 1) / 2]; \
            }                                                                                      \
            ((T *)skel_to)[skel_i] = *skel_x;                                                      \
        }                                                                                          \
        return skel_i;                                                                             \
    }
/* clang-format on */

#endif
