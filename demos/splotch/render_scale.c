#include "demos/splotch/render_scale.h"

#include <float.h>

/* clang-format off */
SKEL_CODE(typedef struct { float low, high; } extent;)

SKEL_OP(extent, cover, (a, b), ((extent){INFINITY, -INFINITY}), {
    return (extent){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
})

SKEL_FN(extent, extent_of, (in(float, raw), param(float, factor), param(float, floor)), {
    const float value = raw * factor;
    const bool counts = (value > floor) & (value <= FLT_MAX);
    return (extent){counts ? value : INFINITY, counts ? value : -INFINITY};
})
/* clang-format on */

static splotch_ramp transform_of(splotch_scale scale) {
    return (splotch_ramp){.factor = scale.factor,
                          .takes_log = splotch_mask(scale.transform == SPLOTCH_LOG),
                          .takes_asinh = splotch_mask(scale.transform == SPLOTCH_ASINH)};
}

/* The transforms rise, so it is enough to transform the two extremes. */
splotch_scale splotch_find_range(splotch_scale scale, skel_data *const fields[], int count) {
    if (!isnan(scale.min) && !isnan(scale.max)) return scale;
    const splotch_ramp ramp = transform_of(scale);
    extent all = {INFINITY, -INFINITY};
    for (int k = 0; k < count && fields[k]; k++) {
        extent one;
        skel_map_fold(&one, cover, extent_of(scale.factor, ramp.takes_log ? 0 : -INFINITY),
                      fields[k]);
        all = (extent){fminf(all.low, one.low), fmaxf(all.high, one.high)};
    }
    if (all.low > all.high) all = (extent){1, 1};
    if (isnan(scale.min)) scale.min = splotch_transformed(all.low, ramp);
    if (isnan(scale.max)) scale.max = splotch_transformed(all.high, ramp);
    return scale;
}

splotch_ramp splotch_ramp_for(splotch_scale scale, skel_data *const fields[], int count) {
    scale = splotch_find_range(scale, fields, count);
    splotch_ramp ramp = transform_of(scale);
    ramp.low = scale.min;
    ramp.slope = scale.max > scale.min ? (float)(1 / ((double)scale.max - scale.min)) : 0;
    ramp.base = scale.max == scale.min ? 1.0f : 0.0f;
    if (fields[0]) return ramp;
    ramp.factor = 1;
    return (splotch_ramp){.base = splotch_normalised(1, ramp)};
}
