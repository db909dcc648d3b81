/* Scans, filters and sorts by CUB. Its temporary memory is kept between calls. */
#include "launch.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

/* `call` is a call of CUB, which tells what it needs if it gets no temporary memory. */
template <class Call>
static void with_temporary(Call call) {
    static void *temporary;
    static size_t capacity;
    size_t bytes = 0;
    CHECK(call(nullptr, bytes));
    if (bytes > capacity) {
        gpu_free(temporary);
        temporary = gpu_allocate(capacity = bytes);
    }
    CHECK(call(temporary, bytes));
}

template <class T>
static void scan(gpu_job *job) {
    with_temporary([&](void *temporary, size_t &bytes) {
        return cub::DeviceScan::InclusiveSum(temporary, bytes, (const T *)job->x, (T *)job->out,
                                             int(job->rows), gpu_stream);
    });
}

void gpu_scan_floats(gpu_job *job) { scan<float>(job); }
void gpu_scan_integers(gpu_job *job) { scan<int32_t>(job); }

struct is_positive {
    __host__ __device__ bool operator()(float x) const { return x > 0; }
};

void gpu_filter(gpu_job *job) {
    static int *kept;
    if (!kept) CHECK(cudaHostAlloc(&kept, sizeof *kept, cudaHostAllocMapped));
    with_temporary([&](void *temporary, size_t &bytes) {
        return cub::DeviceSelect::If(temporary, bytes, (const float *)job->x, (float *)job->out,
                                     kept, int(job->rows), is_positive(), gpu_stream);
    });
    CHECK(cudaStreamSynchronize(gpu_stream));
    job->kept = *kept;
}

/* A copy of `from` in `result`, and a spare buffer. At the end, `result` is the sorted one. */
template <class T>
struct sorted_copy {
    void *&result, *&spare;
    cub::DoubleBuffer<T> buffers;

    sorted_copy(const void *from, int64_t count, void *&result, void *&spare)
        : result(result), spare(spare), buffers((T *)result, (T *)spare) {
        gpu_copy(result, from, size_t(count) * sizeof(T));
    }
    ~sorted_copy() {
        result = buffers.Current();
        spare = buffers.Alternate();
    }
};

template <class T>
static void sort(gpu_job *job) {
    sorted_copy<T> keys(job->x, job->rows, job->out, job->spare[0]);
    with_temporary([&](void *temporary, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(temporary, bytes, keys.buffers, int(job->rows), 0, 32,
                                              gpu_stream);
    });
}

void gpu_sort_integers(gpu_job *job) { sort<uint32_t>(job); }
void gpu_sort_floats(gpu_job *job) { sort<float>(job); }

void gpu_sort_pairs(gpu_job *job) {
    sorted_copy<uint32_t> keys(job->x, job->rows, job->out, job->spare[1]);
    sorted_copy<uint32_t> values(job->y, job->rows, job->spare[0], job->spare[2]);
    with_temporary([&](void *temporary, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(temporary, bytes, keys.buffers, values.buffers,
                                               int(job->rows), 0, 32, gpu_stream);
    });
}
