/* The border rules, once for all devices. This file is also compiled as device code, so it includes
   nothing: the includer provides int64_t and the SKEL_BORDER_ constants. */
#ifndef SKEL_DIST_BORDER_H
#define SKEL_DIST_BORDER_H

/* Moves an index on an axis of n cells by the rules of its low and high side. The result is inside,
   or beyond a side whose rule gives a value. */
static inline int64_t skel_border_index(int64_t index, int64_t n, int low_rule, int high_rule) {
    while (index < 0 || index >= n) {
        const int rule = index < 0 ? low_rule : high_rule;
        if (rule == SKEL_BORDER_WRAP) return (index % n + n) % n;
        if (rule != SKEL_BORDER_CLAMP && rule != SKEL_BORDER_MIRROR) break;
        if (rule == SKEL_BORDER_CLAMP || n == 1) return index < 0 ? 0 : n - 1;
        index = index < 0 ? -index : 2 * (n - 1) - index;
    }
    return index;
}

#endif
