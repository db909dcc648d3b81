/* The blur demo's two forms. Both face OpenCV's GaussianBlur, which is separable. */
#include "workloads.h"

#ifdef BENCH_OPENCV

#include "bench/baseline/baseline.h"
#include "data.h"

#include <math.h>

static void mirror_image(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, t->radius, 0);
    t->baseline.out = slab_blank_like(&t->baseline.x);
}

/* Pixels lie within [-1, 1), and OpenCV sums the taps in another order. */
static bool close_image(trial *t) {
    const float *const ours = skel_view_read(float, t->libskel.out);
    const float *const theirs = t->baseline.out.cells;
    bool close = true;
    for (int64_t k = 0; k < slab_cells(&t->baseline.out); k++)
        close &= fabsf(ours[k] - theirs[k]) <= 1e-5f;
    skel_view_end(t->libskel.out);
    return close;
}

static void opencv(trial *t) {
    baseline_opencv_blur(&t->baseline.out, &t->baseline.x, sigma_of(t));
}
const workload blur_workload = {MEGAPIXELS,        create_separable, mirror_image,
                                separable_libskel, opencv,           .agree = close_image};

const workload blur_direct_workload = {MEGAPIXELS,     create_direct, mirror_image,
                                       direct_libskel, opencv,        .agree = close_image};

#else

static const char no_opencv[] = "built without OpenCV (libopencv-imgproc-dev)";
const workload blur_workload = {.missing = no_opencv},
               blur_direct_workload = {.missing = no_opencv};

#endif
