// One step of one stage, with every neighbour read from global memory. Serves any radius.
#include "cuda/kernels/probe.cuh"

namespace skel_gpu {

using Stage = TypeAt<0, Stages>;

struct InteriorReader {
    const Sweep &args;
    int64_t row, col;
    template <class T, int k>
    __forceinline__ T at(int rows, int cols) const {
        const skel_gpu_field &field = args.source[k];
        const T *centre = static_cast<const T *>(field.cells[0]) +
                          offset_in(args, field.range[0].begin, row, col);
        return centre[rows * args.extent[1] + cols];
    }
};

// Out of line, as a wide function may read in hundreds of places.
template <class T>
__noinline__ T read_anywhere(const Sweep &args, int k, int64_t row, int64_t col) {
    return value_at<T>(args, input_number(args, k), row, col, args.first_step,
                       [&](int64_t i, int64_t j) { return fetch<T>(args, args.source[k], i, j); });
}

struct RimReader {
    const Sweep &args;
    int64_t row, col;
    template <class T, int k>
    __forceinline__ T at(int rows, int cols) const {
        return read_anywhere<T>(args, k, row + rows, col + cols);
    }
};

__forceinline__ bool is_interior(const Sweep &args, int64_t row, int64_t col) {
    const int rows = args.reach[0], cols = args.reach[1];
    bool inside = true;
    repeat<Stage::In::size>([&](auto k) {
        inside &= is_own(args, args.source[k], row - rows, col - cols) &&
                  is_own(args, args.source[k], row + rows, col + cols);
    });
    return inside;
}

} // namespace skel_gpu

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK, 1)
    skel_main(const __grid_constant__ skel_sweep_arguments args) {
    using namespace skel_gpu;
    const Tile tile = tile_of_block(args);
    for_cells(tile.box, [&](int i, int j) {
        const int64_t row = tile.row + i, col = tile.col + j;
        const Place place = place_for<Stage>(args, row, col, args.first_step);
        store_results(args, row, col,
                      is_interior(args, row, col)
                          ? Stage::apply(args.bound, place, InteriorReader{args, row, col})
                          : Stage::apply(args.bound, place, RimReader{args, row, col}));
    });
    record_outputs(args, tile, 0);
}
