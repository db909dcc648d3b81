// A block draws a tile, and each of its warps a patch, with a cell in each lane's registers. The
// warp tests 32 of the tile's strokes at once, and each lane then visits only those that cover its
// own cell: strokes smaller than the patch are drawn side by side.
#include "cuda/kernels/splat_arguments.h"
#include "cuda/kernels/support.cuh"

namespace skel_gpu {

using Brush = TypeAt<0, Stages>;
using Cell = TypeAt<0, Brush::In>;
using Record = TypeAt<1, Brush::In>;

constexpr int patch_cols = 8, patch_rows = SKEL_GPU_WARP / patch_cols;

struct BrushReader {
    const Brush::In &inputs;
    template <class T, int k>
    __forceinline__ T at(int, int) const {
        return get<k>(inputs);
    }
};

__forceinline__ int first_entry_of(const skel_tile_arguments &args, uint32_t tile) {
    int low = 0, high = (int)args.entries;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (args.tile_of[middle] < tile)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Each lane has a range, and gets the lanes whose ranges hold `mine`, which is below `count`.
template <int count>
__forceinline__ unsigned lanes_covering(int mine, int begin, int end) {
    unsigned covering = 0;
#pragma unroll
    for (int k = 0; k < count; k++) {
        const unsigned lanes = __ballot_sync(all_lanes, k >= begin && k < end);
        if (k == mine) covering = lanes;
    }
    return covering;
}

struct Stroke {
    skel_box box; // within the patch
    Record record;
};

// The record of a stroke that misses the patch is not read.
__forceinline__ Stroke fetch(const skel_tile_arguments &args, int entry, int end, skel_box patch) {
    Stroke stroke = {};
    if (entry >= end) return stroke;
    const uint32_t number = args.stroke_of[entry];
    const auto box = vector_at<1>(args.boxes + number);
    stroke.box = skel_box_within(box.cell, patch);
    if (skel_box_is_empty(stroke.box)) return stroke;
    const auto record = vector_at<1>(static_cast<Record *>(args.records) + number);
    stroke.record = record.cell[0];
    return stroke;
}

} // namespace skel_gpu

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_tile_arguments args) {
    using namespace skel_gpu;
    constexpr int side = SKEL_GPU_TILE_SIDE, patches_across = side / patch_cols;
    const int tile = blockIdx.x, warp = threadIdx.x / SKEL_GPU_WARP,
              lane = threadIdx.x % SKEL_GPU_WARP;
    const int top =
        args.frame.top + tile / args.tile_cols * side + warp / patches_across * patch_rows;
    const int left = tile % args.tile_cols * side + warp % patches_across * patch_cols;
    const skel_box patch = {top, lesser(top + patch_rows, args.frame.bottom), left,
                            lesser(left + patch_cols, args.frame.right)};
    const int begin = first_entry_of(args, tile), end = first_entry_of(args, tile + 1);
    if (begin == end || skel_box_is_empty(patch)) return;

    const int down = lane / patch_cols, across = lane % patch_cols;
    const Place place = {top + down, left + across, args.frame.right};
    const bool has_cell = place.row < patch.bottom && place.col < patch.right;
    Cell *const cells = static_cast<Cell *>(args.cells);
    const int64_t at = (place.row - args.frame.top) * place.grid_cols + place.col;
    Brush::In inputs = {};
    if (has_cell) get<0>(inputs) = cells[at];

    Stroke next = fetch(args, begin + lane, end, patch);
    for (int first = begin; first < end; first += SKEL_GPU_WARP) {
        const Stroke own = next;
        next = fetch(args, first + SKEL_GPU_WARP + lane, end, patch);
        if (!__ballot_sync(all_lanes, !skel_box_is_empty(own.box))) continue;
        unsigned hits = lanes_covering<patch_rows>(down, own.box.top, own.box.bottom) &
                        lanes_covering<patch_cols>(across, own.box.left, own.box.right);
        for (; __ballot_sync(all_lanes, hits != 0); hits &= hits - 1) {
            const int holder = hits ? __ffs((int)hits) - 1 : lane;
            get<1>(inputs) = shuffled(
                own.record, [&](unsigned word) { return __shfl_sync(all_lanes, word, holder); });
            if (hits) get<0>(inputs) = Brush::apply(args.bound, place, BrushReader{inputs}).head;
        }
    }
    if (has_cell) cells[at] = get<0>(inputs);
}
