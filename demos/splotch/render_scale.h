/* Bringing a particle's colour and intensity to [0, 1]. */
#ifndef DEMOS_SPLOTCH_RENDER_SCALE_H
#define DEMOS_SPLOTCH_RENDER_SCALE_H

#include "demos/splotch/render.h"

#include <math.h>

/* clang-format off */
SKEL_CODE(
/* A splotch_scale with its range known. */
typedef struct {
    float factor, low, slope, base;
    uint32_t takes_log, takes_asinh; /* masks */
} splotch_ramp;

/* `mask` is all ones or all zeros. gcc would not vectorise ?: on several conditions that are the
   same for every particle. */
SKEL_INLINE float splotch_pick(uint32_t mask, float if_set, float if_clear) {
    return skel_float_of_bits((skel_bits_of_float(if_set) & mask) |
                              (skel_bits_of_float(if_clear) & ~mask));
}

/* NaN gives `low`. */
SKEL_INLINE float splotch_clamp(float x, float low, float high) {
    x = x > low ? x : low;
    return x < high ? x : high;
}

/* One logarithm serves both transforms, since a vector loop computes whatever it may need. */
SKEL_INLINE float splotch_transformed(float value, splotch_ramp ramp) {
    const float size = fabsf(value), hypotenuse = size < 1e9f ? sqrtf(size * size + 1) : size;
    const float logarithm =
        skel_portable_log(splotch_pick(ramp.takes_asinh, size + hypotenuse, value));
    const float log_ten = value > 0 ? logarithm * 0.43429448f : -38.0f;
    const float area_sine = size < 0.01f ? value : value < 0 ? -logarithm : logarithm;
    return splotch_pick(ramp.takes_log, log_ten, splotch_pick(ramp.takes_asinh, area_sine, value));
}

SKEL_INLINE float splotch_normalised(float raw, splotch_ramp ramp) {
    const float value = splotch_transformed(raw * ramp.factor, ramp);
    return splotch_clamp((value - ramp.low) * ramp.slope + ramp.base, 0, 1);
}

/* Saves the root, for a ramp that takes no asinh. */
SKEL_INLINE float splotch_normalised_plainly(float raw, splotch_ramp ramp) {
    ramp.takes_asinh = 0;
    return splotch_normalised(raw, ramp);
}
)
/* clang-format on */

static inline uint32_t splotch_mask(bool is_set) { return is_set ? UINT32_MAX : 0; }

/* Collective. If the first field is NULL, the ramp treats every finite value as 1. */
splotch_ramp splotch_ramp_for(splotch_scale scale, skel_data *const fields[], int count);

#endif
