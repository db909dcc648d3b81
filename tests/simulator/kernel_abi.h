// What compiled kernels and the driver share. Kernels are compiled with no standard headers.
#ifndef SIMULATED_GPU_KERNEL_ABI_H
#define SIMULATED_GPU_KERNEL_ABI_H

struct uint3 {
    unsigned x, y, z;
};

enum class simulated_gpu_shuffle_kind { up, down, butterfly, indexed, ballot, match };

enum class simulated_gpu_update { add, max, bit_or };

struct simulated_gpu_kernel {
    const char *name;
    void (*run)(const void *argument); // null if the program does not define this kernel
    unsigned long argument_size;
    unsigned max_threads;
};

// Each module exports one, as simulated_gpu_contents.
struct simulated_gpu_module {
    const char *begin, *end; // the loaded image, which holds the kernels' constants
    simulated_gpu_kernel kernels[2];
};

#pragma GCC visibility push(default)
extern "C" {
extern uint3 threadIdx, blockIdx, blockDim, gridDim;
void simulated_gpu_barrier(int line);
// Replaces an unsigned integer, without racing with others that do, and returns its old value.
unsigned long simulated_gpu_atomic(void *place, unsigned long bytes, simulated_gpu_update how,
                                   unsigned long operand);
unsigned simulated_gpu_shuffle(simulated_gpu_shuffle_kind kind, unsigned mask, unsigned value,
                               unsigned operand, unsigned width);
}
#pragma GCC visibility pop

#endif
