// Folding across the lanes of a warp. The generated source has defined `Operator`.
#pragma once

#include "cuda/kernels/support.cuh"

namespace skel_gpu {

using Value = Operator::Value;

struct Identity {
    using In = Tuple<Value>;
    using Out = In;
    static constexpr bool uses_index = false, uses_row_and_col = false, uses_plane = false;
    template <class Reader>
    static __forceinline__ Out apply(const unsigned char *, Place, const Reader &reader) {
        return {reader.template at<Value, 0>(0, 0), {}};
    }
};

template <bool widens, class T>
__forceinline__ Value as_value(const T &result) {
    if constexpr (widens)
        return (Value)result;
    else
        return same_bits<Value>(result);
}

// Every lane of a group gets the fold of its first `present` lanes' values.
__forceinline__ Value fold_lanes(Value value, int lane, int lanes, int present) {
#pragma unroll
    for (int gap = 1; gap < SKEL_GPU_WARP; gap *= 2) {
        if (gap >= lanes) break;
        const Value other =
            shuffled(value, [&](unsigned word) { return __shfl_xor_sync(all_lanes, word, gap); });
        const bool is_right = lane & gap;
        const Value left = is_right ? other : value, right = is_right ? value : other;
        const bool has_right = present == SKEL_GPU_WARP || (lane & -2 * gap) + gap < present;
        value = has_right ? Operator::apply(left, right) : left;
    }
    return value;
}

// The fold of leaf(0) to leaf(count - 1), for 1 to SKEL_GPU_THREAD_FOLD of them.
__forceinline__ Value fold_in_thread(int count, const auto &leaf) {
    constexpr int levels = 4;
    static_assert(1 << levels == SKEL_GPU_THREAD_FOLD);
    Value waiting[levels] = {}, value = {};
#pragma unroll 1
    for (int k = 0; k < count; k++) {
        value = leaf(k);
        bool climbs = true;
#pragma unroll
        for (int level = 0; level < levels; level++) {
            if (climbs && k >> level & 1) {
                value = Operator::apply(waiting[level], value);
            } else if (climbs && k < count - 1) {
                waiting[level] = value;
                climbs = false;
            }
        }
    }
    return value;
}

// What gives the leaves: the first of the functions, whose result is widened if there is a second.
template <class Functions>
struct Leaves {
    using Stage = TypeAt<0, Functions>;
    static constexpr bool widens = Functions::size > 1;
};
template <>
struct Leaves<Tuple<>> : Leaves<Tuple<Identity>> {};

} // namespace skel_gpu
