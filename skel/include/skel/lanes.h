/* What the stencil loops do with whole vectors, whatever their elements. Nothing here is for
   programs to use. */
#ifndef SKEL_LANES_H
#define SKEL_LANES_H

#include "compiler.h"

/* A vector as long as a cache line straddles two whenever it is loaded a cell to the left or right,
   and then costs two loads. So the loop carries a cell's own row in registers, and shifts the
   neighbours out of those into a local array, where skel_at finds them. The array is free only with
   a compiler that forwards stores to loads after it has vectorised. */
#if !defined(__clang__) && !defined(SKEL_SANITIZED) && defined(__x86_64__)
#define SKEL_SHIFTS_ROWS 1
#define SKEL_SHUFFLE __builtin_shuffle
#else
#define SKEL_SHIFTS_ROWS 0
#define SKEL_SHUFFLE(low, high, words) (low)
#endif

/* Words of packed bits are left out: their functions are short of arithmetic units, not of loads.
 */
#define SKEL_SHIFTS(T, group, radius)                                                              \
    (SKEL_SHIFTS_ROWS && (group) * sizeof(T) == 64 && (radius) * sizeof(T) <= 64 &&                \
     (radius) > __builtin_types_compatible_p(T, uint64_t))

typedef unsigned skel_line __attribute__((vector_size(64), may_alias, aligned(1)));

/* The line that begins so many bytes, a constant up to 64, into two that adjoin. */
SKEL_INLINE void skel_line_within(skel_line *to, const skel_line *low,
                                  const skel_line *high SKEL_UNUSED, unsigned bytes) {
    const skel_line words SKEL_UNUSED =
        (skel_line){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + bytes / 4;
    const skel_line first = SKEL_SHUFFLE(*low, *high, words);
    const unsigned bits = bytes % 4 * 8;
    *to = first;
    if (bits) *to = first >> bits | SKEL_SHUFFLE(*low, *high, words + 1) << (32 - bits);
}

/* Sets lines[0] to end with the `bytes` before `cells`, and lines[1] to begin at `cells`. */
SKEL_INLINE void skel_lines_begin(skel_line lines[2], const void *cells, unsigned bytes) {
    const skel_line before = *(const skel_line *)((const char *)cells - bytes);
    skel_line_within(&lines[0], &before, &before, bytes);
    lines[1] = *(const skel_line *)cells;
}

/* Sets near[d] to the line that is d cells from lines[1], and moves on to the line at `next`. */
SKEL_INLINE void skel_lines_advance(skel_line lines[2], const void *next, skel_line *near,
                                    unsigned radius, unsigned size) {
    const skel_line after = *(const skel_line *)next;
    *near = lines[1];
    SKEL_UNROLL for (unsigned d = 1; d <= radius; d++) {
        skel_line_within(near - d, &lines[0], &lines[1], 64 - d * size);
        skel_line_within(near + d, &lines[1], &after, d * size);
    }
    lines[0] = lines[1];
    lines[1] = after;
}

/* Copies every other cell, from cell `first`, which is 0 or 1. `bytes` is a constant multiple of
   the vector's size, and `size` is 1, 2, 4 or 8. */
/* clang-format off */
#define SKEL_DEFINE_KEEP(isa, target, vector_bytes, unused)                                        \
    SKEL_INLINE target void skel_keep_##isa(void *to, const void *from, size_t bytes, size_t size, \
                                            int64_t first) {                                       \
        typedef long long vector __attribute__((vector_size(vector_bytes), may_alias, aligned(1))); \
        static const long long odd_words[] = {0, -1, 0, -1, 0, -1, 0, -1};                         \
        const long long even_cells = size == 1 ? 0x00ff00ff00ff00ff : size == 2 ? 0x0000ffff0000ffff \
                                   : size == 4 ? 0x00000000ffffffffLL : -1;                        \
        const vector kept = (*(const vector *)odd_words & -(long long)(size == 8)) ^ (even_cells ^ -first); \
        SKEL_UNROLL for (size_t k = 0; k < bytes / (vector_bytes); k++)                            \
            ((vector *)to)[k] = (((vector *)to)[k] & ~kept) | (((const vector *)from)[k] & kept);  \
    }
/* clang-format on */
SKEL_FOR_ISAS(SKEL_DEFINE_KEEP, ~)

#endif
