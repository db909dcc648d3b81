/* Map and zip with 16-byte accesses. A thread issues all its loads before its first store. */
#include "launch.cuh"

template <bool ZIPS, int VECTORS>
__global__ void __launch_bounds__(THREADS)
    axpy(floats *__restrict__ out, const floats *__restrict__ x, const floats *__restrict__ y,
         unsigned count) {
    const unsigned first = blockIdx.x * (THREADS * VECTORS) + threadIdx.x;
    floats left[VECTORS], right[VECTORS];
#pragma unroll
    for (int v = 0; v < VECTORS; v++) {
        const unsigned at = min(first + v * THREADS, count - 1);
        left[v] = x[at];
        right[v] = ZIPS ? y[at] : floats{{1, 1, 1, 1}};
    }
#pragma unroll
    for (int v = 0; v < VECTORS; v++) {
        floats result;
#pragma unroll
        for (int k = 0; k < 4; k++) result.at[k] = 0.5f * left[v].at[k] + right[v].at[k];
        if (first + v * THREADS < count) out[first + v * THREADS] = result;
    }
}

template <bool ZIPS>
static void run(const gpu_job *job) {
    const unsigned count = divide_up(job->rows * job->cols, 4);
    with_variant(job, [&](auto vectors) {
        launch(axpy<ZIPS, vectors.value>, divide_up(count, THREADS * vectors.value), THREADS,
               (floats *)job->out, (const floats *)job->x, (const floats *)job->y, count);
    });
}

void gpu_map(gpu_job *job) { run<false>(job); }
void gpu_zip(gpu_job *job) { run<true>(job); }
