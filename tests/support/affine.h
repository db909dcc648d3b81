/* A user function and an operator that several source files of one program use. */
#ifndef TESTS_AFFINE_H
#define TESTS_AFFINE_H

#include "mix.h"

SKEL_FN(float, affine, (in(float, x), param(float, slope), param(float, offset)),
        { return slope * x + offset; })

/* Not associative, so that any tree but the promised one gives another result. */
SKEL_OP(uint32_t, tangle, (a, b), 99u, { return mix(a, b); })

static inline double tangle_serially(double a, double b) { return mix((uint32_t)a, (uint32_t)b); }

/* For skel_pointer_op. The context is a uint32_t that is added to each result. */
static inline void tangle_through_pointer(void *result, const void *left, const void *right,
                                          void *salt) {
    *(uint32_t *)result =
        mix(*(const uint32_t *)left, *(const uint32_t *)right) + *(uint32_t *)salt;
}

#endif
