/* Sprites are splatted onto the picture, in any fixed order if their light simply adds up. */
#include "demos/splotch/draw_sorted.h"

#include <math.h>

/* clang-format off */
SKEL_CODE(
/* The Gaussian at a pixel, within 0.05 %, and 0 beyond the cut. The polynomial is its root. */
SKEL_INLINE float weight_at(splotch_sprite s, float row, float col) {
    const float down = row - s.row, right = col - s.col;
    const float t = fmaf(down, down, right * right) * s.inverse_square;
    const float high = fmaf(0.13146369f, t * t, fmaf(-0.60370822f, t, 1.30544792f));
    const float root = fmaf(high, t * t, fmaf(-1.64049872f, t, 0.99982727f));
    return t <= 1 ? root * root : 0.0f;
}

/* 1 - e^-x within 0.03 %, for x from 0 to 1e4, by way of a polynomial for e^x - 1. */
SKEL_INLINE float opacity_of(float x) {
    const float square = x * x;
    const float high = fmaf(0.0081171399f, square, fmaf(-0.023196536f, x, 0.094168923f));
    const float excess = fmaf(fmaf(high, square, fmaf(0.13435686f, x, 0.50554587f)), square, x);
    return excess / (excess + 1);
}

SKEL_INLINE float seen_through(float behind, float emission, float weight, float gray) {
    const float source = emission / (emission + gray), depth = emission < 1e4f ? emission : 1e4f;
    return fmaf(source - behind, opacity_of(weight * depth), behind);
}
)

SKEL_BRUSH(splotch_colour, emit, (sum, in(splotch_sprite, s), index(row, col)), {
    const float weight = weight_at(s, (float)row, (float)col);
    return (splotch_colour){fmaf(weight, s.red, sum.red), fmaf(weight, s.green, sum.green),
                            fmaf(weight, s.blue, sum.blue)};
})

SKEL_BRUSH(splotch_colour, absorb,
           (behind, in(splotch_sprite, s), index(row, col), param(float, gray)), {
    const float weight = weight_at(s, (float)row, (float)col);
    return (splotch_colour){seen_through(behind.red, s.red, weight, gray),
                            seen_through(behind.green, s.green, weight, gray),
                            seen_through(behind.blue, s.blue, weight, gray)};
})
/* clang-format on */

void splotch_draw(skel_data *picture, const splotch_slot slots[], int slot_count,
                  const splotch_view *view) {
    splotch_projection projections[slot_count + 1];
    for (int k = 0; k < slot_count; k++)
        projections[k] = splotch_project(&slots[k], view, skel_shape_of(picture));
    /* With no gray absorption at all, a dark channel would be 0 / 0. */
    const skel_brush brush = view->absorbs ? absorb(fmaxf(view->gray_absorption, 1e-30f)) : emit();

    skel_fill(picture, (splotch_colour){0, 0, 0});
    if (view->absorbs && view->order != SPLOTCH_AS_READ)
        splotch_draw_sorted(picture, projections, slot_count, brush);
    else
        for (const splotch_projection *p = projections; p < projections + slot_count; p++)
            skel_splat(picture, p->function, brush, SPLOTCH_FIELDS(p->fields),
                       .interleaved = !view->absorbs);
    for (int k = 0; k < slot_count; k++) splotch_projection_free(&projections[k]);
}
