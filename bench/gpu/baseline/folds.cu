/* Folds by CUB. Its temporary memory is kept between calls, and it writes the result straight into
   pinned host memory, so that a call costs its launches and one wait. */
#include "launch.cuh"

#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

/* `reduce` is a call of CUB, which refuses temporary memory that is too small. */
template <class Reduce>
static void fold(gpu_job *job, Reduce reduce) {
    constexpr size_t TEMPORARY_BYTES = 16 << 20;
    static void *const temporary = gpu_allocate(TEMPORARY_BYTES);
    static float *result;
    if (!result) CHECK(cudaHostAlloc(&result, sizeof *result, cudaHostAllocMapped));
    size_t bytes = TEMPORARY_BYTES;
    CHECK(reduce(temporary, bytes, result));
    CHECK(cudaStreamSynchronize(gpu_stream));
    job->result = *result;
}

static int count_of(const gpu_job *job) { return int(job->rows * job->cols); }

template <class Iterator>
static void sum(gpu_job *job, Iterator terms, int count) {
    fold(job, [&](void *temporary, size_t &bytes, float *result) {
        return cub::DeviceReduce::Sum(temporary, bytes, terms, result, count, gpu_stream);
    });
}

void gpu_sum(gpu_job *job) { sum(job, (const float *)job->x, count_of(job)); }

void gpu_max(gpu_job *job) {
    fold(job, [&](void *temporary, size_t &bytes, float *result) {
        return cub::DeviceReduce::Max(temporary, bytes, (const float *)job->x, result,
                                      count_of(job), gpu_stream);
    });
}

template <int N>
struct products {
    const pack<float, N> *x, *y;

    __host__ __device__ float operator()(int at) const {
        const pack<float, N> left = x[at], right = y[at];
        float total = left.at[0] * right.at[0];
        for (int k = 1; k < N; k++) total = fmaf(left.at[k], right.at[k], total);
        return total;
    }
};

/* CUB widens only the loads from a plain pointer, so here the variants do. */
void gpu_dot(gpu_job *job) {
    with_constant<1, 2, 4>(min(1 << job->variant, 4), [&](auto width) {
        using vector = pack<float, width.value>;
        const products<width.value> term = {(const vector *)job->x, (const vector *)job->y};
        sum(job, thrust::make_transform_iterator(thrust::counting_iterator<int>(0), term),
            int(divide_up(count_of(job), width.value)));
    });
}
