// Map and Zip: each thread reads, computes and writes one vector of cells.
#include "cuda/kernels/cells.cuh"

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_map_arguments args) {
    using namespace skel_gpu;
    using Stage = TypeAt<0, Stages>;
    const int64_t offset = thread_number() * lane_cells;
    if (offset >= args.count) return;
    const int count = (int)lesser<int64_t>(args.count - offset, lane_cells);
    const auto results = map_cells<Stage>(args, offset, count);
    repeat<Stage::Out::size>([&](auto k) {
        auto *to = (TypeAt<k, Stage::Out> *)args.out[k] + offset;
        if (count == lane_cells) {
            vector_at<lane_cells>(to) = get<k>(results);
            return;
        }
#pragma unroll
        for (int v = 0; v < lane_cells; v++)
            if (v < count) to[v] = get<k>(results).cell[v];
    });
}
