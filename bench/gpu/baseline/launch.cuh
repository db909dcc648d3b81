/* What the baselines share: checked calls, vectors, and launches. */
#ifndef BENCH_GPU_LAUNCH_CUH
#define BENCH_GPU_LAUNCH_CUH

#include "baseline.h"

#include <cuda_runtime.h>
#include <type_traits>

extern cudaStream_t gpu_stream;

void gpu_require(bool holds, const char *otherwise);
void gpu_check(cudaError_t error, const char *call);
#define CHECK(call) gpu_check(call, #call)

/* Loaded and stored with one instruction. */
template <class T, int N>
struct alignas(N * sizeof(T)) pack {
    T at[N];
};
using floats = pack<float, 4>;

/* A block of a stencil kernel is WARPS warps, one below the other. */
constexpr int LANES = 32, WARPS = 8, THREADS = LANES * WARPS;

inline unsigned divide_up(int64_t count, int64_t unit) {
    return unsigned((count + unit - 1) / unit);
}

/* Calls `action` with `value` as a constant. */
template <int... CHOICES, class Action>
void with_constant(int value, Action action) {
    const bool found =
        ((value == CHOICES && (action(std::integral_constant<int, CHOICES>()), true)) || ...);
    gpu_require(found, "no kernel was compiled for this radius or variant");
}

template <class Action>
void with_variant(const gpu_job *job, Action action) {
    with_constant<1, 2, 4, 8>(1 << job->variant, action);
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, Arguments... arguments) {
    kernel<<<grid, block, 0, gpu_stream>>>(arguments...);
    CHECK(cudaGetLastError());
}

/* Gives each thread `thread_rows` rows of one of `vectors` columns. */
template <class Kernel, class... Arguments>
void launch_tiles(Kernel kernel, int64_t rows, int thread_rows, int64_t vectors,
                  Arguments... arguments) {
    launch(kernel, dim3(divide_up(vectors, LANES), divide_up(rows, WARPS * thread_rows)),
           dim3(LANES, WARPS), arguments...);
}

__device__ inline int thread_column() { return int(blockIdx.x * LANES + threadIdx.x); }
__device__ inline int thread_first_row(int thread_rows) {
    return int(blockIdx.y * WARPS + threadIdx.y) * thread_rows;
}

#endif
