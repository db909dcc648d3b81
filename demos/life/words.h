/* One generation of 64 cells at once. Numbers are bit-sliced: bit b of each word of a number
   belongs to cell b, so one logic operation serves all 64 cells. */
#ifndef DEMOS_LIFE_WORDS_H
#define DEMOS_LIFE_WORDS_H

#include "demos/life/rule.h"

#define LIFE_BIT_63 ((uint64_t)1 << 63)

/* clang-format off */
SKEL_CODE(
typedef struct {
    uint64_t ones, twos;
} life_sum;

SKEL_INLINE life_sum life_add(uint64_t a, uint64_t b, uint64_t c) {
    const life_sum sum = {a ^ b ^ c, (a & b) | ((a ^ b) & c)};
    return sum;
}

SKEL_INLINE uint64_t life_choose(uint64_t which, uint64_t if_clear, uint64_t if_set) {
    return (if_clear & ~which) | (if_set & which);
}

/* The next state of cells whose 3x3 block, themselves included, holds `total` live cells. */
SKEL_INLINE uint64_t life_fate(life_rule rule, uint64_t self, int total) {
    return life_choose(self, -(uint64_t)(rule.birth >> total & 1),
                       -(uint64_t)(rule.survival << 1 >> total & 1));
}

/* The same for `total` or one more, as `ones` says. */
SKEL_INLINE uint64_t life_fates(life_rule rule, uint64_t self, int total, uint64_t ones) {
    return life_choose(ones, life_fate(rule, self, total), life_fate(rule, self, total + 1));
}

/* Adds each cell's own column to the columns beside it. `left_end` and `own_end` mask the highest
   bit in use in the word to the left and in this one; gcc would not vectorise shifts by them. */
SKEL_INLINE uint64_t life_add_across(uint64_t left, uint64_t own, uint64_t right, uint64_t left_end,
                                     uint64_t own_end, uint64_t *carry) {
    const life_sum sum = life_add(own << 1 | ((left & left_end) != 0), own,
                                  own >> 1 | (-(right & 1) & own_end));
    *carry = sum.twos;
    return sum.ones;
}

/* `left`, `own` and `right` are the sums of three rows in three neighbouring words. With a
   constant rule, the compiler reduces the tree of choices to a few operations. */
SKEL_INLINE uint64_t life_next_word(life_rule rule, uint64_t self, life_sum left, life_sum own,
                                    life_sum right, uint64_t left_end, uint64_t own_end) {
    uint64_t two, four;
    const uint64_t ones = life_add_across(left.ones, own.ones, right.ones, left_end, own_end, &two);
    const uint64_t pair = life_add_across(left.twos, own.twos, right.twos, left_end, own_end, &four);
    const uint64_t twos = two ^ pair, fours = four ^ (two & pair), eights = four & two & pair;
    const uint64_t under_4 =
        life_choose(twos, life_fates(rule, self, 0, ones), life_fates(rule, self, 2, ones));
    const uint64_t under_8 =
        life_choose(twos, life_fates(rule, self, 4, ones), life_fates(rule, self, 6, ones));
    const uint64_t next = life_choose(eights, life_choose(fours, under_4, under_8),
                                      life_fates(rule, self, 8, ones));
    return next & (2 * own_end - 1);
}

/* Masks the highest bit in use in word `j` of a row of `cols` cells. Word -1 is the last word. */
SKEL_INLINE uint64_t life_end_bit(int64_t j, int64_t cols) {
    const uint64_t in_last_word = -(uint64_t)((j == -1) | (j == (cols - 1) >> 6));
    return life_choose(in_last_word, LIFE_BIT_63, LIFE_BIT_63 >> (-cols & 63));
}
)
/* clang-format on */

/* The arguments `self`, `left`, `own` and `right` of life_next_word, from a neighbourhood. */
#define LIFE_WORDS(u) skel_at(u, 0, 0), LIFE_COLUMN(u, -1), LIFE_COLUMN(u, 0), LIFE_COLUMN(u, 1)
#define LIFE_COLUMN(u, dj) life_add(skel_at(u, -1, dj), skel_at(u, 0, dj), skel_at(u, 1, dj))

#endif
