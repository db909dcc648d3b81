// Applying an element-wise stage to the few consecutive cells of one thread. The generated source
// has defined `lane_cells`.
#pragma once

#include "cuda/kernels/support.cuh"

namespace skel_gpu {

template <class T>
using Cells = Vector<T, lane_cells>;

template <class Inputs>
struct CellReader {
    const Inputs &inputs;
    int cell;
    template <class T, int k>
    __forceinline__ T at(int, int) const {
        return get<k>(inputs).cell[cell];
    }
};

// Gives the results of the `count` cells from `offset`, one or more; the other results are unset.
template <class Stage>
__forceinline__ auto map_cells(const skel_map_arguments &args, int64_t offset, int count) {
    using In = typename Stage::In;
    using Out = typename Stage::Out;
    using Inputs = typename In::template Each<Cells>;
    Inputs inputs;
    const bool is_vector = count == lane_cells && offset % lane_cells == 0 && args.is_aligned;
    repeat<In::size>([&](auto k) {
        auto *from = (TypeAt<k, In> *)args.in[k] + offset;
        if (is_vector) {
            get<k>(inputs) = vector_at<lane_cells>(from);
            return;
        }
#pragma unroll
        for (int v = 0; v < lane_cells; v++) get<k>(inputs).cell[v] = from[v < count ? v : 0];
    });

    Place place = {0, args.first_cell + offset, args.grid_cols, args.step,
                   args.work + thread_number() * args.work_bytes};
    if constexpr (Stage::uses_row_and_col) {
        place.row = place.col / place.grid_cols;
        place.col -= place.row * place.grid_cols;
    }
    typename Out::template Each<Cells> results;
#pragma unroll
    for (int v = 0; v < lane_cells; v++) {
        if (v == 0 || v < count) {
            Place there = place;
            if constexpr (Stage::uses_plane) {
                there.plane_rows = args.plane_rows;
                there.plane = place.row / args.plane_rows;
                there.row -= there.plane * args.plane_rows;
            }
            const Out out = Stage::apply(args.bound, there, CellReader<Inputs>{inputs, v});
            repeat<Out::size>([&](auto k) { get<k>(results).cell[v] = get<k>(out); });
        }
        if (++place.col == place.grid_cols && Stage::uses_row_and_col) {
            place.col = 0;
            place.row++;
        }
    }
    return results;
}

template <class T>
__forceinline__ void store_cells(const skel_map_arguments &args, T *to, const Cells<T> &cells,
                                 int count) {
    if (count == lane_cells && args.is_aligned) {
        vector_at<lane_cells>(to) = cells;
        return;
    }
#pragma unroll
    for (int v = 0; v < lane_cells; v++)
        if (v < count) to[v] = cells.cell[v];
}

} // namespace skel_gpu
