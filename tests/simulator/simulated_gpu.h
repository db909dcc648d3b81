/* What tests see of the simulated GPU, a double of libcuda and libnvrtc that a program picks up
 * through LD_LIBRARY_PATH. It needs x86-64, and g++ on the PATH to compile kernels.
 *
 * Work runs only when its own stream is waited for. A kernel's fault is printed, and then returned
 * by every call in its context, as on hardware. What hardware would let pass in silence (a leak at
 * the last release, a module unloaded under queued work) is printed and aborts the process.
 *
 * Environment variables, each with the prefix SIMULATED_GPU_:
 *
 *   COUNT=1             devices; 0 makes cuInit fail
 *   ARCHITECTURES=90    a list such as 90,80, repeated over the devices
 *   MEMORY=2G           bytes per device, with an optional K, M or G
 *   MULTIPROCESSORS=4
 *   PEER_ACCESS=1       0 denies it; it is always denied between major architectures
 *   DRIVER_VERSION      such as 12040; by default that of cuda.h
 *   NVRTC_VERSION       likewise; by default the driver's
 *   DEFER_PAGEABLE=0    1 defers copies of pageable memory too. Otherwise a pageable source is read
 *                       during the call, and a pageable destination makes the call wait.
 *   OPTIMIZATION=1      g++'s -O level for kernels; 0 compiles little faster and runs 4x slower
 *   FAIL=NAME:K[:CODE]  fails the K-th call of a function, as in cuMemAlloc:3
 *   SKIP_SYNC=K         makes the K-th cuStreamSynchronize, or with "all" each one, do nothing
 *
 * FAIL and SKIP_SYNC may be set while a program runs; they count from when their value changes.
 */
#ifndef SIMULATED_GPU_H
#define SIMULATED_GPU_H

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t calls, bytes;
} simulated_gpu_traffic;

/* Totals over the devices of this process, counted when work is queued. */
typedef struct {
    simulated_gpu_traffic to_device, to_host;
    simulated_gpu_traffic pinned, pageable; /* the two above, split by the host's side instead */
    simulated_gpu_traffic within_device, between_devices;
    simulated_gpu_traffic mpi_messages; /* sent from or received into device memory */
    uint64_t launches, compilations, module_loads, synchronizations, allocations;
    uint64_t launches_during_copy; /* queued while another stream held a pending copy */
    uint64_t copies_during_launch; /* queued while another stream held a pending kernel */
    uint64_t live_bytes, live_pinned_bytes;
} simulated_gpu_counters;

/* The running totals; copy them to compare later. NULL if the driver is real or absent. */
static inline const simulated_gpu_counters *simulated_gpu_find_counters(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    return driver ? (const simulated_gpu_counters *)dlsym(driver, "simulated_gpu_totals") : NULL;
}

#endif
