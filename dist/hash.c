#include "dist/hash.h"

#include "dist/geometry.h"
#include "dist/settings.h"
#include <string.h>

#define SUM_WORDS(Word)                                                                            \
    for (size_t k = 0; k < count; k++) {                                                           \
        Word word;                                                                                 \
        memcpy(&word, words + k * sizeof word, sizeof word);                                       \
        sum += skel_hash(word, first + k);                                                         \
    }

#define DEFINE_SUM(isa, target, vector_bytes, unused)                                              \
    SKEL_LOOP target uint64_t sum_##isa(const char *words, size_t word_size, size_t count,         \
                                        uint64_t first) {                                          \
        uint64_t sum = 0;                                                                          \
        switch (word_size) {                                                                       \
        case 1: SUM_WORDS(uint8_t) break;                                                          \
        case 2: SUM_WORDS(uint16_t) break;                                                         \
        case 4: SUM_WORDS(uint32_t) break;                                                         \
        default: SUM_WORDS(uint64_t) break;                                                        \
        }                                                                                          \
        return sum;                                                                                \
    }
SKEL_FOR_ISAS(DEFINE_SUM, ~)

static uint64_t (*const sum_words[])(const char *, size_t, size_t, uint64_t) = SKEL_ISA_TABLE(sum);

uint64_t skel_sum_hashes(const void *elements, size_t size, int64_t first, int64_t count) {
    const size_t word_size = (size_t)skel_lowest_bit((int64_t)size | 8), words = size / word_size;
    return sum_words[skel_isa()](elements, word_size, (size_t)count * words, (size_t)first * words);
}
