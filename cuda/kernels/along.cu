// One pass of a fold along rows or columns. A thread folds a few consecutive cells of one line, and
// neighbouring threads have neighbouring lines. The results have a row for each such group of
// cells.
#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/lanes.cuh"

namespace skel_gpu {

template <class Stage, bool widens>
__forceinline__ void fold_groups(const skel_along_arguments &args) {
    const int64_t group = thread_number() / args.lines, line = thread_number() - group * args.lines;
    const int64_t first = group * SKEL_GPU_THREAD_FOLD;
    if (first >= args.length) return;
    const int64_t start = line * args.line_pitch + first * args.cell_pitch;
    static_cast<Value *>(args.map.out[0])[thread_number()] =
        fold_in_thread((int)lesser<int64_t>(args.length - first, SKEL_GPU_THREAD_FOLD), [&](int k) {
            return as_value<widens>(
                map_cells<Stage>(args.map, start + k * args.cell_pitch, 1).head.cell[0]);
        });
}

} // namespace skel_gpu

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_along_arguments args) {
    using namespace skel_gpu;
    fold_groups<Leaves<LeafFunctions>::Stage, Leaves<LeafFunctions>::widens>(args);
}

// The passes after the first.
extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_second(const __grid_constant__ skel_along_arguments args) {
    skel_gpu::fold_groups<skel_gpu::Identity, false>(args);
}
