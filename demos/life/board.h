/* A bit-packed board: making one, counting it, and converting to and from a byte per cell. */
#ifndef DEMOS_LIFE_BOARD_H
#define DEMOS_LIFE_BOARD_H

#include <skel.h>

/* Cell (i, j) is bit j % 64 of word (i, j / 64). Bits beyond the last column are zero. */
typedef struct {
    skel_data *words;
    int64_t cols;
} life_board;

/* clang-format off */
SKEL_CODE(
/* Value number `index` of the SplitMix64 generator (Steele, Lea and Flood). */
SKEL_INLINE uint64_t life_hash(uint64_t seed, uint64_t index) {
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}
)

SKEL_FN(uint64_t, life_random_word,
        (index(i, j), param(int64_t, cols), param(uint64_t, key), param(uint64_t, threshold)), {
    const uint64_t first = (uint64_t)(i * cols + 64 * j), used = (uint64_t)(cols - 64 * j);
    uint64_t word = 0;
    for (uint64_t bit = 0; bit < 64; bit++)
        word |= (uint64_t)(life_hash(key, first + bit) >> 11 < threshold) << bit;
    return used < 64 ? word & (((uint64_t)1 << used) - 1) : word;
})
/* clang-format on */

SKEL_FN(int64_t, life_count_word, (in(uint64_t, word)), { return __builtin_popcountll(word); })

/* Collective. A new board of dead cells. */
static inline life_board life_new_board(int64_t rows, int64_t cols) {
    return (life_board){skel_matrix(uint64_t, rows, (cols + 63) / 64), cols};
}

/* Collective. Each cell lives with probability `density`, decided by the seed and its index. */
static inline void life_randomise(life_board board, double density, uint64_t seed) {
    const uint64_t threshold = (uint64_t)(density * 0x1p53);
    skel_map_index(board.words, life_random_word(board.cols, life_hash(seed, 0), threshold));
}

/* Collective. */
static inline int64_t life_population(life_board board) {
    int64_t population = 0;
    skel_map_fold(&population, skel_sum, life_count_word(), board.words);
    return population;
}

/* Collective. The number of rows that this rank holds of both forms of a board. */
static inline int64_t life_shared_rows(life_board board, skel_data *cells) {
    const skel_range packed = skel_local_rows(board.words), plain = skel_local_rows(cells);
    skel_require(packed.begin == plain.begin && packed.end == plain.end,
                 "the packed and the plain board are split differently over the ranks");
    return packed.end - packed.begin;
}

/* Collective. A new matrix of uint8_t, 1 for a live cell and 0 for a dead one. */
static inline skel_data *life_unpack(life_board board) {
    skel_data *cells = skel_matrix(uint8_t, skel_rows(board.words), board.cols);
    const int64_t rows = life_shared_rows(board, cells);
    const uint64_t *word = skel_view_read(uint64_t, board.words);
    uint8_t *cell = skel_view_write(uint8_t, cells);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t left = board.cols; left > 0; left -= 64) {
            const uint64_t bits = *word++;
            for (int64_t bit = 0; bit < (left < 64 ? left : 64); bit++) *cell++ = bits >> bit & 1;
        }
    skel_view_end(cells);
    skel_view_end(board.words);
    return cells;
}

/* Collective. The reverse of life_unpack, into a board of the same size. */
static inline void life_pack(life_board board, skel_data *cells) {
    const int64_t rows = life_shared_rows(board, cells);
    uint64_t *word = skel_view_write(uint64_t, board.words);
    const uint8_t *cell = skel_view_read(uint8_t, cells);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t left = board.cols; left > 0; left -= 64) {
            uint64_t bits = 0;
            for (int64_t bit = 0; bit < (left < 64 ? left : 64); bit++)
                bits |= (uint64_t)*cell++ << bit;
            *word++ = bits;
        }
    skel_view_end(cells);
    skel_view_end(board.words);
}

#endif
