/* The schedules are the best of a search over fused sweeps, strips, unrolled rows, alignment,
   storage, prefetching and the order of a blur's passes. */
extern "C" {
#include "halide.h"
}

#include <Halide.h>
#include <omp.h>

using namespace Halide;

namespace {

struct Kernel {
    ImageParam in;
    Func out;
    int sweeps;
};

const Var x("x"), y("y"), xi("xi"), yi("yi"), strip("strip"), band("band"), tile("tile");

/* Below this, threads cost more than they gain, and so does trying schedules. */
const int64_t MANY_CELLS = 1 << 17;

/* Halide 14 knows AVX-512 only on Intel's processors, and claims features that others lack. */
Target this_machine() {
    Target target = get_host_target().without_feature(Target::AVX512_SapphireRapids);
#ifdef __AVX512VBMI__
    target.set_features({Target::AVX2, Target::FMA, Target::F16C, Target::AVX512,
                         Target::AVX512_Skylake, Target::AVX512_Cannonlake});
#endif
    return target;
}

/* A pool of Halide's own would compete for the cores with OpenMP's waiting threads. */
int on_openmp(JITUserContext *context, int (*task)(JITUserContext *, int, uint8_t *), int first,
              int count, uint8_t *closure) {
    int status = 0;
#pragma omp parallel for reduction(| : status)
    for (int k = first; k < first + count; k++) status |= task(context, k, closure);
    return status;
}

int rows_of(const slab *grid) { return static_cast<int>(grid->layout.rows); }
int cols_of(const slab *grid) { return static_cast<int>(grid->layout.cols); }
Type type_of(const slab *grid) { return grid->layout.cell_size == 1 ? UInt(8) : Float(32); }
int divide_up(int count, int divisor) { return (count + divisor - 1) / divisor; }

int lanes_in(int cols, Type type) {
    int lanes = this_machine().natural_vector_size(type);
    while (lanes > cols) lanes /= 2;
    return lanes;
}

Buffer<> view(const slab *grid, int above = 0, int below = 0, int beside = 0) {
    const halide_dimension_t shape[] = {
        {-beside, cols_of(grid) + 2 * beside, 1},
        {-above, above + rows_of(grid) + below, static_cast<int>(grid->pitch)}};
    char *const corner = static_cast<char *>(slab_row(grid, -above)) -
                         static_cast<size_t>(beside) * grid->layout.cell_size;
    return Buffer<>(type_of(grid), corner, 2, shape);
}

/* Cuts the result into equal strips of about `widest` and a band for each thread, and those into
   patches. `y` then counts the patches down a tile. */
void cut(Func out, const slab *grid, int widest, int patch_cols, int patch_rows) {
    const int rows = rows_of(grid), cols = cols_of(grid);
    const int threads = slab_cells(grid) < MANY_CELLS ? 1 : omp_get_max_threads();
    const int width = divide_up(cols, divide_up(cols, widest) * patch_cols) * patch_cols;
    const int height = divide_up(rows, threads * patch_rows) * patch_rows;
    out.output_buffer().dim(0).set_bounds(0, cols).dim(1).set_bounds(0, rows);
    out.tile(x, y, strip, band, x, y, std::min(width, cols), std::min(height, rows))
        .fuse(strip, band, tile)
        .tile(x, y, xi, yi, patch_cols, std::min(patch_rows, rows))
        .vectorize(xi)
        .unroll(yi);
    if (threads > 1) out.parallel(tile);
}

Kernel compiled(Kernel kernel) {
    kernel.out.jit_handlers().custom_do_par_for = on_openmp;
    kernel.out.compile_jit(this_machine());
    return kernel;
}

void run(Kernel &kernel, const slab *out, const Buffer<> &in) {
    Buffer<> result = view(out);
    kernel.in.set(in);
    kernel.out.realize(result, this_machine());
}

/* Iterated stencils. */

const int MOST_SWEEPS = 12, STRIP_BYTES = 16384;

/* Aligning costs every sweep a vector on each side, which only long rows make up for. */
bool is_worth_aligning(int64_t cols, size_t cell_size) {
    return static_cast<size_t>(cols) * cell_size >= 2048;
}

/* Buffers do not roll if the last pair of rows overlaps another, so it goes into the halo. */
slab in_whole_pairs(const slab *grid) {
    slab paired = *grid;
    paired.layout.rows += grid->layout.rows % 2;
    return paired;
}

using Sweep = std::function<Expr(const Func &)>;

/* Overlapped tiles, in which every sweep but the last keeps a rolling buffer of rows. */
Kernel fused(const slab *grid, const Sweep &sweep, int sweeps) {
    const Type type = type_of(grid);
    const int lanes = lanes_in(cols_of(grid), type);
    const bool aligns = is_worth_aligning(grid->layout.cols, grid->layout.cell_size);
    const ImageParam in(type, 2);
    std::vector<Func> levels(static_cast<size_t>(sweeps));
    Func out = in;
    for (Func &level : levels) {
        level(x, y) = sweep(out);
        out = level;
    }
    levels.pop_back();
    const slab paired = in_whole_pairs(grid);
    cut(out, &paired, STRIP_BYTES / type.bytes(), lanes, 2);
    for (Func &level : levels) {
        level.store_at(out, tile).compute_at(out, y).store_in(MemoryType::Stack);
        level.align_storage(x, lanes).fold_storage(y, 4);
        if (aligns) level.align_bounds(x, lanes);
        level.tile(x, y, xi, yi, lanes, 2, TailStrategy::RoundUp).vectorize(xi).unroll(yi);
    }
    if (sweeps > 1) levels[0].prefetch(in, x, x, 32, PrefetchBoundStrategy::NonFaulting);
    return compiled({in, out, sweeps});
}

std::vector<Kernel> fused_by_depth(const slab *grid, const Sweep &sweep) {
    return {fused(grid, sweep, MOST_SWEEPS), fused(grid, sweep, 4), fused(grid, sweep, 1)};
}

void wrap_columns(const slab *cells) {
    const int cols = cols_of(cells);
#pragma omp parallel for if (slab_cells(cells) >= MANY_CELLS)
    for (int i = 0; i < rows_of(cells); i++) {
        auto *const row = static_cast<uint8_t *>(slab_row(cells, i));
        std::copy_n(row + cols - MOST_SWEEPS, MOST_SWEEPS, row - MOST_SWEEPS);
        std::copy_n(row, MOST_SWEEPS, row + cols);
    }
}

/* Blurs. */

struct Blur {
    const slab *image;
    std::vector<double> weights;
    int radius;
};

enum class Order { square, down_first, across_first };

struct BlurSchedule {
    Order order;
    int strip_cols, patch_vectors, patch_rows;
};

const BlurSchedule BLUR_SCHEDULES[] = {{Order::square, 2048, 1, 8},
                                       {Order::square, 2048, 4, 4},
                                       {Order::down_first, 8192, 1, 4},
                                       {Order::down_first, 2048, 1, 8},
                                       {Order::across_first, 8192, 1, 4}};

/* Bytes are blurred in 16-bit fixed point, which has twice the lanes of floats. */
Expr widened(const Expr &pixel) {
    return pixel.type().is_float() ? pixel : cast<uint16_t>(pixel) << 8;
}

Expr narrowed(const Expr &sum) {
    return sum.type().is_float() ? sum : cast<uint8_t>((sum + 128) >> 8);
}

Expr weighted(const Expr &value, double weight) {
    if (value.type().is_float()) return value * static_cast<float>(weight);
    const int fraction = std::min(65535, static_cast<int>(std::lround(65536 * weight)));
    return cast<uint16_t>((cast<uint32_t>(value) * fraction) >> 16);
}

double weight_at(const Blur &blur, int offset) {
    return blur.weights[static_cast<size_t>(std::abs(offset))];
}

/* A patch's sums stay in registers. Taps are unrolled down a column, so that rows share loads. */
Func square_pass(const Blur &blur, const Func &in) {
    Buffer<float> weights(2 * blur.radius + 1, 2 * blur.radius + 1);
    weights.set_min(-blur.radius, -blur.radius);
    weights.for_each_element([&](int dx, int dy) {
        weights(dx, dy) = static_cast<float>(weight_at(blur, dx) * weight_at(blur, dy));
    });
    const RDom tap(weights);
    Func sum;
    sum(x, y) += weights(tap.x, tap.y) * in(x + tap.x, y + tap.y);
    sum.vectorize(x).unroll(y);
    sum.update().reorder(x, y, tap.y, tap.x).vectorize(x).unroll(y).unroll(tap.y);
    return sum;
}

/* Unrolled, with constant weights. Opposite floats are added first; fixed point would overflow. */
Expr line_pass(const Blur &blur, const Func &in, bool across) {
    Expr sum = weighted(in(x, y), weight_at(blur, 0));
    for (int d = 1; d <= blur.radius; d++) {
        const int dx = across ? d : 0, dy = d - dx;
        const Expr before = in(x - dx, y - dy), after = in(x + dx, y + dy);
        const double w = weight_at(blur, d);
        sum += sum.type().is_float() ? weighted(before + after, w)
                                     : weighted(before, w) + weighted(after, w);
    }
    return sum;
}

Kernel scheduled(const Blur &blur, BlurSchedule schedule) {
    const int cols = cols_of(blur.image);
    const bool across_first = schedule.order == Order::across_first;
    ImageParam in(type_of(blur.image), 2);
    in.dim(0).set_bounds(0, cols);
    Func padded, half, out;
    padded(x, y) = widened(BoundaryConditions::repeat_edge(in)(x, y));
    const int lanes = lanes_in(cols, padded.value().type());
    const int patch_cols = lanes * std::min(schedule.patch_vectors, cols / lanes);
    if (schedule.order == Order::square) {
        out(x, y) = square_pass(blur, padded).compute_at(out, x)(x, y);
    } else {
        half(x, y) = line_pass(blur, padded, across_first);
        out(x, y) = narrowed(line_pass(blur, half, !across_first));
        half.compute_at(out, y).align_storage(x, lanes).align_bounds(x, lanes);
        half.tile(x, y, xi, yi, patch_cols, across_first ? 1 : schedule.patch_rows,
                  TailStrategy::RoundUp)
            .vectorize(xi)
            .unroll(yi);
    }
    cut(out, blur.image, schedule.strip_cols, patch_cols, schedule.patch_rows);
    padded.compute_at(out, y).align_storage(x, lanes).vectorize(x, lanes);
    (across_first ? half : padded).store_at(out, tile); /* what is read down the columns rolls */
    return compiled({in, out, 1});
}

void run_blur(Kernel &kernel, const slab *out, const slab *image) {
    const int radius = image->layout.halo_rows;
    run(kernel, out,
        view(image, image->rank > 0 ? radius : 0, image->rank < image->ranks - 1 ? radius : 0));
}

double least_seconds(Kernel &kernel, const slab *out, const slab *image) {
    double least = HUGE_VAL;
    for (int repetition = 0; repetition < 3; repetition++) {
        const double start = omp_get_wtime();
        run_blur(kernel, out, image);
        least = std::min(least, omp_get_wtime() - start);
    }
    return least;
}

} // namespace

struct halide_program {
    std::vector<Kernel> kernels; /* by falling number of sweeps */
    bool wraps;
};

int halide_halo_cols(int64_t cols, size_t cell_size) {
    const int lanes = 64 / static_cast<int>(cell_size);
    return is_worth_aligning(cols, cell_size) ? (MOST_SWEEPS + 1) * lanes : MOST_SWEEPS + lanes;
}

halide_program *halide_compile_jacobi(const slab *u, int64_t rows, float bottom, float elsewhere) {
    const int top = static_cast<int>(-u->layout.first_row), end = top + static_cast<int>(rows);
    const Sweep sweep = [&](const Func &f) {
        const Expr sum = strict_float(f(x, y - 1) + f(x, y + 1) + f(x - 1, y) + f(x + 1, y));
        return select(x >= 0 && x < cols_of(u) && y >= top && y < end, 0.25f * sum,
                      select(y >= end, bottom, elsewhere));
    };
    return new halide_program{fused_by_depth(u, sweep), false};
}

halide_program *halide_compile_life(const slab *cells) {
    const Sweep sweep = [](const Func &f) {
        const auto row = [&](const Expr &at) { return f(x - 1, at) + f(x, at) + f(x + 1, at); };
        return cast<uint8_t>(((row(y - 1) + row(y) + row(y + 1) - f(x, y)) | f(x, y)) == 3);
    };
    return new halide_program{fused_by_depth(cells, sweep), true};
}

void halide_iterate(halide_program *program, slab *state, slab *spare, int64_t steps) {
    for (Kernel &kernel : program->kernels)
        for (; steps >= kernel.sweeps; steps -= kernel.sweeps) {
            if (program->wraps) wrap_columns(state);
            slab_exchange(state, program->wraps);
            const slab paired = in_whole_pairs(spare);
            run(kernel, &paired,
                view(state, HALIDE_HALO_ROWS, HALIDE_HALO_ROWS, state->layout.halo_cols));
            slab_swap(state, spare);
        }
}

halide_program *halide_compile_blur(const slab *out, const slab *image, double sigma, bool direct) {
    Blur blur = {image, {1}, image->layout.halo_rows};
    double total = 1;
    for (int d = 1; d <= blur.radius; d++)
        total += 2 * blur.weights.emplace_back(std::exp(-d * d / (2 * sigma * sigma)));
    for (double &weight : blur.weights) weight /= total;

    std::map<double, Kernel> by_seconds;
    for (const BlurSchedule &schedule : BLUR_SCHEDULES) {
        if (direct != (schedule.order == Order::square)) continue;
        Kernel kernel = scheduled(blur, schedule);
        by_seconds.emplace(least_seconds(kernel, out, image), kernel);
        if (slab_cells(image) < MANY_CELLS) break;
    }
    return new halide_program{{by_seconds.begin()->second}, false};
}

void halide_blur(halide_program *program, const slab *out, const slab *image) {
    slab_exchange(image, false);
    run_blur(program->kernels[0], out, image);
}

void halide_release(halide_program *program) { delete program; }
