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
        store_cells(args, (TypeAt<k, Stage::Out> *)args.out[k] + offset, get<k>(results), count);
    });
}
