/* The hash behind checksums. Checkpoint files store its sums, so it can never change. */
#ifndef SKEL_DIST_HASH_H
#define SKEL_DIST_HASH_H

#include <skel/compiler.h>

/* SplitMix64's increment and finaliser. */
SKEL_INLINE uint64_t skel_hash(uint64_t word, uint64_t place) {
    uint64_t x = word + (place + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

/* The sum, modulo 2^64, of the hash of every word of `count` elements with its place in a sequence,
   in which they start at element `first`. A sum does not care who adds which terms. A word has the
   most of 1, 2, 4 or 8 bytes that divide `size`. */
uint64_t skel_sum_hashes(const void *elements, size_t size, int64_t first, int64_t count);

#endif
