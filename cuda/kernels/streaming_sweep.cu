// `fused_steps` steps of one narrow stage, in registers. A warp moves down a strip of
// columns. Each lane has `lane_cells` of them, keeps a ring of rows for every step, and gets its
// side neighbours by shuffles. The generated source has defined both constants.
//
// The region needs no borders and no halos, except that its columns may wrap. Near the edges of a
// strip, and in its first rows, steps see cells that are not the true neighbours. Such results
// never reach a cell that is stored.
#include "cuda/kernels/grid.cuh"

namespace skel_gpu {

using Stage = TypeAt<0, Stages>;
using In = Stage::In;
using Out = Stage::Out;

constexpr int row_radius = Stage::row_radius, col_radius = Stage::col_radius;
constexpr int ring_rows = 2 * row_radius + 1;
// The loop is unrolled this far, so that rings turn by renaming. As many rows are loaded ahead.
constexpr int period = ring_rows == 1 ? 3 : ring_rows;
// With several steps, the inputs after the state have no neighbours and are loaded for each step.
constexpr int ringed_inputs = fused_steps == 1 ? In::size : Out::size;

template <class T>
using Cells = Vector<T, lane_cells>;
template <class T>
struct Ring {
    T cell[ring_rows][lane_cells + 2 * col_radius];
};
using Row = In::Each<Cells>;
using Rings = In::Each<Ring>;

template <int newest>
struct RingReader {
    const Rings &rings;
    const Row &others;
    int cell;
    template <class T, int k>
    __forceinline__ T at(int rows, int cols) const {
        if constexpr (k >= ringed_inputs)
            return get<k>(others).cell[cell];
        else
            return get<k>(rings)
                .cell[(newest + row_radius + 1 + rows) % ring_rows][col_radius + cell + cols];
    }
};

template <class T, int count>
__forceinline__ void spread(T (&row)[count], const Cells<T> &own) {
#pragma unroll
    for (int v = 0; v < lane_cells; v++) row[col_radius + v] = own.cell[v];
#pragma unroll
    for (int d = 0; d < col_radius; d++) {
        row[d] = shuffled(own.cell[lane_cells - col_radius + d],
                          [](unsigned word) { return __shfl_up_sync(all_lanes, word, 1); });
        row[col_radius + lane_cells + d] = shuffled(
            own.cell[d], [](unsigned word) { return __shfl_down_sync(all_lanes, word, 1); });
    }
}

struct Lane {
    const Sweep &args;
    int top, bottom;      // the rows that the warp stores
    int first, last;      // and those that it may read
    int cols[lane_cells]; // always inside the grid
    int stored;           // how many of them it stores
    bool loads_vectors;

    Rings rings[fused_steps];
    Row ahead[period];

    __forceinline__ explicit Lane(const Sweep &args) : args(args) {}

    template <int k>
    __forceinline__ void load(Row &into, int row) const {
        using T = TypeAt<k, In>;
        const skel_gpu_field &field = args.source[k];
        T *cells = (T *)field.cells[0] +
                   (clamped(row, first, last) - field.range[0].begin) * args.extent[1];
        if (loads_vectors) {
            get<k>(into) = vector_at<lane_cells>(cells + cols[0]);
            return;
        }
#pragma unroll
        for (int v = 0; v < lane_cells; v++) get<k>(into).cell[v] = cells[cols[v]];
    }

    __forceinline__ void load_ringed(Row &into, int row) const {
        repeat<ringed_inputs>([&](auto k) { load<k>(into, row); });
    }

    __forceinline__ void store(const Out::Each<Cells> &results, int row) const {
        repeat<Out::size>([&](auto k) {
            auto *cells = static_cast<TypeAt<k, Out> *>(args.out[k]) +
                          (row - args.out_begin) * args.extent[1] + cols[0];
            if (loads_vectors && stored == lane_cells) {
                vector_at<lane_cells>(cells) = get<k>(results);
                return;
            }
#pragma unroll
            for (int v = 0; v < lane_cells; v++)
                if (v < stored) cells[v] = get<k>(results).cell[v];
        });
    }

    // Takes in a row of the step before, and gives the row that has then become possible.
    template <int step, int newest>
    __forceinline__ void run_step(Row &incoming, int row, Out::Each<Cells> &results) {
        repeat<In::size>([&](auto k) {
            if constexpr (k < ringed_inputs)
                spread(get<k>(rings[step]).cell[newest], get<k>(incoming));
            else
                load<k>(incoming, row);
        });
#pragma unroll
        for (int v = 0; v < lane_cells; v++) {
            const Place place = {clamped(row, first, last), cols[v], args.extent[1],
                                 args.first_step + step};
            const Out out =
                Stage::apply(args.bound, place, RingReader<newest>{rings[step], incoming, v});
            repeat<Out::size>([&](auto k) { get<k>(results).cell[v] = get<k>(out); });
        }
        if constexpr (fused_steps > 1)
            repeat<Out::size>(
                [&](auto k) { get<k>(incoming) = same_bits<TypeAt<k, Row>>(get<k>(results)); });
    }

    template <int phase>
    __forceinline__ void advance(int row) {
        Row incoming = ahead[phase];
        load_ringed(ahead[phase], row + period);
        Out::Each<Cells> results;
        repeat<fused_steps>([&](auto step) {
            row -= row_radius;
            run_step<step, phase % ring_rows>(incoming, row, results);
        });
        if (row >= top && row < bottom && stored > 0) store(results, row);
    }

    __forceinline__ void run() {
        repeat<period>([&](auto phase) { load_ringed(ahead[phase], first + phase); });
        repeat<fused_steps * ring_rows>([&](auto n) {
            repeat<ringed_inputs>([&](auto k) {
#pragma unroll
                for (auto &cell : get<k>(rings[n / ring_rows]).cell[n % ring_rows])
                    cell = get<k>(ahead[0]).cell[0];
            });
        });
#pragma unroll 1
        for (int row = first; row <= last; row += period)
            repeat<period>([&](auto phase) { advance<phase>(row + phase); });
    }
};

} // namespace skel_gpu

// The tile is the cells that one warp stores, and the margin what it reads on either side of them.
// A block is one warp, so that the compiler sees that all lanes take the same rows.
extern "C" __global__ void __launch_bounds__(SKEL_GPU_WARP)
    skel_main(const __grid_constant__ skel_sweep_arguments args) {
    using namespace skel_gpu;
    const unsigned warp = blockIdx.x;
    const skel_gpu_range rows = args.region[0].along[0], cols = args.region[0].along[1];
    const unsigned across = (unsigned)(cols.end - cols.begin - 1) / args.tile[1] + 1;
    const int within = (int)threadIdx.x * lane_cells - args.margin[1];
    const int col = (int)cols.begin + (int)(warp % across) * args.tile[1] + within,
              width = (int)args.extent[1];

    Lane lane(args);
    lane.top = (int)rows.begin + (int)(warp / across) * args.tile[0];
    lane.bottom = lesser(lane.top + args.tile[0], (int)rows.end);
    lane.first = lane.top - fused_steps * row_radius;
    lane.last = lane.bottom - 1 + fused_steps * row_radius;
    lane.stored =
        within >= 0 && within < args.tile[1] ? lesser((int)cols.end - col, lane_cells) : 0;
    lane.loads_vectors = width % lane_cells == 0 && (args.wraps[1] || (col >= 0 && col < width));
#pragma unroll
    for (int v = 0; v < lane_cells; v++)
        lane.cols[v] =
            args.wraps[1] ? ((col + v) % width + width) % width : clamped(col + v, 0, width - 1);
    lane.run();
}
