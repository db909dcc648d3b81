/* The baselines' stream and memory. */
#include "launch.cuh"

#include <cstdio>
#include <cstdlib>

cudaStream_t gpu_stream;

void gpu_require(bool holds, const char *otherwise) {
    if (holds) return;
    fprintf(stderr, "bench: %s\n", otherwise);
    exit(EXIT_FAILURE);
}

void gpu_check(cudaError_t error, const char *call) {
    if (error == cudaSuccess) return;
    char message[512];
    snprintf(message, sizeof message, "%s failed: %s", call, cudaGetErrorString(error));
    gpu_require(false, message);
}

const char *gpu_begin(int index, cudaStream_t stream) {
    gpu_stream = stream;
    const cudaError_t error = cudaSetDevice(index);
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

void *gpu_allocate(size_t bytes) {
    const size_t padded = (bytes + sizeof(floats) - 1) / sizeof(floats) * sizeof(floats);
    void *memory;
    CHECK(cudaMalloc(&memory, padded));
    CHECK(cudaMemsetAsync(memory, 0, padded, gpu_stream));
    return memory;
}

void gpu_free(void *bytes) { CHECK(cudaFree(bytes)); }

void gpu_copy(void *to, const void *from, size_t bytes) {
    CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu_stream));
}
