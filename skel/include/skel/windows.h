/* The loop that an operator has for the commonest pooling. Nothing here is for programs to use. */
#ifndef SKEL_WINDOWS_H
#define SKEL_WINDOWS_H

#include "compiler.h"

/* Folds `rows` by `cols` square windows of side 2 or 3, at a stride of 2, into `to`, which has no
   gaps. It is only for small types. */
enum { SKEL_SQUARES_BYTES = 8 };
typedef void skel_squares_loop(void *restrict to, const void *restrict from, int64_t rows,
                               int64_t cols, int64_t pitch, int64_t side);

/* clang-format off */
#define SKEL_TWO_AT(join, x, k) join((x)[k], (x)[(k) + 1])
#define SKEL_THREE_AT(join, x, k) join(SKEL_TWO_AT(join, x, k), (x)[(k) + 2])

#define SKEL_OP_SQUARES(isa, target, vector_bytes, T, name)                                        \
    SKEL_LOOP target void skel_squares_##name##_##isa(void *restrict skel_to,                      \
            const void *restrict skel_from, int64_t skel_n, int64_t skel_cols, int64_t skel_pitch, \
            int64_t skel_side) {                                                                   \
        T *skel_y = skel_to;                                                                       \
        T const *skel_x = skel_from;                                                               \
        if (sizeof(T) > SKEL_SQUARES_BYTES) return;                                                \
        for (; skel_n > 0; skel_n--, skel_x += 2 * skel_pitch, skel_y += skel_cols)                \
            if (skel_side == 2)                                                                    \
                SKEL_KEEP_LOOP for (int64_t skel_j = 0; skel_j < skel_cols; skel_j++)              \
                    skel_y[skel_j] = skel_body_##name(                                             \
                        SKEL_TWO_AT(skel_body_##name, skel_x, 2 * skel_j),                         \
                        SKEL_TWO_AT(skel_body_##name, skel_x + skel_pitch, 2 * skel_j));           \
            else                                                                                   \
                SKEL_KEEP_LOOP for (int64_t skel_j = 0; skel_j < skel_cols; skel_j++)              \
                    skel_y[skel_j] = skel_body_##name(skel_body_##name(                            \
                        SKEL_THREE_AT(skel_body_##name, skel_x, 2 * skel_j),                       \
                        SKEL_THREE_AT(skel_body_##name, skel_x + skel_pitch, 2 * skel_j)),         \
                        SKEL_THREE_AT(skel_body_##name, skel_x + 2 * skel_pitch, 2 * skel_j));     \
    }
/* clang-format on */

#endif
