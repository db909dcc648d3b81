/* Hashes for user functions, whose result changes if any value, or their order, is wrong. */
#ifndef TESTS_MIX_H
#define TESTS_MIX_H

#include <skel.h>

/* clang-format off */
SKEL_CODE(
    static inline uint32_t mix(uint32_t hash, uint32_t value) {
        return (hash ^ hash >> 15) * 2654435761u + value;
    }

    static inline uint32_t mix_place(uint32_t hash, int64_t row, int64_t col, int64_t step) {
        return mix(mix(mix(hash, (uint32_t)row), (uint32_t)col), (uint32_t)step);
    }
)
/* clang-format on */

#endif
