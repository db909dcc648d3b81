/* A random operator, beside what a serial loop needs to imitate it. */
#ifndef TESTS_FOLDING_H
#define TESTS_FOLDING_H

#include "twin.h"

typedef struct {
    const char *name;
    skel_op op;
    skel_kind input, result;
    double (*join)(double, double);
    double identity;
} folding;

/* Most of them show any order but the promised one in their result. */
folding random_folding(void);

/* The non-associative operator of affine.h. */
folding tangling(void);

#endif
