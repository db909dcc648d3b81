// What the kernels for arrays and matrices in rows share: finding cells, tiles and border values.
#pragma once

#include "cuda/kernels/sides.cuh"

namespace skel_gpu {

using Sweep = skel_sweep_arguments;

template <class Stage>
__forceinline__ Place place_for(const Sweep &args, int64_t row, int64_t col, int64_t step) {
    if constexpr (!Stage::uses_index)
        return {0, 0, 0, step};
    else
        return {wrapped(args, 0, row), wrapped(args, 1, col), args.extent[1], step};
}

// The position of a cell in a piece that starts at `begin` on the split axis.
__forceinline__ int64_t offset_in(const Sweep &args, int64_t begin, int64_t row, int64_t col) {
    return args.split_axis == 0 ? (row - begin) * args.extent[1] + col : col - begin;
}

__forceinline__ bool is_own(const Sweep &args, const skel_gpu_field &field, int64_t row,
                            int64_t col) {
    return args.split_axis == 0 ? has(field.range[0], row) && !is_outside(args, 1, col)
                                : has(field.range[0], col);
}

// A cell of a container or its halos, by virtual index.
template <class T>
__forceinline__ T fetch(const Sweep &args, const skel_gpu_field &field, int64_t row, int64_t col) {
    const bool by_rows = args.split_axis == 0;
    int64_t along = by_rows ? row : col;
    int piece = has(field.range[0], along) ? 0 : has(field.range[1], along) ? 1 : 2;
    if (!has(field.range[piece], along)) {
        along = wrapped(args, args.split_axis, along);
        piece = 0;
    }
    const int64_t offset =
        offset_in(args, field.range[piece].begin, along, by_rows ? wrapped(args, 1, col) : along);
    return static_cast<const T *>(field.cells[piece])[offset];
}

// The value at any index: from the borders, or from read(row, col) at a cell that exists.
template <class T, class Read>
__forceinline__ T value_at(const Sweep &args, const skel_gpu_input &input, int64_t row, int64_t col,
                           int64_t step, const Read &read) {
    const auto stays_outside = [&](int axis, int64_t &index) {
        if (args.goes_on[axis] || !is_outside(args, axis, index)) return false;
        index = moved_by_rules(index, args.extent[axis], input.side[axis][0].rule,
                               input.side[axis][1].rule);
        return is_outside(args, axis, index);
    };
    const bool row_outside = stays_outside(0, row), col_outside = stays_outside(1, col);
    if (!row_outside && !col_outside) return read(row, col);
    const skel_gpu_side side = row_outside ? input.side[0][row >= 0] : input.side[1][col >= 0];
    return side_value<T>(args.bound, side,
                         {wrapped(args, 0, row), wrapped(args, 1, col), args.extent[1], step});
}

// Cells by their distance from some origin.
struct Box {
    int top, bottom, left, right;
    __forceinline__ Box grown(int rows, int cols) const {
        return {top - rows, bottom + rows, left - cols, right + cols};
    }
    __forceinline__ Box within(Box other) const {
        return {greater(top, other.top), lesser(bottom, other.bottom), greater(left, other.left),
                lesser(right, other.right)};
    }
};

// Shares the cells out among the threads of the block.
template <int unrolled = 1, class Body>
__forceinline__ void for_cells(Box box, const Body &body) {
#pragma unroll 1
    for (int j = box.left + (int)threadIdx.x; j < box.right; j += (int)blockDim.x) {
#pragma unroll unrolled
        for (int i = box.top + (int)threadIdx.y; i < box.bottom; i += (int)blockDim.y) body(i, j);
    }
}

struct Tile {
    int64_t row, col;
    Box box; // from (row, col)
};

__forceinline__ Tile tile_of_block(const Sweep &args) {
    int number = 0;
    while (blockIdx.x >= args.first_tile[number + 1]) number++;
    const skel_gpu_range rows = args.region[number].along[0], cols = args.region[number].along[1];
    const unsigned tile = blockIdx.x - args.first_tile[number];
    const unsigned across = (unsigned)((cols.end - cols.begin - 1) / args.tile[1]) + 1;
    const int64_t row = rows.begin + (int64_t)(tile / across) * args.tile[0];
    const int64_t col = cols.begin + (int64_t)(tile % across) * args.tile[1];
    return {row,
            col,
            {0, (int)lesser<int64_t>(args.tile[0], rows.end - row),
             tile % across == 0 ? args.skipped_cols : 0,
             (int)lesser<int64_t>(args.tile[1], cols.end - col)}};
}

template <class Out>
__forceinline__ void store_results(const Sweep &args, int64_t row, int64_t col, const Out &out) {
    const int64_t offset = offset_in(args, args.out_begin, row, col);
    repeat<Out::size>(
        [&](auto k) { static_cast<TypeAt<k, Out> *>(args.out[k])[offset] = get<k>(out); });
}

} // namespace skel_gpu
