/* The order of sort keys, as that of unsigned codes. Compiled both as host C and as device code. */
#ifndef SKEL_DIST_ORDER_H
#define SKEL_DIST_ORDER_H

#ifndef SKEL_INLINE
#include <skel/compiler.h>
#endif

/* Masks on the bits of a key. */
typedef struct {
    uint64_t all, sign;
    uint64_t flip, flip_if_negative;
    uint64_t largest; /* a magnitude above this is a NaN */
} skel_order;

/* `Word` is an unsigned type that holds the keys. A NaN may come back as another. */
#define SKEL_FLIPPED(Word, order, bits)                                                            \
    ((bits) ^ ((bits) & (Word)(order).sign ? (Word)(order).flip_if_negative : 0))
#define SKEL_KEY_OF(Word, order, code) SKEL_FLIPPED(Word, order, (code) ^ (Word)(order).flip)
#define SKEL_CODE_OF(Word, order, bits)                                                            \
    (((bits) & ~(Word)(order).sign) > (Word)(order).largest                                        \
         ? (Word)(order).all                                                                       \
         : SKEL_FLIPPED(Word, order, bits) ^ (Word)(order).flip)

SKEL_INLINE uint64_t skel_code_of(skel_order order, uint64_t bits) {
    return SKEL_CODE_OF(uint64_t, order, bits);
}

/* Element k of unsigned integers of 1, 2, 4 or 8 bytes, which may stand for any type. */
SKEL_INLINE uint64_t skel_word_at(const void *words, size_t size, int64_t k) {
    return size == 4   ? ((const uint32_t *)words)[k]
           : size == 8 ? ((const uint64_t *)words)[k]
           : size == 2 ? ((const uint16_t *)words)[k]
                       : ((const uint8_t *)words)[k];
}

SKEL_INLINE void skel_set_word(void *words, size_t size, int64_t k, uint64_t word) {
    if (size == 4)
        ((uint32_t *)words)[k] = (uint32_t)word;
    else if (size == 8)
        ((uint64_t *)words)[k] = word;
    else if (size == 2)
        ((uint16_t *)words)[k] = (uint16_t)word;
    else
        ((uint8_t *)words)[k] = (uint8_t)word;
}

/* Element k of int32_t or int64_t. */
SKEL_INLINE int64_t skel_index_at(const void *indices, size_t size, int64_t k) {
    return size == 4 ? ((const int32_t *)indices)[k] : ((const int64_t *)indices)[k];
}

/* How many of `count` rising numbers are at most `limit`. */
SKEL_INLINE int64_t skel_count_up_to(const int64_t *numbers, int64_t count, int64_t limit) {
    int64_t low = 0;
    while (low < count) {
        const int64_t middle = (low + count) / 2;
        if (numbers[middle] <= limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#endif
