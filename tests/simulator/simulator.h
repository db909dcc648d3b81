// What the parts of the simulator share. Nothing here throws: a C program built with ASan cannot
// unwind through a C++ library that it loaded late.
#ifndef SIMULATED_GPU_SIMULATOR_H
#define SIMULATED_GPU_SIMULATOR_H

#pragma GCC visibility push(default)
#include <cuda.h>
#include <nvrtc.h>
#pragma GCC visibility pop

#include "tests/simulator/kernel_abi.h"
#include "tests/simulator/simulated_gpu.h"

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#define EXPORTED extern "C" __attribute__((visibility("default")))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, position + 1)))

// Opens each driver call: takes the lock, and returns early if the call cannot or shall not work.
#define ENTER(need)                                                                                \
    const std::lock_guard<std::mutex> guard(driver_lock);                                          \
    if (const CUresult refusal = admit(__func__, Need::need)) return refusal

// ---- controls.cpp

EXPORTED simulated_gpu_counters simulated_gpu_totals;
inline simulated_gpu_counters &totals = simulated_gpu_totals;
extern std::mutex driver_lock;

// Names are given without the prefix SIMULATED_GPU_.
std::string text_setting(const char *name, const char *fallback);
size_t number_setting(const char *name, size_t fallback);
int driver_version();
// The error that this call is to return, or 0.
int injected_failure(std::string function, int usual_error);
bool skips_synchronization();

// Prints why a call fails, and returns the error.
PRINTF_LIKE(2) CUresult refuse(CUresult error, const char *format, ...);
[[noreturn]] PRINTF_LIKE(1) void die(const char *format, ...);

// ---- context.cpp

constexpr size_t default_shared_limit = 48 << 10, largest_shared_limit = 227 << 10;

enum class Need { nothing, initialization, context };
enum class WorkKind { copy, fill, kernel };

struct Work {
    WorkKind kind;
    std::function<CUresult()> run;
};

struct CUstream_st {
    CUcontext context;
    bool joins_null_stream = false;
    std::vector<Work> queue = {};
};

// A device together with its primary context.
struct CUctx_st {
    int ordinal = 0, architecture = 0;
    size_t capacity = 0, live_bytes = 0, shared_limit = 0;
    int retains = 0, live_allocations = 0, live_modules = 0;
    CUresult fault = CUDA_SUCCESS;
    std::vector<CUcontext> peers;
    CUstream_st null_stream{this};
    std::vector<CUstream> streams; // created and not destroyed
    std::vector<Work> abandoned;   // left in destroyed streams
};

CUresult admit(const char *function, Need need);
CUcontext current_context();
// The queue behind a handle, or null unless that is a live stream of the current context.
CUstream find_stream(CUstream handle);
void enqueue(CUstream stream, Work work);
CUresult drain(CUstream stream);

// ---- memory.cpp

struct Allocation {
    char *address; // for device memory, inaccessible except to a running kernel
    char *window;  // the same bytes, always accessible
    size_t size;
    CUcontext owner;
    bool pinned, freed;

    bool holds(const char *begin, size_t bytes) const {
        const size_t offset = uintptr_t(begin) - uintptr_t(address);
        return !freed && offset <= size && bytes <= size - offset;
    }
};

// The allocation, live or freed, whose pages or guards hold the address; null for pageable memory.
const Allocation *find_allocation(const void *address);
void set_accessible(const Allocation &allocation, bool accessible);
void fill_with_junk(void *begin, size_t bytes);

// ---- module.cpp

struct Image {
    bool is_ptx;
    int architecture, toolkit_version;
    std::string shared_object;
};
std::string encode(const Image &image);

// ---- nvrtc.cpp

std::string make_scratch_folder();
void write_file(const std::string &path, const std::string &bytes);

// ---- grid.cpp

struct Launch {
    CUcontext context;
    const simulated_gpu_module *module;
    const simulated_gpu_kernel *kernel;
    uint3 grid, block;
    size_t shared_bytes;
    std::string argument;
};
CUresult run_grid(const Launch &next);
// Abandons the running kernel.
[[noreturn]] PRINTF_LIKE(2) void kernel_fault(CUresult error, const char *format, ...);

constexpr size_t thread_stack_size = 512 << 10;
struct RunningThread {
    const char *stack;
    unsigned id;
    uint64_t phase; // advances with every block and every barrier
};
extern RunningThread running;

// ---- access.cpp

// Brackets a kernel's run. Returns the argument's copy that the kernel may read.
const void *grant_access(const Launch &next);
void revoke_access();
void scramble_shared_memory();

#endif
