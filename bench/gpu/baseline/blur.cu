/* Blurs with the radius compiled in and the weights in constant memory. A thread keeps 4 x ROWS
   sums in registers. Each sum takes its taps in the demo's order, and so has the same bits. */
#include "launch.cuh"

#include <cstring>

template <int COUNT>
struct weights {
    float at[COUNT];
};

struct image {
    const floats *pixels;
    int rows, vectors;
};

/* Vector j of row i, and the whole vectors that cover the radius on each side. */
template <int RADIUS>
struct window {
    static constexpr int SIDE = (RADIUS + 3) / 4, VECTORS = 2 * SIDE + 1;
    floats parts[VECTORS];

    __device__ window(image in, int i, int j) {
        const floats *const row = in.pixels + max(0, min(i, in.rows - 1)) * in.vectors;
        if (j >= SIDE && j + SIDE < in.vectors) {
#pragma unroll
            for (int v = 0; v < VECTORS; v++) parts[v] = row[j - SIDE + v];
            return;
        }
#pragma unroll
        for (int v = 0; v < VECTORS; v++) {
            const int at = j - SIDE + v;
            const floats part = row[max(0, min(at, in.vectors - 1))];
            const float edge = at < 0 ? part.at[0] : part.at[3];
            parts[v] = at >= 0 && at < in.vectors ? part : floats{{edge, edge, edge, edge}};
        }
    }

    __device__ void add_to(floats &sums, const float *row_of_weights) const {
#pragma unroll
        for (int tap = 0; tap <= 2 * RADIUS; tap++)
#pragma unroll
            for (int k = 0; k < 4; k++) {
                const int at = 4 * SIDE - RADIUS + tap + k;
                sums.at[k] = fmaf(row_of_weights[tap], parts[at / 4].at[at % 4], sums.at[k]);
            }
    }
};

template <int ROWS>
__device__ void store(floats *out, image in, const floats (&sums)[ROWS]) {
    const int first = thread_first_row(ROWS);
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        if (first + r < in.rows) out[(first + r) * in.vectors + thread_column()] = sums[r];
}

/* The widest radius stays a loop over rows, because unrolled it overflows the instruction cache. */
template <int RADIUS, int ROWS, int TAPS = 2 * RADIUS + 1>
__global__ void __launch_bounds__(THREADS)
    direct(floats *__restrict__ out, image in, const __grid_constant__ weights<TAPS * TAPS> w) {
    constexpr int LINES = ROWS + 2 * RADIUS, UNROLLED = RADIUS <= 5 ? LINES : 1;
    const int first = thread_first_row(ROWS), j = thread_column();
    if (first >= in.rows || j >= in.vectors) return;
    floats sums[ROWS] = {};
#pragma unroll UNROLLED
    for (int line = 0; line < LINES; line++) {
        const window<RADIUS> pixels(in, first - RADIUS + line, j);
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (line >= r && line - r < TAPS) pixels.add_to(sums[r], w.at + (line - r) * TAPS);
    }
    store(out, in, sums);
}

/* Both passes in one launch: the blurred rows go no further than shared memory. */
template <int RADIUS, int ROWS, int TAPS = 2 * RADIUS + 1>
__global__ void __launch_bounds__(THREADS)
    separable(floats *__restrict__ out, image in, const __grid_constant__ weights<2 * TAPS> w) {
    constexpr int TILE_ROWS = WARPS * ROWS;
    __shared__ floats across[TILE_ROWS + 2 * RADIUS][LANES];
    const int j = thread_column(), top = int(blockIdx.y) * TILE_ROWS - RADIUS;
#pragma unroll 2
    for (int line = int(threadIdx.y); line < TILE_ROWS + 2 * RADIUS; line += WARPS) {
        floats sums = {};
        window<RADIUS>(in, top + line, j).add_to(sums, w.at);
        across[line][threadIdx.x] = sums;
    }
    __syncthreads();
    floats sums[ROWS] = {};
#pragma unroll
    for (int line = 0; line < ROWS + 2 * RADIUS; line++) {
        const floats pixels = across[threadIdx.y * ROWS + line][threadIdx.x];
#pragma unroll
        for (int r = 0; r < ROWS; r++)
#pragma unroll
            for (int k = 0; k < 4; k++)
                if (line >= r && line - r < TAPS)
                    sums[r].at[k] = fmaf(w.at[TAPS + line - r], pixels.at[k], sums[r].at[k]);
    }
    if (j < in.vectors) store(out, in, sums);
}

template <int COUNT>
static void launch_blur(void (*kernel)(floats *, image, weights<COUNT>), const gpu_job *job,
                        int thread_rows) {
    gpu_require(job->cols % 4 == 0, "blur's baseline needs rows of whole vectors");
    const image in = {(const floats *)job->x, int(job->rows), int(job->cols / 4)};
    weights<COUNT> w;
    memcpy(w.at, job->weights, sizeof w);
    launch_tiles(kernel, in.rows, thread_rows, in.vectors, (floats *)job->out, in, w);
}

template <bool IS_DIRECT, int RADIUS>
static void run_with_radius(const gpu_job *job) {
    with_variant(job, [&](auto height) {
        if constexpr (IS_DIRECT)
            launch_blur(direct<RADIUS, height.value>, job, height.value);
        else
            launch_blur(separable<RADIUS, height.value>, job, height.value);
    });
}

template <bool IS_DIRECT>
static void run(const gpu_job *job) {
    with_constant<1, 2, 5, GPU_LARGEST_RADIUS>(
        job->radius, [&](auto radius) { run_with_radius<IS_DIRECT, radius.value>(job); });
}

void gpu_blur_direct(gpu_job *job) { run<true>(job); }
void gpu_blur_separable(gpu_job *job) { run<false>(job); }
