/* The game of life and its relatives, with a byte or a bit per cell. Conway's rule has functions
   of its own because a rule that is known at compile time costs far fewer operations. */
#ifndef DEMOS_LIFE_H
#define DEMOS_LIFE_H

#include "demos/life/board.h"
#include "demos/life/words.h"

#define LIFE_NEIGHBOURS(u)                                                                         \
    (uint8_t)(skel_at(u, -1, -1) + skel_at(u, -1, 0) + skel_at(u, -1, 1) + skel_at(u, 0, -1) +     \
              skel_at(u, 0, 1) + skel_at(u, 1, -1) + skel_at(u, 1, 0) + skel_at(u, 1, 1))

/* clang-format off */
SKEL_FN(uint8_t, life_conway_byte, (around(uint8_t, u, 1)), {
    return (uint8_t)(LIFE_NEIGHBOURS(u) | skel_at(u, 0, 0)) == 3;
})

/* Bytes can be compared in vectors but not shifted, so the rule is searched rather than indexed. */
SKEL_FN(uint8_t, life_rule_byte, (around(uint8_t, u, 1), param(life_rule, rule)), {
    const uint8_t neighbours = LIFE_NEIGHBOURS(u);
    uint8_t fates = 0; /* bit 0 for a dead cell, bit 1 for a live one */
    SKEL_UNROLL for (uint8_t n = 0; n <= 8; n++) {
        const uint8_t listed = (uint8_t)((rule.birth >> n & 1) | (rule.survival >> n & 1) << 1);
        fates |= neighbours == n ? listed : (uint8_t)0;
    }
    return (uint8_t)(fates & (skel_at(u, 0, 0) + 1)) != 0;
})

SKEL_FN(uint64_t, life_conway_full_word, (around(uint64_t, u, 1)), {
    return life_next_word(life_conway(), LIFE_WORDS(u), LIFE_BIT_63, LIFE_BIT_63);
})

SKEL_FN(uint64_t, life_conway_word, (around(uint64_t, u, 1), index(i, j), param(int64_t, cols)), {
    return life_next_word(life_conway(), LIFE_WORDS(u), life_end_bit(j - 1, cols),
                          life_end_bit(j, cols));
})

SKEL_FN(uint64_t, life_rule_word,
        (around(uint64_t, u, 1), index(i, j), param(int64_t, cols), param(life_rule, rule)), {
    return life_next_word(rule, LIFE_WORDS(u), life_end_bit(j - 1, cols), life_end_bit(j, cols));
})
/* clang-format on */

/* The function for a matrix of uint8_t. */
static inline skel_fn life_byte_step(life_rule rule) {
    return life_is_conway(rule) ? life_conway_byte() : life_rule_byte(rule);
}

/* The function for the words of a life_board that is `cols` cells wide. */
static inline skel_fn life_word_step(life_rule rule, int64_t cols) {
    if (!life_is_conway(rule)) return life_rule_word(cols, rule);
    return cols % 64 == 0 ? life_conway_full_word() : life_conway_word(cols);
}

/* Collective. Advances either form, on a torus or among cells that stay dead. */
static inline void life_evolve(skel_data *state, skel_fn step, int64_t generations, bool wraps) {
    skel_iterate(state, step, generations, .border = wraps ? SKEL_WRAP : skel_constant(0));
}

#endif
