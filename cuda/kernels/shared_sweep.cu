// Any number of steps of a chain of stages on a tile in shared memory. The tile is loaded with all
// that its levels reach, and each level computes a smaller box than the last.
#include "cuda/kernels/probe.cuh"

extern __shared__ __align__(64) unsigned char skel_shared[];

namespace skel_gpu {

struct Block {
    const Sweep &args;
    Tile tile;
    Box real; // the cells that are not ghosts, as far as the windows go

    template <class T>
    __forceinline__ T &cell(unsigned window, int i, int j) const {
        return reinterpret_cast<T *>(
            skel_shared + window)[(i + args.margin[0]) * args.pitch + j + args.margin[1]];
    }
};

struct WindowReader {
    const Block &block;
    const unsigned *windows;
    int i, j;
    template <class T, int k>
    __forceinline__ T at(int rows, int cols) const {
        return block.cell<T>(windows[k], i + rows, j + cols);
    }
};

template <int s>
constexpr int carried_inputs() {
    if constexpr (s == 0)
        return 0;
    else
        return TypeAt<s - 1, Stages>::Out::size;
}

// How many inputs, or how many of them from containers, the stages before `s` have.
template <int s, bool from_containers>
constexpr int inputs_before() {
    if constexpr (s == 0)
        return 0;
    else
        return inputs_before<s - 1, from_containers>() + TypeAt<s - 1, Stages>::In::size -
               (from_containers ? carried_inputs<s - 1>() : 0);
}

__forceinline__ Box real_cells(const Sweep &args, const Tile &tile) {
    constexpr int64_t far = 1 << 30;
    const auto from_tile = [&](int axis, int64_t origin, int64_t index, int64_t otherwise) {
        return (int)(args.goes_on[axis] ? otherwise : clamped(index - origin, -far, far));
    };
    return {from_tile(0, tile.row, 0, -far), from_tile(0, tile.row, args.extent[0], far),
            from_tile(1, tile.col, 0, -far), from_tile(1, tile.col, args.extent[1], far)};
}

// Most tiles lie within the part's own cells. Each thread then has several loads under way.
template <class T>
__forceinline__ void load_window(const Block &block, const skel_gpu_field &field, unsigned window,
                                 Box box) {
    const Sweep &args = block.args;
    const int64_t row = block.tile.row, col = block.tile.col;
    if (!is_own(args, field, row + box.top, col + box.left) ||
        !is_own(args, field, row + box.bottom - 1, col + box.right - 1)) {
        for_cells(box, [&](int i, int j) {
            block.cell<T>(window, i, j) = fetch<T>(args, field, row + i, col + j);
        });
        return;
    }
    const T *__restrict__ origin =
        static_cast<const T *>(field.cells[0]) + offset_in(args, field.range[0].begin, row, col);
    for_cells<sizeof(T) <= 16 ? 4 : 1>(
        box, [&](int i, int j) { block.cell<T>(window, i, j) = origin[i * args.extent[1] + j]; });
}

// `box` is what the stage computes in the first step.
template <int s>
__forceinline__ void load_sources(const Block &block, Box box) {
    using In = typename TypeAt<s, Stages>::In;
    const Sweep &args = block.args;
    repeat<In::size - carried_inputs<s>()>([&](auto n) {
        constexpr int k = carried_inputs<s>() + n, source = inputs_before<s, true>() + n;
        using T = TypeAt<k, In>;
        const skel_gpu_input &input = input_number(args, inputs_before<s, false>() + k);
        load_window<T>(block, args.source[source], args.source_window[source],
                       box.grown(input.radius[0], input.radius[1]).within(block.real));
    });
}

// Returns whether there were any.
template <class T>
__forceinline__ bool fill_ghosts(const Block &block, const skel_gpu_input &input, unsigned window,
                                 Box box, int64_t step) {
    const Box all = box.grown(input.radius[0], input.radius[1]), real = all.within(block.real);
    const int beside = real.left - all.left + all.right - real.right, width = all.right - all.left;
    const int flanking = beside * (real.bottom - real.top);
    const int count = flanking + (real.top - all.top + all.bottom - real.bottom) * width;
    const int64_t row = block.tile.row, col = block.tile.col;
#pragma unroll 1
    for (int n = threadIdx.y * blockDim.x + threadIdx.x; n < count; n += blockDim.x * blockDim.y) {
        const bool flanks = n < flanking;
        const int along = flanks ? n : n - flanking, length = flanks ? beside : width;
        int i = (flanks ? real.top : all.top) + along / length, j = all.left + along % length;
        if (flanks && j >= real.left) j += real.right - real.left;
        if (!flanks && i >= real.top) i += real.bottom - real.top;
        block.cell<T>(window, i, j) = value_at<T>(
            block.args, input, row + i, col + j, step, [&](int64_t image_row, int64_t image_col) {
                return block.cell<T>(window, (int)(image_row - row), (int)(image_col - col));
            });
    }
    return count > 0;
}

template <int s>
__forceinline__ void run_level(const Block &block, Box box, int step) {
    using Stage = TypeAt<s, Stages>;
    using In = typename Stage::In;
    using Out = typename Stage::Out;
    const Sweep &args = block.args;
    const int turn = (step * Stages::size + s) & 1;
    const int carried = s == 0 && step > 0 ? args.state_count : carried_inputs<s>();
    unsigned windows[In::size + 1];
    bool filled = false;
    repeat<In::size>([&](auto k) {
        constexpr int source = inputs_before<s, true>() + k - carried_inputs<s>();
        windows[k] = k < carried ? args.result_window[!turn][k]
                                 : args.source_window[source < 0 ? 0 : source];
        filled |=
            fill_ghosts<TypeAt<k, In>>(block, input_number(args, inputs_before<s, false>() + k),
                                       windows[k], box, args.first_step + step);
    });
    if (filled) __syncthreads();

    const auto compute = [&](int i, int j) {
        return Stage::apply(
            args.bound + Stage::bound_at,
            place_for<Stage>(args, block.tile.row + i, block.tile.col + j, args.first_step + step),
            WindowReader{block, windows, i, j});
    };
    if (s == Stages::size - 1 && step == args.steps - 1) {
        for_cells(box, [&](int i, int j) {
            store_results(args, block.tile.row + i, block.tile.col + j, compute(i, j));
        });
        record_outputs(args, block.tile, step);
        return;
    }
    for_cells(box, [&](int i, int j) {
        const Out out = compute(i, j);
        repeat<Out::size>([&](auto k) {
            block.cell<TypeAt<k, Out>>(args.result_window[turn][k], i, j) = get<k>(out);
        });
    });
    if constexpr (s == Stages::size - 1)
        record(args, block.tile, step, [&](int i, int j) {
            return WindowReader{block, args.result_window[turn], i, j};
        });
}

} // namespace skel_gpu

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK, 1)
    skel_main(const __grid_constant__ skel_sweep_arguments args) {
    using namespace skel_gpu;
    const Tile tile = tile_of_block(args);
    const Block block = {args, tile, real_cells(args, tile)};
    const Box outermost = tile.box.grown(args.steps * args.reach[0], args.steps * args.reach[1]);

    Box box = outermost;
    repeat<Stages::size>([&](auto s) {
        box = box.grown(-args.radius[s][0], -args.radius[s][1]);
        load_sources<s>(block, box);
    });
    box = outermost;
    for (int step = 0; step < args.steps; step++)
        repeat<Stages::size>([&](auto s) {
            box = box.grown(-args.radius[s][0], -args.radius[s][1]);
            __syncthreads();
            run_level<s>(block, box.within(block.real), step);
        });
}
