/* Element-wise skeletons and folds. Every product in a map is exact, so a baseline that fuses it
   with the addition still gives the same bits. */
#include "bench/baseline/baseline.h"
#include "data.h"
#include "workloads.h"

SKEL_FN(float, ramp, (index(i)), { return 0.5f * (float)(int)i; })

static void map_baseline(trial *t) { baseline_map(&t->baseline.out, &t->baseline.x); }
const workload map_workload = {GIGABYTES(8), create_x_out, mirror_containers,
                               map_libskel,  map_baseline, .agree = same_out};

static void in_place_baseline(trial *t) { baseline_map(&t->baseline.x, &t->baseline.x); }
const workload map_in_place_workload = {GIGABYTES(8),     create_x,          mirror_containers,
                                        in_place_libskel, in_place_baseline, .agree = same_x};

static void zip_baseline(trial *t) {
    baseline_zip(&t->baseline.out, &t->baseline.x, &t->baseline.y);
}
const workload zip_workload = {GIGABYTES(12), create_x_y_out, mirror_containers,
                               zip_libskel,   zip_baseline,   .agree = same_out};

static void index_libskel(trial *t) { skel_map_index(t->libskel.x, ramp()); }
static void index_baseline(trial *t) { baseline_map_index(&t->baseline.x); }
const workload map_index_workload = {GIGABYTES(4),  create_x,       mirror_containers,
                                     index_libskel, index_baseline, .agree = same_x};

static void sum_baseline(trial *t) { t->baseline.number = baseline_sum(&t->baseline.x); }
const workload sum_workload = {GIGABYTES(4), create_x,     mirror_containers,
                               sum_libskel,  sum_baseline, .agree = close_sum};

static void max_baseline(trial *t) { t->baseline.number = baseline_max(&t->baseline.x); }
const workload max_workload = {GIGABYTES(4), create_x,     mirror_containers,
                               max_libskel,  max_baseline, .agree = same_number};

static void argmin_libskel(trial *t) { t->libskel.number = (double)skel_argmin(t->libskel.x); }
static void argmin_baseline(trial *t) {
    t->baseline.number = (double)baseline_argmin(&t->baseline.x);
}
const workload argmin_workload = {GIGABYTES(4),   create_x,        mirror_containers,
                                  argmin_libskel, argmin_baseline, .agree = same_number};

static void dot_baseline(trial *t) {
    t->baseline.number = baseline_dot(&t->baseline.x, &t->baseline.y);
}
const workload dot_workload = {GIGABYTES(8), create_x_y,   mirror_containers,
                               dot_libskel,  dot_baseline, .agree = close_sum};

static float affine_function(float x) { return 0.5f * x + 1.0f; }
static void affine_callback(const skel_cell *cell, void *context SKEL_UNUSED) {
    skel_out(float, cell, 0) = affine_function(skel_in(float, cell, 0));
}
static void pointer_map_libskel(trial *t) {
    skel_map(t->libskel.out, skel_pointer(affine_callback), t->libskel.x);
}
static void pointer_map_baseline(trial *t) {
    baseline_pointer_map(&t->baseline.out, &t->baseline.x, affine_function);
}
const workload pointer_map_workload = {
    GIGACELLS,           create_x_out,         mirror_containers,
    pointer_map_libskel, pointer_map_baseline, .agree = same_out};

static float add_function(float left, float right) { return left + right; }
static void add_callback(void *result, const void *left, const void *right,
                         void *context SKEL_UNUSED) {
    *(float *)result = add_function(*(const float *)left, *(const float *)right);
}
static void pointer_fold_libskel(trial *t) {
    fold_x(t, skel_pointer_op(float, add_callback, NULL, 0));
}
static void pointer_fold_baseline(trial *t) {
    t->baseline.number = baseline_pointer_fold(&t->baseline.x, add_function, 0);
}
const workload pointer_fold_workload = {
    GIGACELLS,         create_x, mirror_containers, pointer_fold_libskel, pointer_fold_baseline,
    .agree = close_sum};
