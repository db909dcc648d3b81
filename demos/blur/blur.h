/* Gaussian blur of a matrix of float or of double, with clamped borders. */
#ifndef DEMOS_BLUR_H
#define DEMOS_BLUR_H

#include "demos/blur/weights.h"

/* clang-format off */
SKEL_TAPS(float, blur_floats, (sum, in(float, x), weight(float, w)), 0.0f, {
    return fmaf(w, x, sum);
})
SKEL_TAPS(double, blur_doubles, (sum, in(double, x), weight(double, w)), 0.0, {
    return fma(w, x, sum);
})
/* clang-format on */

/* Either `square`, or `row` and `column`. */
typedef struct {
    skel_data *square, *row, *column;
} blur_kernel;

/* Collective. The kernel for images of the shape and type of `image`. */
static inline blur_kernel blur_new_kernel(skel_data *image, int64_t radius, double sigma,
                                          bool direct) {
    const skel_kind kind = skel_kind_of(image);
    const double tiniest = kind == SKEL_DOUBLE ? DBL_MIN : FLT_MIN;
    const blur_axis down = blur_make_axis(skel_rows(image), radius, sigma, tiniest);
    const blur_axis across = blur_make_axis(skel_cols(image), radius, sigma, tiniest);
    if (direct) return (blur_kernel){.square = blur_weights(down, across, kind)};
    return (blur_kernel){.row = blur_weights(BLUR_SHARP, across, kind),
                         .column = blur_weights(down, BLUR_SHARP, kind)};
}

/* Collective. */
static inline void blur_free_kernel(blur_kernel kernel) {
    skel_free(kernel.square);
    skel_free(kernel.row);
    skel_free(kernel.column);
}

/* Collective. `blurred` may be `image`. */
static inline void blur_apply(skel_data *blurred, skel_data *image, blur_kernel kernel) {
    skel_fn (*const taps)(skel_data *) =
        skel_kind_of(image) == SKEL_DOUBLE ? blur_doubles : blur_floats;
    if (kernel.square)
        skel_stencil(blurred, taps(kernel.square), image, .border = SKEL_CLAMP);
    else
        skel_stencil(blurred, skel_chain(taps(kernel.row), taps(kernel.column)), image,
                     .border = SKEL_CLAMP);
}

#endif
