/* Canny's edge detector, on a matrix of floats from 0 for black to 1 for white. */
#ifndef DEMOS_CANNY_H
#define DEMOS_CANNY_H

#include "demos/blur/blur.h"

/* clang-format off */
SKEL_CODE(
    enum { CANNY_NONE, CANNY_WEAK, CANNY_EDGE };
    enum { CANNY_ACROSS, CANNY_DOWN, CANNY_DOWN_RIGHT, CANNY_DOWN_LEFT };
)

/* Sobel's slope, and the nearest of four directions to it: tan 22.5° is 0.414. */
SKEL_FN(float, canny_gradient, (around(float, u, 1), out(int32_t, direction)), {
    const float falling = skel_at(u, 1, 1) - skel_at(u, -1, -1);
    const float rising = skel_at(u, -1, 1) - skel_at(u, 1, -1);
    const float dx = falling + rising + 2 * (skel_at(u, 0, 1) - skel_at(u, 0, -1));
    const float dy = falling - rising + 2 * (skel_at(u, 1, 0) - skel_at(u, -1, 0));
    *direction = fabsf(dy) <= 0.41421356f * fabsf(dx)   ? CANNY_ACROSS
                 : fabsf(dx) <= 0.41421356f * fabsf(dy) ? CANNY_DOWN
                 : dx * dy > 0                          ? CANNY_DOWN_RIGHT
                                                        : CANNY_DOWN_LEFT;
    return sqrtf(dx * dx + dy * dy) / 8;
})

/* Keeps a slope that is the steepest in its direction; of two equals, the first. */
SKEL_FN(float, canny_thin, (around(float, slope, 1), in(int32_t, direction)), {
    const float here = skel_at(slope, 0, 0);
    const float before[] = {skel_at(slope, 0, -1), skel_at(slope, -1, 0),
                            skel_at(slope, -1, -1), skel_at(slope, -1, 1)};
    const float after[] = {skel_at(slope, 0, 1), skel_at(slope, 1, 0),
                           skel_at(slope, 1, 1), skel_at(slope, 1, -1)};
    int is_peak = 0;
    SKEL_UNROLL for (int k = 0; k < 4; k++)
        is_peak |= (direction == k) & (here > before[k]) & (here >= after[k]);
    return is_peak ? here : 0;
})

SKEL_FN(uint8_t, canny_grade, (in(float, slope), param(float, low), param(float, high)), {
    return (uint8_t)((slope > low) + (slope > high));
})

/* A weak pixel that touches an edge becomes part of it. */
SKEL_FN(uint8_t, canny_spread, (around(uint8_t, grade, 1)), {
    uint8_t near = 0;
    SKEL_UNROLL for (int k = 0; k < 9; k++) near |= skel_at(grade, k / 3 - 1, k % 3 - 1);
    const uint8_t here = skel_at(grade, 0, 0);
    return here == CANNY_WEAK && near & CANNY_EDGE ? (uint8_t)CANNY_EDGE : here;
})

SKEL_FN(bool, canny_is_edge, (in(uint8_t, grade)), { return grade == CANNY_EDGE; })
/* clang-format on */

/* Collective. Sets the matrix of bool `edges`, and returns the steps that hysteresis took. The
   thresholds are the contrasts of sharp steps, whose slope falls as they are smoothed. */
static inline int64_t canny_find_edges(skel_data *edges, skel_data *grey, double sigma, double low,
                                       double high) {
    enum { CHECK_EVERY = 16 };
    const double step_width = sqrt(4 + 2 * M_PI * sigma * sigma);
    const blur_kernel smooth = blur_new_kernel(grey, (int64_t)ceil(3 * sigma), sigma, false);
    skel_data *grades = skel_like(uint8_t, grey);

    skel_stencil(grades,
                 skel_chain(blur_floats(smooth.row), blur_floats(smooth.column), canny_gradient(),
                            canny_thin(),
                            canny_grade((float)(low / step_width), (float)(high / step_width))),
                 grey, .border = SKEL_CLAMP);
    const skel_progress hysteresis =
        skel_iterate(grades, canny_spread(), skel_rows(grey) * skel_cols(grey), .tolerance = 1,
                     .every = CHECK_EVERY);
    skel_map(edges, canny_is_edge(), grades);

    skel_free(grades);
    blur_free_kernel(smooth);
    return hysteresis.steps;
}

#endif
