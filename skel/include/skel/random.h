/* Random numbers that depend only on a seed, a step, a cell's flat index and the number of the
   draw. This file is also compiled as device code, whose prelude stands in for the include. */
#ifndef SKEL_RANDOM_H
#define SKEL_RANDOM_H

#ifndef SKEL_MATH_H
#include "math.h"
#endif

typedef struct {
    uint32_t low, high;
} skel_words;

/* The `r` of random(r). */
typedef struct {
    skel_words key, counter;
} skel_random;

SKEL_INLINE skel_words skel_threefry_round(skel_words x, int turn) {
    x.low += x.high;
    x.high = (x.high << turn | x.high >> (32 - turn)) ^ x.low;
    return x;
}

/* Four rounds and the key injection number `n`. */
SKEL_INLINE skel_words skel_threefry_rounds(skel_words x, uint32_t n, uint32_t key_low,
                                            uint32_t key_high) {
    x = skel_threefry_round(x, n % 2 ? 13 : 17);
    x = skel_threefry_round(x, n % 2 ? 15 : 29);
    x = skel_threefry_round(x, n % 2 ? 26 : 16);
    x = skel_threefry_round(x, n % 2 ? 6 : 24);
    x.low += key_low;
    x.high += key_high + n;
    return x;
}

/* Threefry-2x32 (Salmon, Moraes, Dror and Shaw, 2011) with 13 rounds, which pass BigCrush, or
   with 20. It has no loop, which would keep clang from vectorising. */
SKEL_INLINE skel_words skel_threefry(skel_words key, skel_words counter, int rounds) {
    const uint32_t parity = key.low ^ key.high ^ 0x1bd11bda;
    skel_words x = {counter.low + key.low, counter.high + key.high};
    x = skel_threefry_rounds(x, 1, key.high, parity);
    x = skel_threefry_rounds(x, 2, parity, key.low);
    x = skel_threefry_rounds(x, 3, key.low, key.high);
    if (rounds == 13) return skel_threefry_round(x, 17);
    x = skel_threefry_rounds(x, 4, key.high, parity);
    return skel_threefry_rounds(x, 5, parity, key.low);
}

SKEL_INLINE skel_words skel_words_of(uint64_t value) {
    const skel_words words = {(uint32_t)value, (uint32_t)(value >> 32)};
    return words;
}

SKEL_INLINE skel_words skel_random_key(uint64_t seed, int64_t step) {
    return skel_threefry(skel_words_of(seed), skel_words_of((uint64_t)step), 20);
}

/* For the cell `offset` after `index`. Adding in words keeps a loop over offsets in 32-bit lanes.
 */
SKEL_INLINE skel_random skel_random_at(skel_words key, int64_t index, uint32_t offset) {
    skel_random r = {key, skel_words_of((uint64_t)index)};
    r.counter.low += offset;
    r.counter.high += r.counter.low < offset;
    return r;
}

/* What random(r) gives a function, for use outside the skeletons. */
SKEL_INLINE skel_random skel_random_for(uint64_t seed, int64_t step, int64_t index) {
    return skel_random_at(skel_random_key(seed, step), index, 0);
}

/* 64 bits for each `block`, which has a key of its own. */
SKEL_INLINE skel_words skel_random_block(skel_random r, uint32_t block) {
    r.key.high += block * 0x9e3779b9;
    return skel_threefry(r.key, r.counter, 13);
}

/* Draw `k`, from 0 to 2^30 - 1, is the same each time it is asked for. Numbering the draws keeps
   them independent of the order in which a compiler evaluates an expression. */

/* Draws 2n and 2n + 1 together cost as much as one. */
SKEL_INLINE uint32_t skel_random_bits(skel_random r, int k) {
    const skel_words words = skel_random_block(r, (uint32_t)k / 2);
    return k % 2 ? words.high : words.low;
}

/* In [0, 1): the top 24 of those bits. */
SKEL_INLINE float skel_uniform(skel_random r, int k) {
    return (float)(int32_t)(skel_random_bits(r, k) >> 8) * 0x1p-24f;
}

/* In [0, 1), with 53 bits. Independent of the draws above and below. */
SKEL_INLINE double skel_uniform_double(skel_random r, int k) {
    const skel_words words = skel_random_block(r, 0x40000000 + (uint32_t)k);
    return (double)(int32_t)(words.high >> 1) * 0x1p-31 +
           (double)(int32_t)(words.low >> 10) * 0x1p-53;
}

/* With mean 0 and variance 1, by Box and Muller's method, out to 6.6. Independent of the draws
 * above. */
SKEL_INLINE float skel_normal(skel_random r, int k) {
    const skel_words words = skel_random_block(r, 0x80000000 + (uint32_t)k);
    const float u = ((float)(int32_t)(words.high >> 1) + 0.5f) * 0x1p-31f;
    /* The sine of an angle in (-pi/2, pi/2) is distributed like that of any angle. */
    const float angle = ((float)((int32_t)words.low >> 8) + 0.5f) * (3.14159265f * 0x1p-24f),
                z = angle * angle;
    const float series =
        z * (-1 / 6.0f +
             z * (1 / 120.0f + z * (-1 / 5040.0f + z * (1 / 362880.0f + z * (-1 / 39916800.0f)))));
    return SKEL_SQRTF(-2 * skel_log_of_normal(u, 0)) * (angle + angle * series);
}

#endif
