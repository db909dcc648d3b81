// Folds rows of varying lengths. A thread folds its row if that is short. Its warp then takes the
// longer ones together, one after another.
#include "cuda/kernels/lanes.cuh"

namespace skel_gpu {

template <class T>
__forceinline__ T from_lane(const T &value, int lane) {
    return shuffled(value, [&](unsigned word) { return __shfl_sync(all_lanes, word, lane); });
}

// Lane k keeps the subtree of 2^k rounds that waits for its sibling.
__forceinline__ Value fold_in_warp(const Value *values, int64_t length, int lane) {
    Value waiting = {}, value = {};
    for (int64_t round = 0; round * SKEL_GPU_WARP < length; round++) {
        const int64_t left = length - round * SKEL_GPU_WARP;
        const int present = (int)lesser<int64_t>(left, SKEL_GPU_WARP);
        if (lane < present) value = values[round * SKEL_GPU_WARP + lane];
        value = from_lane(fold_lanes(value, lane, SKEL_GPU_WARP, present), 0);
        int level = 0;
        for (; round >> level & 1 || (left == present && round >> level); level++)
            if (round >> level & 1) value = Operator::apply(from_lane(waiting, level), value);
        if (lane == level) waiting = value;
    }
    return value;
}

} // namespace skel_gpu

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_ragged_arguments args) {
    using namespace skel_gpu;
    const int64_t row = thread_number();
    const int lane = threadIdx.x % SKEL_GPU_WARP;
    int64_t begin = 0, length = -1;
    if (row < args.rows) {
        begin = row ? args.ends[row - 1] : args.ragged_from;
        length = args.ends[row] - begin > args.longest ? -1 : args.ends[row] - begin;
    }
    const Value *values = static_cast<const Value *>(args.map.in[0]);
    begin -= args.ragged_from;
    Value result = *static_cast<const Value *>(args.identity);
    if (length > 0 && length <= SKEL_GPU_THREAD_FOLD)
        result = fold_in_thread((int)length, [&](int k) { return values[begin + k]; });
    for (unsigned rest = __ballot_sync(all_lanes, length > SKEL_GPU_THREAD_FOLD); rest;
         rest &= rest - 1) {
        const int owner = __ffs(rest) - 1;
        const Value folded =
            fold_in_warp(values + from_lane(begin, owner), from_lane(length, owner), lane);
        if (lane == owner) result = folded;
    }
    if (length >= 0) static_cast<Value *>(args.map.out[0])[row] = result;
}
