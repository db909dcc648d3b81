// The strokes of some of a pass's elements, one for each thread.
#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/splat_arguments.h"

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_place_arguments args) {
    using namespace skel_gpu;
    using Stage = TypeAt<0, Stages>;
    const int64_t stroke = thread_number();
    if (stroke >= args.map.count) return;
    const int64_t element = skel_element_at(args.pass, args.first_position + stroke);
    const auto results = map_cells<Stage>(args.map, element - args.map.first_cell, 1);
    repeat<Stage::Out::size>([&](auto k) {
        vector_at<1>((TypeAt<k, Stage::Out> *)args.map.out[k] + stroke) = get<k>(results);
    });
}
