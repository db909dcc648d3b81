/* Operators for folds. They must be associative, but need not be commutative. */
#ifndef SKEL_OPERATOR_H
#define SKEL_OPERATOR_H

#include "closure.h"
#include "store.h"

/* One pass up the fold tree: to[i] joins from[width * i ...], for i < count. `width` is 2 or 4, or
   SKEL_WIDE_JOIN if `count` is a multiple of that too and the type is small. */
enum { SKEL_WIDE_JOIN = 16, SKEL_WIDE_JOIN_BYTES = 16 };
typedef void skel_join_loop(void *restrict to, const void *restrict from, int64_t count, int width);

typedef struct skel_op_info {
    skel_source source;
    skel_type type;
    const char *left_name, *right_name;
    skel_join_loop *loop[SKEL_ISA_COUNT];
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
    SKEL_FOR_ISAS(SKEL_OP_LOOP, T, name)                                                           \
    __extension__ static T const skel_identity_##name = neutral;                                   \
    static const skel_op_info skel_info_##name = {                                                 \
        {#name, __FILE__, __LINE__, __COUNTER__, SKEL_TEXT(__VA_ARGS__)},                          \
        SKEL_TYPE_INIT(T, #T), #left, #right, SKEL_ISA_TABLE(skel_loop_##name)};                   \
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
/* clang-format on */

#endif
