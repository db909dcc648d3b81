// The borders of a grid. `args` is of any stencil kernel. The generated source has defined
// `BorderFunctions` and the SKEL_BORDER_ constants.
#pragma once

#include "cuda/kernels/support.cuh"
#include "dist/border.h"

namespace skel_gpu {

// Kept out of line, as it divides and is rarely needed.
__noinline__ int64_t moved_by_rules(int64_t index, int64_t n, int low_rule, int high_rule) {
    return skel_border_index(index, n, low_rule, high_rule);
}

__forceinline__ bool has(skel_gpu_range range, int64_t index) {
    return index >= range.begin && index < range.end;
}

__forceinline__ bool is_outside(const auto &args, int axis, int64_t index) {
    return (uint64_t)index >= (uint64_t)args.extent[axis];
}

__forceinline__ int64_t wrapped(const auto &args, int axis, int64_t index) {
    if (!args.wraps[axis] || !is_outside(args, axis, index)) return index;
    return moved_by_rules(index, args.extent[axis], SKEL_BORDER_WRAP, SKEL_BORDER_WRAP);
}

__forceinline__ const skel_gpu_input &input_number(const auto &args, int number) {
    return bound_value<skel_gpu_input>(args.bound,
                                       args.inputs_at + number * sizeof(skel_gpu_input));
}

template <class T>
__forceinline__ T side_value(const unsigned char *bound, skel_gpu_side side, Place place) {
    if (side.rule != SKEL_BORDER_FUNCTION) return bound_value<T>(bound, side.offset);
    T value = {};
    repeat<BorderFunctions::size>([&](auto k) {
        using Function = TypeAt<k, BorderFunctions>;
        if constexpr (sizeof(TypeAt<0, typename Function::Out>) == sizeof(T))
            if (side.function == k)
                value = same_bits<T>(Function::apply(bound + side.offset, place, 0).head);
    });
    return value;
}

} // namespace skel_gpu
