/* Scan on a GPU: up the tree a level of units at a time, and down again. */
#include "cuda/kernel.h"

SKEL_OP(int64_t, add_counts, (a, b), 0, { return a + b; })

__attribute__((constructor)) static void mark_as_library(void) { skel_this_unit.is_library = true; }

static void scan_level(skel_gpu *gpu, const skel_gpu_kernel *kernel, skel_scan_arguments args,
                       size_t size) {
    const int64_t lane_cells = kernel->recipe.lane_cells,
                  units = args.map.count / (SKEL_GPU_WARP * lane_cells);
    skel_memory totals = {0};
    if (units > 0) {
        totals = skel_memory_borrow(&gpu->memory, (size_t)units * size, 1);
        args.units = totals.bytes;
        skel_launch(gpu, kernel->main, skel_shape_for(units * SKEL_GPU_WARP), &args, sizeof args);
        scan_level(gpu, kernel,
                   (skel_scan_arguments){.map = {.count = units,
                                                 .is_aligned = true,
                                                 .in = {totals.bytes},
                                                 .out = {totals.bytes}},
                                         .carry = args.carry,
                                         .is_upper = true,
                                         .inclusive = true},
                   size);
    }
    skel_launch(gpu, kernel->second, skel_shape_for(skel_divide_up(args.map.count + 1, lane_cells)),
                &args, sizeof args);
    skel_memory_hand_back(&totals);
}

void skel_gpu_scan(skel_device *device, const skel_map_job *job, const skel_op *op,
                   const void *carry, bool inclusive) {
    skel_gpu *gpu = skel_gpu_of(device);
    skel_scan_arguments args = {.inclusive = inclusive};
    const skel_gpu_kernel *kernel =
        skel_prepare_map(gpu, job, SKEL_SCAN_KERNEL, op->info, 1, &args.map);
    skel_memory start = skel_gpu_value(gpu, carry, op->type.size);
    args.carry = start.bytes;
    scan_level(gpu, kernel, args, op->type.size);
    skel_memory_hand_back(&start);
}

void skel_gpu_running_sums(skel_gpu *gpu, int64_t *counts, int64_t length, bool inclusive) {
    const skel_map_job job = {
        .cells = {0, length}, .in = {(char *)counts}, .out = {(char *)counts}};
    skel_gpu_scan(&gpu->device, &job, &add_counts, add_counts.identity, inclusive);
}
