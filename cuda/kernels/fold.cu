// One stretch of the fold tree. A lane folds a vector, a group of lanes folds those by shuffles,
// and a warp does that for several rounds and then folds the rounds. All are whole subtrees, whose
// last leaves may be absent. The operator is never applied to an absent value.
#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/lanes.cuh"

namespace skel_gpu {

template <bool widens, class T>
__forceinline__ Value fold_cells(const Cells<T> &cells, int count) {
    Value values[lane_cells];
#pragma unroll
    for (int v = 0; v < lane_cells; v++)
        if (v == 0 || v < count) values[v] = as_value<widens>(cells.cell[v]);
#pragma unroll
    for (int gap = 1; gap < lane_cells; gap *= 2) {
#pragma unroll
        for (int v = 0; v < lane_cells; v += 2 * gap)
            if (v + gap < count) values[v] = Operator::apply(values[v], values[v + gap]);
    }
    return values[0];
}

// The cells of a unit, from its start to the end of its segment.
__forceinline__ skel_gpu_range cells_from(const skel_fold_arguments &args, int64_t unit,
                                          int unit_cells) {
    if (unit >= args.units) return {0, 0};
    if (args.runs == 0) {
        const int64_t segment = args.units_per_segment == 1 ? unit : unit / args.units_per_segment;
        const int64_t begin = segment * args.segment_length;
        return {begin + (unit - segment * args.units_per_segment) * unit_cells,
                begin + args.segment_length};
    }
    int run = 0;
    while (unit >= args.run_unit[run + 1]) run++;
    return {args.run_cell[run] + (unit - args.run_unit[run]) * unit_cells, args.run_cell[run + 1]};
}

// For a full unit of a whole warp, everything that decides presence is a constant.
template <class Stage, bool widens, bool is_full>
__forceinline__ Value fold_unit(const skel_fold_arguments &args, int64_t first_cell, int length) {
    const int lanes = is_full ? SKEL_GPU_WARP : args.group_lanes, lane = threadIdx.x & (lanes - 1);
    const int round_cells = lanes * lane_cells;
    Value of_my_round = {};
#pragma unroll 1
    for (int round = 0; round < args.rounds; round++) {
        const int left = is_full ? round_cells : length - round * round_cells;
        const int count = is_full ? lane_cells : lesser(left - lane * lane_cells, lane_cells);
        const int64_t offset = first_cell + round * round_cells + lane * lane_cells;
        Value value = {};
        if (count > 0)
            value = fold_cells<widens>(map_cells<Stage>(args.map, offset, count).head, count);
        value = fold_lanes(value, lane, lanes, (left + lane_cells - 1) / lane_cells);
        if (lane == round) of_my_round = value;
    }
    return fold_lanes(of_my_round, lane, args.rounds,
                      is_full ? args.rounds : (length + round_cells - 1) / round_cells);
}

template <class Stage, bool widens>
__forceinline__ void fold_units(const skel_fold_arguments &args) {
    const int lanes = args.group_lanes, unit_cells = lanes * lane_cells * args.rounds;
    const int64_t unit = thread_number() >> (__ffs(lanes) - 1);
    const skel_gpu_range cells = cells_from(args, unit, unit_cells);
    const int length = (int)lesser<int64_t>(cells.end - cells.begin, unit_cells);
    const Value value = lanes == SKEL_GPU_WARP && length == unit_cells
                            ? fold_unit<Stage, widens, true>(args, cells.begin, length)
                            : fold_unit<Stage, widens, false>(args, cells.begin, length);
    if ((threadIdx.x & (lanes - 1)) == 0 && length > 0)
        static_cast<Value *>(args.map.out[0])[unit] = value;
}

template <class Functions>
__forceinline__ void fold_results(const skel_fold_arguments &args) {
    fold_units<typename Leaves<Functions>::Stage, Leaves<Functions>::widens>(args);
}

} // namespace skel_gpu

// The leaves: the first stage's results, widened if there is a second.
extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_fold_arguments args) {
    skel_gpu::fold_results<skel_gpu::LeafFunctions>(args);
}

// The levels above.
extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_second(const __grid_constant__ skel_fold_arguments args) {
    skel_gpu::fold_results<skel_gpu::Tuple<>>(args);
}
