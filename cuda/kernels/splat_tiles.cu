// Lists the tiles that strokes touch: skel_main counts them, and skel_second writes a batch.
#include "cuda/kernels/splat_arguments.h"
#include "cuda/kernels/support.cuh"

namespace skel_gpu {

// Empty if the stroke is not seen.
__forceinline__ skel_box tiles_of(const skel_tile_arguments &args, int64_t stroke) {
    constexpr int side = SKEL_GPU_TILE_SIDE;
    const auto given = vector_at<1>(args.boxes + stroke);
    const skel_box box = skel_box_within(given.cell, args.frame);
    if (skel_box_is_empty(box)) return {};
    return {box.top / side, (box.bottom - 1) / side + 1, box.left / side,
            (box.right - 1) / side + 1};
}

} // namespace skel_gpu

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_tile_arguments args) {
    const int64_t stroke = skel_gpu::thread_number();
    if (stroke >= args.strokes) return;
    const skel_box tiles = skel_gpu::tiles_of(args, stroke);
    args.ends[stroke] = (int64_t)(tiles.bottom - tiles.top) * (tiles.right - tiles.left);
}

// A thread for each entry, so that a huge box is no slower than many small ones.
extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_second(const __grid_constant__ skel_tile_arguments args) {
    const int64_t at = skel_gpu::thread_number(), entry = args.first_entry + at;
    if (at >= args.entries) return;
    const int64_t stroke = skel_count_up_to(args.ends, args.strokes, entry);
    const skel_box tiles = skel_gpu::tiles_of(args, stroke);
    const uint32_t k = (uint32_t)(entry - (stroke ? args.ends[stroke - 1] : 0));
    const uint32_t width = tiles.right - tiles.left;
    args.tile_of[at] = (tiles.top + k / width) * args.tile_cols + tiles.left + k % width;
    args.stroke_of[at] = (uint32_t)stroke;
}
