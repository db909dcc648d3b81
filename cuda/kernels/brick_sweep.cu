// One step of one stage on a brick of a cube or of a matrix in blocks, with every neighbour read
// from global memory. A thread goes through a few planes, whose cells it then finds in cache.
#include "cuda/kernels/sides.cuh"

namespace skel_gpu {

using Stage = TypeAt<0, Stages>;
using Arguments = skel_brick_arguments;

struct Index {
    int64_t along[3]; // row, column, plane
};

__forceinline__ int64_t length(skel_gpu_range range) { return range.end - range.begin; }

__forceinline__ int64_t offset_in(const skel_gpu_brick &brick, const Index &at) {
    const skel_gpu_range *along = brick.along;
    return ((at.along[2] - along[2].begin) * length(along[0]) + at.along[0] - along[0].begin) *
               length(along[1]) +
           at.along[1] - along[1].begin;
}

// A cell of a container or its frame, by virtual index.
template <class T>
__forceinline__ T fetch(const Arguments &args, const skel_gpu_framed &field, Index at) {
    skel_gpu_brick slab = field.outer;
    int piece = 0;
    repeat<3>([&](auto k) {
        constexpr int axis = (k + 2) % 3; // the slowest first
        const skel_gpu_range own = field.own.along[axis];
        int64_t &index = at.along[axis];
        if (!has(slab.along[axis], index)) index = wrapped(args, axis, index);
        if (piece) return;
        if (has(own, index)) {
            slab.along[axis] = own;
            return;
        }
        piece = 1 + 2 * axis + (index >= own.end);
        slab.along[axis] = index < own.begin ? skel_gpu_range{slab.along[axis].begin, own.begin}
                                             : skel_gpu_range{own.end, slab.along[axis].end};
    });
    return static_cast<const T *>(field.cells[piece])[offset_in(slab, at)];
}

__forceinline__ Place place_at(const Arguments &args, const Index &at) {
    return {wrapped(args, 0, at.along[0]),
            wrapped(args, 1, at.along[1]),
            args.extent[1],
            args.step,
            nullptr,
            wrapped(args, 2, at.along[2]),
            args.extent[0]};
}

// Out of line, as a wide function may read in hundreds of places.
template <class T>
__noinline__ T read_anywhere(const Arguments &args, int k, int64_t row, int64_t col,
                             int64_t plane) {
    const skel_gpu_input &input = input_number(args, k);
    Index at = {row, col, plane};
    const skel_gpu_side *side = nullptr;
    repeat<3>([&](auto n) {
        constexpr int axis = (4 - n) % 3; // the slowest has the last word
        int64_t &index = at.along[axis];
        if (args.wraps[axis] || !is_outside(args, axis, index)) return;
        index = moved_by_rules(index, args.extent[axis], input.side[axis][0].rule,
                               input.side[axis][1].rule);
        if (is_outside(args, axis, index)) side = &input.side[axis][index >= 0];
    });
    return side ? side_value<T>(args.bound, *side, place_at(args, at))
                : fetch<T>(args, args.source[k], at);
}

template <bool is_interior>
struct Reader {
    const Arguments &args;
    Index cell;
    template <class T, int k>
    __forceinline__ T at(int rows, int cols, int planes = 0) const {
        if constexpr (!is_interior)
            return read_anywhere<T>(args, k, cell.along[0] + rows, cell.along[1] + cols,
                                    cell.along[2] + planes);
        const skel_gpu_brick &own = args.source[k].own;
        const T *centre = static_cast<const T *>(args.source[k].cells[0]) + offset_in(own, cell);
        return centre[(planes * length(own.along[0]) + rows) * length(own.along[1]) + cols];
    }
};

} // namespace skel_gpu

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK, 1)
    skel_main(const __grid_constant__ skel_brick_arguments args) {
    using namespace skel_gpu;
    const skel_gpu_range *region = args.region.along, *inner = args.interior.along;
    const unsigned across = blockIdx.x % args.tiles[1], rest = blockIdx.x / args.tiles[1];
    Index at = {region[0].begin + (int64_t)(rest % args.tiles[0]) * blockDim.y + threadIdx.y,
                region[1].begin + (int64_t)across * blockDim.x + threadIdx.x,
                region[2].begin + (int64_t)(rest / args.tiles[0]) * SKEL_GPU_THREAD_PLANES};
    if (at.along[0] >= region[0].end || at.along[1] >= region[1].end) return;
    const bool may_be_interior = has(inner[0], at.along[0]) && has(inner[1], at.along[1]);
    const int64_t end = lesser<int64_t>(at.along[2] + SKEL_GPU_THREAD_PLANES, region[2].end);
#pragma unroll 1
    for (; at.along[2] < end; at.along[2]++) {
        const Place place = Stage::uses_index ? place_at(args, at) : Place{0, 0, 0, args.step};
        const auto results = may_be_interior && has(inner[2], at.along[2])
                                 ? Stage::apply(args.bound, place, Reader<true>{args, at})
                                 : Stage::apply(args.bound, place, Reader<false>{args, at});
        repeat<Stage::Out::size>([&](auto k) {
            static_cast<TypeAt<k, Stage::Out> *>(args.out[k])[offset_in(args.own, at)] =
                get<k>(results);
        });
    }
}
