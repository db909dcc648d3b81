/* IEEE 754 half precision, for storage. The conversions vectorise, and have the same bits on every
   device. This file is also compiled as device code, whose prelude stands in for the include. */
#ifndef SKEL_HALF_H
#define SKEL_HALF_H

#ifndef SKEL_INLINE
#include "compiler.h"
#endif

typedef struct {
    uint16_t bits;
} skel_half;

typedef union {
    float number;
    int32_t bits;
} skel_float_bits;

/* Exact. */
SKEL_INLINE float skel_from_half(skel_half h) {
    const int32_t magnitude = h.bits & 0x7fff, is_small = magnitude < 0x400;
    /* A subnormal is read as 2^-14 more than it is, so that no float is ever subnormal. */
    const int32_t rebias = magnitude >= 0x7c00 ? 224 : 112 + is_small;
    skel_float_bits x;
    x.bits = (magnitude << 13) + (rebias << 23);
    x.number -= is_small ? 0x1p-14f : 0.0f;
    x.bits |= (int32_t)((uint32_t)(h.bits & 0x8000) << 16);
    return x.number;
}

/* To the nearest, with ties to even. From 65520 on, the result is infinite. */
SKEL_INLINE skel_half skel_to_half(float number) {
    skel_float_bits x = {number}, small;
    const int32_t sign = x.bits >> 16 & 0x8000, magnitude = x.bits & 0x7fffffff;
    small.bits = magnitude;
    small.number += 0.5f; /* whose last place is that of a subnormal half */
    const int32_t normal = (magnitude - (112 << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    const int32_t finite = magnitude < 113 << 23 ? small.bits - 0x3f000000 : normal;
    const int32_t bits = magnitude > 0x7f800000 ? 0x7e00 : finite < 0x7c00 ? finite : 0x7c00;
    const skel_half h = {(uint16_t)(sign | bits)};
    return h;
}

#endif
