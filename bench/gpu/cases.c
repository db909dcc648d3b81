/* The GPU's cases, with the targets for an H100. Those with targets come first, in case the run is
   cut short. */
#include "workloads.h"

/* clang-format off */
#define AT_MEMORY_SPEED LEVEL, .target_share = 0.9
#define IMAGE MATRIX(4000, 6000)

/* The Muesli paper's comparison: one blur, by its radius, the memory that it reads and the tile. */
#define IN_MEMORY(r, memory)                                                                       \
    {"fixed-" #r "-" #memory, &gpu_blur_fixed_workload, IMAGE, .radius = r,                       \
     .settings = {{"SKEL_GPU_MEMORY", #memory}}, .point = {"gpu-fixed", "radius", #memory, r}}
#define IN_TILES(r, memory, rows, cols)                                                            \
    {"taps-" #r "-" #memory "-" #rows "x" #cols, &gpu_blur_direct_workload, IMAGE, .radius = r,    \
     .settings = {{"SKEL_GPU_MEMORY", #memory}, {"SKEL_GPU_TILE_ROWS", #rows},                     \
                  {"SKEL_GPU_TILE_COLS", #cols}},                                                  \
     .point = {"gpu-taps-" #memory, "radius", #rows "x" #cols, r}}
#define TAPS_SWEEP(r)                                                                              \
    IN_TILES(r, global, 8, 32), IN_TILES(r, global, 16, 64), IN_TILES(r, global, 64, 128),         \
    IN_TILES(r, shared, 8, 32), IN_TILES(r, shared, 16, 64), IN_TILES(r, shared, 32, 32),          \
    IN_TILES(r, shared, 32, 64), IN_TILES(r, shared, 64, 128)
#define FIXED_SWEEP(r) IN_MEMORY(r, global), IN_MEMORY(r, shared), IN_MEMORY(r, registers)

static const bench_case cases[] = {
    {"map",              &gpu_map_workload,         ARRAY(1 << 28),       AT_MEMORY_SPEED},
    {"zip",              &gpu_zip_workload,         ARRAY(1 << 28),       AT_MEMORY_SPEED},
    {"fold-sum",         &gpu_sum_workload,         ARRAY(1 << 28),       AT_MEMORY_SPEED},
    {"fold-max",         &gpu_max_workload,         ARRAY(1 << 28),       AT_MEMORY_SPEED},
    {"dot",              &gpu_dot_workload,         ARRAY(1 << 28),       AT_MEMORY_SPEED},

    {"jacobi",           &gpu_jacobi_workload,      MATRIX(16384, 16384), STEPS(200, 200), .target = 3},
    {"life-packed",      &gpu_life_packed_workload, MATRIX(16384, 16384), STEPS(200, 200), .target_rate = 13000},
    {"life-packed-huge", &gpu_life_packed_workload, MATRIX(65536, 65536), STEPS(200, 200), .target_rate = 13000},
    {"life-bytes",       &gpu_life_bytes_workload,  MATRIX(16384, 16384), STEPS(200, 200)},
    {"sweep",            &gpu_sweep_workload,       .shape = MATRIX(16384, 16384)},

    {"blur-5",           &gpu_blur_workload,        IMAGE,                .radius = 5},
    {"blur-10",          &gpu_blur_workload,        IMAGE,                .radius = 10},
    {"blur-direct-5",    &gpu_blur_direct_workload, IMAGE,                .radius = 5},
    {"blur-direct-10",   &gpu_blur_direct_workload, IMAGE,                .radius = 10},

    {"jacobi-tiny",      &gpu_jacobi_workload,      MATRIX(61, 67),       STEPS(1000, 1000)},
    {"jacobi-256",       &gpu_jacobi_workload,      MATRIX(256, 256),     STEPS(1000, 1000)},
    {"jacobi-1000",      &gpu_jacobi_workload,      MATRIX(1000, 1000),   STEPS(1000, 1000)},

    FIXED_SWEEP(1), FIXED_SWEEP(2),
    TAPS_SWEEP(1), TAPS_SWEEP(2), TAPS_SWEEP(5), TAPS_SWEEP(10),
};
/* clang-format on */

REGISTER_CASES(cases, 101)
