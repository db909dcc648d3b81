/* The cases of maps, folds and stencils. */
#include "workloads/workloads.h"

/* clang-format off */
#define HALF_THE_TIME .target = 2, .call_overhead = true

/* Cases with a memory target come first, before OpenCV can have kept any memory. */
static const bench_case cases[] = {
    {"jacobi",           &jacobi_workload,          MATRIX(8192, 8192),   STEPS(200, 25), .target = 4, .target_grids = 2.2, .against = {{"halide", 2, .steps = 48}}},
    {"jacobi-residual",  &jacobi_residual_workload, MATRIX(8192, 8192),   STEPS(200, 50), .target = 4, .target_grids = 2.2},

    {"laser",            &laser_vector_workload,    MATRIX(4096, 4096),   STEPS(121, 121), .target = 1.5, .target_grids = 3},
    {"laser-direct",     &laser_direct_workload,    MATRIX(4096, 4096),   STEPS(121, 50), .target = 15},

    {"map",              &map_workload,             ARRAY(1 << 26),       LEVEL},
    {"map-in-place",     &map_in_place_workload,    ARRAY(1 << 26),       LEVEL},
    {"zip",              &zip_workload,             ARRAY(1 << 26),       LEVEL},
    {"fold-sum",         &sum_workload,             ARRAY(1 << 26),       LEVEL},
    {"fold-max",         &max_workload,             ARRAY(1 << 26),       LEVEL},
    {"argmin",           &argmin_workload,          ARRAY(1 << 26),       LEVEL},
    {"dot",              &dot_workload,             ARRAY(1 << 26),       LEVEL},
    {"sweep",            &sweep_workload,           MATRIX(8192, 8192),   LEVEL},

    {"call-map",         &map_workload,             ARRAY(1000),          HALF_THE_TIME},
    {"call-zip",         &zip_workload,             ARRAY(1000),          HALF_THE_TIME},
    {"call-map-index",   &map_index_workload,       ARRAY(1000),          HALF_THE_TIME},
    {"call-fold",        &sum_workload,             ARRAY(1000),          HALF_THE_TIME},
    {"call-dot",         &dot_workload,             ARRAY(1000),          HALF_THE_TIME},
    {"call-sweep-1d",    &sweep_1d_workload,        ARRAY(1000),          HALF_THE_TIME},
    {"call-sweep-2d",    &sweep_workload,           MATRIX(25, 40),       HALF_THE_TIME},

    {"pointer-map",      &pointer_map_workload,     .shape = ARRAY(1 << 24)},
    {"pointer-fold",     &pointer_fold_workload,    .shape = ARRAY(1 << 24)},
    {"pointer-sweep",    &pointer_sweep_workload,   .shape = MATRIX(4096, 4096)},

    {"shape-jacobi-tiny", &jacobi_workload,         MATRIX(61, 67),       STEPS(1000, 1000)},
    {"shape-jacobi-1000", &jacobi_workload,         MATRIX(1000, 1000),   STEPS(200, 200)},
    {"shape-jacobi-odd",  &jacobi_workload,         MATRIX(5003, 4099),   STEPS(100, 25)},
    {"shape-jacobi-thin", &jacobi_workload,         MATRIX(400000, 37),   STEPS(50, 25)},
    {"shape-fold-thin",   &sum_workload,            .shape = MATRIX(400000, 37)},
    {"shape-map-1e5",     &map_workload,            .shape = ARRAY(100000)},
    {"shape-map-1e6",     &map_workload,            .shape = ARRAY(1000000)},
    {"shape-iterate-1d",  &iterate_1d_workload,     ARRAY(1 << 24),       STEPS(100, 25)},
};
/* clang-format on */

REGISTER_CASES(cases, 101)
