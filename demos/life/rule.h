/* The rules of Life-like cellular automata. */
#ifndef DEMOS_LIFE_RULE_H
#define DEMOS_LIFE_RULE_H

#include <skel.h>

/* clang-format off */
SKEL_CODE(
/* Bit n is set if n live neighbours bring a dead cell to life, or keep a live one alive. The
   masks are as wide as the words of cells, or gcc would use vectors of half the width. */
typedef struct {
    uint64_t birth, survival;
} life_rule;

SKEL_INLINE life_rule life_conway(void) {
    const life_rule rule = {1 << 3, 1 << 2 | 1 << 3};
    return rule;
}
)
/* clang-format on */

static inline bool life_is_conway(life_rule rule) {
    return rule.birth == life_conway().birth && rule.survival == life_conway().survival;
}

#endif
