/* Functions that, unlike those of <math.h>, vectorise and have the same bits on every device. This
   file is also compiled as device code, whose prelude stands in for the include. */
#ifndef SKEL_MATH_H
#define SKEL_MATH_H

#ifndef SKEL_INLINE
#include "compiler.h"
#endif

typedef union {
    float number;
    uint32_t bits;
} skel_float_or_bits;

SKEL_INLINE uint32_t skel_bits_of_float(float number) {
    const skel_float_or_bits both = {number};
    return both.bits;
}

SKEL_INLINE float skel_float_of_bits(uint32_t bits) {
    skel_float_or_bits both;
    both.bits = bits;
    return both.number;
}

/* e^x, within 1.5 units in the last place, from x = n ln 2 + r. */
SKEL_INLINE float skel_portable_exp(float x) {
    x = x < -104.0f ? -104.0f : x;
    x = x > 89.0f ? 89.0f : x;
    /* Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits. */
    const float shifted = x * 1.44269504f + 0x1.8p23f, n = shifted - 0x1.8p23f;
    const float r = (x - n * 0x1.62e4p-1f) - n * 1.42860682e-6f, z = r * r;
    const float series =
        (0.49999994f + r * 0.16666521f) + z * ((0.04166839f + r * 0.00836871f) + z * 0.00138146f);
    /* 2^n comes in two halves, each of which is a normal number. */
    const uint32_t biased = skel_bits_of_float(shifted) - (0x4b400000 - 2 * 127), half = biased / 2;
    return (1 + (r + z * series)) * skel_float_of_bits(half << 23) *
           skel_float_of_bits((biased - half) << 23);
}

/* ln(x 2^shift) for a positive, normal x, from x = m 2^e and ln m = 2 atanh((m - 1) / (m + 1)). */
SKEL_INLINE float skel_log_of_normal(float x, int32_t shift) {
    const uint32_t bits = skel_bits_of_float(x);
    const int32_t exponent = (int32_t)(bits - 0x3f3504f3) >> 23; /* so that 1/2 <= m^2 < 2 */
    const float m = skel_float_of_bits(bits - ((uint32_t)exponent << 23));
    const float s = (m - 1) / (m + 1), z = s * s;
    const float series = z * (2 / 3.0f + z * (2 / 5.0f + z * (2 / 7.0f + z * (2 / 9.0f))));
    return (float)(exponent + shift) * 0.69314718f + (2 * s + s * series);
}

/* ln x, within 2 units in the last place. */
SKEL_INLINE float skel_portable_log(float x) {
    const bool is_tiny = x < 0x1p-126f;
    const float usual = skel_log_of_normal(x * (is_tiny ? 0x1p23f : 1.0f), is_tiny ? -23 : 0);
    const float infinity = (float)(1e308 * 10);
    const float special = x == 0 ? -infinity : x < 0 ? infinity - infinity : x;
    return x > 0 && x < infinity ? usual : special;
}

#endif
