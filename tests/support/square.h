/* Products of 2x2 matrices: an operator on structs that is associative but does not commute. */
#ifndef TESTS_SQUARE_H
#define TESTS_SQUARE_H

#include <skel.h>

/* clang-format off */
SKEL_CODE(
    typedef struct { uint32_t a, b, c, d; } square;

    static square times(square x, square y) {
        square z = {x.a * y.a + x.b * y.c, x.a * y.b + x.b * y.d,
                    x.c * y.a + x.d * y.c, x.c * y.b + x.d * y.d};
        return z;
    }

    /* Its determinant is 1, so a long product does not decay to zero. */
    static square shear(uint32_t x, uint32_t y) {
        square z = {1 + x * y, x, y, 1};
        return z;
    }
)
/* clang-format on */

SKEL_OP(square, product, (x, y), ((square){1, 0, 0, 1}), { return times(x, y); })
SKEL_FN(square, to_square, (in(uint32_t, x), index(i)), { return shear(x, (uint32_t)i); })

#endif
