/* The blur demo's three forms, against OpenCV's GaussianBlur, which is separable, and Halide. */
#include "bench/baseline/baseline.h"
#include "bench/baseline/halide.h"
#include "data.h"
#include "demos/blur/bytes.h"
#include "workloads.h"

#include <stdlib.h>

SKEL_FN(uint8_t, noise_byte, (index(i)), { return (uint8_t)life_hash(1, (uint64_t)i); })

static void create_pixels(trial *t) {
    t->libskel.x = skel_matrix(uint8_t, t->shape.rows, t->shape.cols);
    t->libskel.out = skel_like(uint8_t, t->libskel.x);
    skel_map_index(t->libskel.x, noise_byte());
    const blur_kernel kernel = blur_new_byte_kernel(t->libskel.x, t->radius, sigma_of(t));
    t->libskel.y = kernel.row;
    t->libskel.z = kernel.column;
}

static void pixels_libskel(trial *t) {
    blur_apply_to_bytes(t->libskel.out, t->libskel.x,
                        (blur_kernel){.row = t->libskel.y, .column = t->libskel.z});
}

SKEL_UNUSED static void mirror_image(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, t->radius, 0);
    t->baseline.out = slab_blank_like(&t->baseline.x);
}

/* The peers sum the taps in another order. Floats lie within [-1, 1). Bytes may differ by two
   levels, as OpenCV's weights have only 8 bits. */
SKEL_UNUSED static bool close_image(trial *t) {
    const raw_view view = view_of(t->libskel.out);
    const void *const ours = view.cells, *const theirs = t->baseline.out.cells;
    bool close = true;
    for (int64_t k = 0; k < slab_cells(&t->baseline.out); k++)
        close &= view.cell_size == 1
                     ? abs(((const uint8_t *)ours)[k] - ((const uint8_t *)theirs)[k]) <= 2
                     : fabsf(((const float *)ours)[k] - ((const float *)theirs)[k]) <= 1e-5f;
    skel_view_end(t->libskel.out);
    return close;
}

#ifdef BENCH_OPENCV
static void run_opencv(trial *t) {
    baseline_opencv_blur(&t->baseline.out, &t->baseline.x, sigma_of(t));
}
static const peer opencv = {"opencv", mirror_image, run_opencv, .agree = close_image};
#else
static const peer opencv = {"opencv", .missing = "built without OpenCV (libopencv-imgproc-dev)"};
#endif

#ifdef BENCH_HALIDE
/* Halide takes the form that libskel does. Only the separable one has weights in `z`. */
static void prepare_halide(trial *t) {
    mirror_image(t);
    t->baseline.own =
        halide_compile_blur(&t->baseline.out, &t->baseline.x, sigma_of(t), !t->libskel.z);
}
static void run_halide(trial *t) { halide_blur(t->baseline.own, &t->baseline.out, &t->baseline.x); }
static void release_halide(trial *t) { halide_release(t->baseline.own); }
static const peer halide = {"halide", prepare_halide, run_halide, close_image,
                            .release = release_halide};
#else
static const peer halide = {"halide", .missing = NO_HALIDE};
#endif

const workload blur_workload = {MEGAPIXELS, create_separable, .run_libskel = separable_libskel,
                                .peers = {&opencv, &halide}},
               blur_bytes_workload = {MEGAPIXELS, create_pixels, .run_libskel = pixels_libskel,
                                      .peers = {&opencv, &halide}},
               blur_direct_workload = {MEGAPIXELS, create_direct, .run_libskel = direct_libskel,
                                       .peers = {&halide}};

/* clang-format off */
#define PHOTO MATRIX(4000, 6000)
#define AHEAD .against = {{"opencv", .target = 2}, {"halide", .target = 1.25}}

static const bench_case cases[] = {
    {"blur-2",         &blur_workload,        PHOTO, .radius = 2,  AHEAD},
    {"blur-5",         &blur_workload,        PHOTO, .radius = 5,  AHEAD},
    {"blur-10",        &blur_workload,        PHOTO, .radius = 10, AHEAD},
    {"blur-20",        &blur_workload,        PHOTO, .radius = 20, AHEAD},
    {"blur-bytes-2",   &blur_bytes_workload,  PHOTO, .radius = 2,  AHEAD},
    {"blur-bytes-5",   &blur_bytes_workload,  PHOTO, .radius = 5,  AHEAD},
    {"blur-bytes-20",  &blur_bytes_workload,  PHOTO, .radius = 20, AHEAD},
    {"blur-direct-2",  &blur_direct_workload, PHOTO, .radius = 2,  .against = {{"halide", .target = 0.95}}},
    {"blur-direct-10", &blur_direct_workload, PHOTO, .radius = 10, .against = {{"halide", .target = 0.95}}},
};
/* clang-format on */

REGISTER_CASES(cases, 107)
