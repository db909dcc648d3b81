/* The cases of maps, folds and stencils. */
#include "workloads/workloads.h"

/* clang-format off */
#define HALF_THE_TIME .target = 2, .call_overhead = true

static const bench_case cases[] = {
    {"jacobi",           &jacobi_workload,          MATRIX(8192, 8192),   STEPS(200, 25), .target = 4, .target_grids = 2.2, .against = {{"halide", 2, .steps = 48}}},
    {"jacobi-residual",  &jacobi_residual_workload, MATRIX(8192, 8192),   STEPS(200, 50), .target = 4, .target_grids = 2.2, .is_slow = true},

    {"laser",            &laser_vector_workload,    MATRIX(4096, 4096),   STEPS(121, 121), .target = 1.5, .target_grids = 3},

    {"map",              &map_workload,             ARRAY(1 << 26),       LEVEL},
    {"map-in-place",     &map_in_place_workload,    ARRAY(1 << 26),       LEVEL},
    {"zip",              &zip_workload,             ARRAY(1 << 26),       LEVEL},
    {"fold-sum",         &sum_workload,             ARRAY(1 << 26),       LEVEL},
    {"fold-max",         &max_workload,             ARRAY(1 << 26),       LEVEL},
    {"argmin",           &argmin_workload,          ARRAY(1 << 26),       LEVEL},
    {"dot",              &dot_workload,             ARRAY(1 << 26),       LEVEL},
    {"sweep",            &sweep_workload,           MATRIX(8192, 8192),   LEVEL},
    {"map-index",        &map_index_workload,       ARRAY(1 << 24),       LEVEL},
    {"sweep-1d",         &sweep_1d_workload,        ARRAY(1 << 24),       LEVEL},
    {"iterate-1d",       &iterate_1d_workload,      ARRAY(1 << 24),       STEPS(100, 25), LEVEL},

    {"call-map",         &map_workload,             ARRAY(1000),          HALF_THE_TIME},
    {"call-zip",         &zip_workload,             ARRAY(1000),          HALF_THE_TIME},
    {"call-map-index",   &map_index_workload,       ARRAY(1000),          HALF_THE_TIME},
    {"call-fold",        &sum_workload,             ARRAY(1000),          HALF_THE_TIME},
    {"call-dot",         &dot_workload,             ARRAY(1000),          HALF_THE_TIME},
    {"call-sweep-1d",    &sweep_1d_workload,        ARRAY(1000),          HALF_THE_TIME},
    {"call-sweep-2d",    &sweep_workload,           MATRIX(25, 40),       HALF_THE_TIME},

    {"pointer-map",      &pointer_map_workload,     ARRAY(1 << 22),       LEVEL, .macro = &map_workload},
    {"pointer-fold",     &pointer_fold_workload,    ARRAY(1 << 22),       LEVEL, .macro = &sum_workload},
    {"pointer-sweep",    &pointer_sweep_workload,   MATRIX(2048, 2048),   LEVEL, .macro = &sweep_workload},
};
/* clang-format on */

REGISTER_CASES(cases, 101)
