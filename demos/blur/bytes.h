/* The separable blur of a matrix of uint8_t in fixed point, with 8 bits below a pixel's. A vector
   holds twice as many of those numbers as floats, and memory four times as many bytes. */
#ifndef DEMOS_BLUR_BYTES_H
#define DEMOS_BLUR_BYTES_H

#include "demos/blur/blur.h"

/* Up to here the errors of all taps together stay under one level. */
enum { BLUR_BYTES_MAX_RADIUS = 63 };

#define BLUR_PRODUCT(x, w) (uint16_t)((uint32_t)(uint16_t)(x) * (w) >> 16)

/* clang-format off */
SKEL_TAPS(uint16_t, blur_bytes, (sum, in(uint8_t, x), weight(uint16_t, w)), 0, {
    return (uint16_t)(sum + BLUR_PRODUCT(x << 8, w));
})
SKEL_TAPS(uint16_t, blur_fixed, (sum, in(uint16_t, x), weight(uint16_t, w)), 0, {
    return (uint16_t)(sum + BLUR_PRODUCT(x, w));
})
SKEL_FN(uint8_t, blur_from_fixed, (in(uint16_t, x), param(uint16_t, rounding)), {
    return (uint8_t)((uint16_t)(x + rounding) >> 8);
})
/* clang-format on */

/* Collective. A new row or column of weights. Rounding their running total keeps its end exact. */
static inline skel_data *blur_fixed_weights(blur_axis axis, bool is_row) {
    const int64_t count = 2 * axis.reach + 1;
    uint16_t values[2 * BLUR_BYTES_MAX_RADIUS + 1];
    double total = 0;
    for (int64_t k = 0, given = 0; k < count; given += values[k++]) {
        total += blur_weight(axis, k - axis.reach);
        values[k] = (uint16_t)(llround(UINT16_MAX * total) - given);
    }
    skel_data *weights = skel_matrix(uint16_t, is_row ? 1 : count, is_row ? count : 1);
    skel_scatter_rows(weights, 0, skel_rows(weights), values);
    return weights;
}

/* Collective. The radius must not exceed BLUR_BYTES_MAX_RADIUS. */
static inline blur_kernel blur_new_byte_kernel(skel_data *image, int64_t radius, double sigma) {
    const double tiniest = 0x1p-24;
    return (blur_kernel){
        .row = blur_fixed_weights(blur_make_axis(skel_cols(image), radius, sigma, tiniest), true),
        .column =
            blur_fixed_weights(blur_make_axis(skel_rows(image), radius, sigma, tiniest), false)};
}

/* Collective. `blurred` may be `image`. Each tap drops half a unit on average, which the rounding
   gives back. */
static inline void blur_apply_to_bytes(skel_data *blurred, skel_data *image, blur_kernel kernel) {
    const int64_t taps = skel_cols(kernel.row) + skel_rows(kernel.column);
    skel_stencil(blurred,
                 skel_chain(blur_bytes(kernel.column), blur_fixed(kernel.row),
                            blur_from_fixed((uint16_t)(128 + taps / 2))),
                 image, .border = SKEL_CLAMP);
}

#endif
