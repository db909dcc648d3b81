// A map over rows of varying lengths. Each thread searches for the row of its cell.
#include "cuda/kernels/support.cuh"
#include "dist/order.h"

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_ragged_arguments args) {
    using namespace skel_gpu;
    using Stage = TypeAt<0, Stages>;
    const int64_t offset = thread_number(), cell = args.map.first_cell + offset;
    if (offset >= args.map.count) return;
    const int64_t row = skel_count_up_to(args.ends, args.rows, cell);
    const Place place = {args.first_row + row,
                         cell - (row ? args.ends[row - 1] : args.ragged_from)};
    const auto results = Stage::apply(args.map.bound, place, Tuple<>{});
    repeat<Stage::Out::size>([&](auto k) {
        static_cast<TypeAt<k, Stage::Out> *>(args.map.out[k])[offset] = get<k>(results);
    });
}
