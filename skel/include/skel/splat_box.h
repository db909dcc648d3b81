/* The cells that an element covers in skel_splat. This file is also compiled as device code, whose
   prelude stands in for the include. */
#ifndef SKEL_SPLAT_BOX_H
#define SKEL_SPLAT_BOX_H

#ifndef SKEL_INLINE
#include "compiler.h"
#endif

/* `bottom` and `right` are excluded. Any values are allowed, and all zeros cover nothing. */
typedef struct {
    int32_t top, bottom, left, right;
} skel_box;

enum { SKEL_LONGEST_IMAGE_SIDE = 1 << 30 };

/* The first index at or after `x`, and the first one after it. NaN gives an empty range. */
SKEL_INLINE int32_t skel_index_from(float x) {
    x = x < 0x1p30f ? x : 0x1p30f;
    x = x > 0 ? x : 0;
    return (int32_t)x + ((float)(int32_t)x < x);
}

SKEL_INLINE int32_t skel_index_after(float x) {
    x = x > -1 ? x : -1;
    x = x < 0x1p30f ? x : 0x1p30f;
    return (int32_t)x + ((float)(int32_t)x <= x);
}

/* The cells within `reach` of a point along both axes; none if any of the three is NaN. */
SKEL_INLINE skel_box skel_box_around(float row, float col, float reach) {
    const skel_box box = {skel_index_from(row - reach), skel_index_after(row + reach),
                          skel_index_from(col - reach), skel_index_after(col + reach)};
    return box;
}

SKEL_INLINE bool skel_box_is_empty(skel_box box) {
    return (box.top >= box.bottom) | (box.left >= box.right);
}

SKEL_INLINE int32_t skel_index_within(int32_t index, int32_t low, int32_t high) {
    index = index < low ? low : index;
    return (index > high ? high : index) - low;
}

/* What lies within `frame`, counted from the frame's corner. */
SKEL_INLINE skel_box skel_box_within(const skel_box *box, skel_box frame) {
    const skel_box within = {skel_index_within(box->top, frame.top, frame.bottom),
                             skel_index_within(box->bottom, frame.top, frame.bottom),
                             skel_index_within(box->left, frame.left, frame.right),
                             skel_index_within(box->right, frame.left, frame.right)};
    return within;
}

#endif
