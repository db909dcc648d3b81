// A thread folds one window: each of its rows, and then their results.
#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/lanes.cuh"
#include "cuda/kernels/rearrange_arguments.h"

namespace skel_gpu {

// The fold of leaf(0) to leaf(count - 1). Only a long one uses the stack, which is in local memory.
__forceinline__ Value fold_any(int64_t count, const auto &leaf) {
    constexpr int group = SKEL_GPU_THREAD_FOLD, levels = 36;
    Value waiting[levels];
#pragma unroll 1
    for (int64_t k = 0, top = 0;; k++) {
        const int64_t left = count - k * group;
        Value value = fold_in_thread((int)lesser<int64_t>(left, group),
                                     [&](int at) { return leaf(k * group + at); });
#pragma unroll 1
        for (int64_t bits = k; top > 0 && (bits & 1 || left <= group); bits >>= 1)
            value = Operator::apply(waiting[--top], value);
        if (left <= group) return value;
        waiting[top++] = value;
    }
}

} // namespace skel_gpu

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_pool_arguments args) {
    using namespace skel_gpu;
    using Source = Leaves<LeafFunctions>;
    const int64_t row = thread_number() / args.across.count,
                  col = thread_number() - row * args.across.count;
    if (row >= args.down.count) return;
    const int64_t first = row * args.down.stride * args.pitch + col * args.across.stride;
    static_cast<Value *>(args.map.out[0])[thread_number()] =
        fold_any(args.down.window, [&](int64_t i) {
            return fold_any(args.across.window, [&](int64_t j) {
                return as_value<Source::widens>(
                    map_cells<Source::Stage>(args.map, first + i * args.pitch + j, 1).head.cell[0]);
            });
        });
}
