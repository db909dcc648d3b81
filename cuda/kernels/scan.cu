// One level of a scan. A warp has a unit of one vector per lane. On the way up it folds the unit,
// if that is full. On the way down it joins the subtrees before each cell to the unit's carry.
#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/lanes.cuh"

namespace skel_gpu {

constexpr int unit_cells = SKEL_GPU_WARP * lane_cells, warp_levels = 5;

// A lane's cells, after which cell[k] is the largest subtree that ends there.
template <class Stage, bool widens>
__forceinline__ Cells<Value> fold_in_lane(const skel_scan_arguments &args, int64_t offset,
                                          int count) {
    Cells<Value> values = {};
    if (count <= 0) return values;
    const auto results = map_cells<Stage>(args.map, offset, count).head;
#pragma unroll
    for (int v = 0; v < lane_cells; v++)
        if (v < count) values.cell[v] = as_value<widens>(results.cell[v]);
#pragma unroll
    for (int gap = 1; gap < lane_cells; gap *= 2) {
#pragma unroll
        for (int v = 2 * gap - 1; v < lane_cells; v += 2 * gap)
            if (v < count) values.cell[v] = Operator::apply(values.cell[v - gap], values.cell[v]);
    }
    return values;
}

__forceinline__ Cells<Value> leaves_of_lane(const skel_scan_arguments &args, int64_t offset,
                                            int count) {
    if (args.is_upper) return fold_in_lane<Identity, false>(args, offset, count);
    return fold_in_lane<Leaves<LeafFunctions>::Stage, Leaves<LeafFunctions>::widens>(args, offset,
                                                                                     count);
}

// The result before a lane's first cell. The lanes below `full` have all their cells.
__forceinline__ Value before_lane(Value carry, Value total, int lane, int full) {
    Value siblings[warp_levels];
#pragma unroll
    for (int level = 0; level < warp_levels; level++) {
        const int gap = 1 << level;
        siblings[level] =
            shuffled(total, [&](unsigned word) { return __shfl_xor_sync(all_lanes, word, gap); });
        if ((lane | (2 * gap - 1)) < full)
            total = lane & gap ? Operator::apply(siblings[level], total)
                               : Operator::apply(total, siblings[level]);
    }
#pragma unroll
    for (int level = warp_levels - 1; level >= 0; level--)
        if (lane >> level & 1 && lane <= full) carry = Operator::apply(carry, siblings[level]);
    return carry;
}

} // namespace skel_gpu

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK, 1)
    skel_main(const __grid_constant__ skel_scan_arguments args) {
    using namespace skel_gpu;
    const int64_t unit = thread_number() / SKEL_GPU_WARP;
    if (unit >= args.map.count / unit_cells) return;
    const int lane = threadIdx.x % SKEL_GPU_WARP;
    const Value total = fold_lanes(
        leaves_of_lane(args, thread_number() * lane_cells, lane_cells).cell[lane_cells - 1], lane,
        SKEL_GPU_WARP, SKEL_GPU_WARP);
    if (lane == 0) static_cast<Value *>(args.units)[unit] = total;
}

// By now args.units has the results after each full unit.
extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK, 1)
    skel_second(const __grid_constant__ skel_scan_arguments args) {
    using namespace skel_gpu;
    const int64_t unit = thread_number() / SKEL_GPU_WARP, offset = thread_number() * lane_cells;
    const int length = (int)lesser<int64_t>(args.map.count - unit * unit_cells, unit_cells);
    if (length <= 0) return;
    const int lane = threadIdx.x % SKEL_GPU_WARP,
              count = lesser(length - lane * lane_cells, lane_cells);
    const Value *after_unit = static_cast<const Value *>(args.units);
    const Cells<Value> subtrees = leaves_of_lane(args, offset, count);

    Value before[lane_cells + 1];
    before[0] = before_lane(unit ? after_unit[unit - 1] : *static_cast<const Value *>(args.carry),
                            subtrees.cell[lane_cells - 1], lane, length / lane_cells);
    before[lane_cells] =
        shuffled(before[0], [](unsigned word) { return __shfl_down_sync(all_lanes, word, 1); });
    if (lane == SKEL_GPU_WARP - 1 && length == unit_cells) before[lane_cells] = after_unit[unit];
#pragma unroll
    for (int v = 1; v < lane_cells; v++)
        if (v <= count) before[v] = Operator::apply(before[v & (v - 1)], subtrees.cell[v - 1]);
    Cells<Value> results;
#pragma unroll
    for (int v = 0; v < lane_cells; v++)
        if (v < count) results.cell[v] = args.inclusive ? before[v + 1] : before[v];
    store_cells(args.map, static_cast<Value *>(args.map.out[0]) + offset, results, count);
}
