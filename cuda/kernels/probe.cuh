// The fold of each step's results for a series; see skel_probe. The generated source defines
// SKEL_HAS_OPERATOR if there is one.
#pragma once

#include "cuda/kernels/grid.cuh"

#ifdef SKEL_HAS_OPERATOR
#include "cuda/kernels/lanes.cuh"
#endif

namespace skel_gpu {

struct OutputReader {
    const Sweep &args;
    int64_t row, col;
    template <class T, int k>
    __forceinline__ T at(int, int) const {
        return static_cast<const T *>(args.out[k])[offset_in(args, args.out_begin, row, col)];
    }
};

// For all threads of the block, once they have computed a step. reader_at(i, j) reads its results
// at a cell of the tile. A group of lanes takes a block, in rounds if it is longer than a warp.
template <class ReaderAt>
__forceinline__ void record(const Sweep &args, const Tile &tile, int step,
                            const ReaderAt &reader_at) {
#ifdef SKEL_HAS_OPERATOR
    using Stage = Leaves<LeafFunctions>::Stage;
    __syncthreads();
    const skel_gpu_probe &probe = args.probe;
    const auto from_tile = [](int64_t index, int64_t origin) {
        return (int)clamped<int64_t>(index - origin, -1, 1 << 30);
    };
    const skel_gpu_range *along = probe.region.along;
    const Box box =
        tile.box.within({from_tile(along[0].begin, tile.row), from_tile(along[0].end, tile.row),
                         from_tile(along[1].begin, tile.col), from_tile(along[1].end, tile.col)});
    if (box.top >= box.bottom || box.left >= box.right) return;
    const int lanes = lesser<int>(probe.block, SKEL_GPU_WARP), rounds = probe.block / lanes;
    const int thread = threadIdx.y * blockDim.x + threadIdx.x, lane = thread & (lanes - 1);
    const int across = (box.right - box.left - 1) / probe.block + 1,
              blocks = across * (box.bottom - box.top);
    for (int first = 0; first < blocks; first += SKEL_GPU_BLOCK / lanes) {
        const int number = first + thread / lanes;
        const int i = box.top + number / across, left = box.left + number % across * probe.block;
        const int length = number < blocks ? lesser(box.right - left, probe.block) : 0;
        Value of_my_round = {};
        for (int round = 0; round < rounds; round++) {
            const int j = left + round * lanes + lane;
            Value value = {};
            if (j < left + length) {
                const Place place = {tile.row + i, tile.col + j, args.extent[1],
                                     args.first_step + step};
                value = as_value<Leaves<LeafFunctions>::widens>(
                    Stage::apply(args.bound + probe.bound_at, place, reader_at(i, j)).head);
            }
            value = fold_lanes(value, lane, lanes, lesser(length - round * lanes, lanes));
            if (lane == round) of_my_round = value;
        }
        const Value value = fold_lanes(of_my_round, lane, rounds, (length + lanes - 1) / lanes);
        const int64_t row = step * probe.rows + tile.row + i - probe.origin[0];
        if (lane == 0 && length > 0)
            static_cast<Value *>(
                probe.partials)[row * probe.blocks_per_row + ((tile.col + left - probe.origin[1]) >>
                                                              (__ffs(probe.block) - 1))] = value;
    }
#endif
}

__forceinline__ void record_outputs(const Sweep &args, const Tile &tile, int step) {
    record(args, tile, step, [&](int i, int j) {
        return OutputReader{args, tile.row + i, tile.col + j};
    });
}

} // namespace skel_gpu
