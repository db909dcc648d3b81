#include "demos/splotch/sample.h"

#include <math.h>

enum { SAMPLE_SIZE = 1 << 17, SEED = 1 };

/* clang-format off */
/* One cell from each equal stretch; a fixed stride would pick out planes of a lattice. */
SKEL_FN(int64_t, pick, (index(k), param(double, stretch), random(r)), {
    const int64_t first = (int64_t)((double)k * stretch), end = (int64_t)((double)(k + 1) * stretch);
    return first + (int64_t)(skel_uniform_double(r, 0) * (double)(end - first));
})

SKEL_FN(bool, is_above, (in(float, x), param(float, least)), { return x > least && isfinite(x); })
/* clang-format on */

skel_data *sample_of(skel_data *values) {
    const skel_shape shape = skel_shape_of(values);
    const int64_t cells = shape.rows * shape.cols, size = cells < SAMPLE_SIZE ? cells : SAMPLE_SIZE;
    skel_data *indices = skel_array(int64_t, size), *sample = skel_like(float, indices);
    skel_map_index(indices, pick(size < cells ? (double)cells / SAMPLE_SIZE : 1, SEED));
    skel_take(sample, values, indices);
    skel_free(indices);
    return sample;
}

bool sample_quantiles(skel_data *values, float least, double fractions[], int count) {
    skel_data *sample = sample_of(values);
    const int64_t size = skel_filter(sample, is_above(least), sample);
    skel_sort(sample);
    for (int k = 0; size && k < count; k++)
        fractions[k] = skel_get(float, sample, llround(fractions[k] * (double)(size - 1)));
    skel_free(sample);
    return size > 0;
}
