// Device and pinned memory, copies and fills.
#include "tests/simulator/simulator.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace {

constexpr size_t page = 4096, guard_size = 64 << 10;
// The driver promises 256-byte alignment, so device memory gets no more than that.
constexpr size_t device_offset = 256;

// Keyed by the start of the lower guard. Addresses are never reused and entries never removed, so
// that any later use of freed memory is recognised.
auto &allocations = *new std::map<uintptr_t, Allocation>;

char *pointer(CUdeviceptr address) {
    return reinterpret_cast<char *>(address); // NOLINT(performance-no-int-to-ptr)
}
char *first_page(char *address) { return address - uintptr_t(address) % page; }
size_t mapped_size(size_t size) { return (device_offset + size + page - 1) / page * page; }

char *map(void *at, size_t size, int protection, int flags, int file = -1) {
    void *mapped = mmap(at, size, protection, flags | (at ? MAP_FIXED : 0), file, 0);
    if (mapped == MAP_FAILED) die("the host cannot map %zu bytes: %s", size, strerror(errno));
    return static_cast<char *>(mapped);
}

char *reserve(void *at, size_t size) {
    return map(at, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE);
}

char *allocate(size_t size, bool pinned) {
    const size_t mapped = mapped_size(size);
    char *base = reserve(nullptr, mapped + 2 * guard_size), *pages = base + guard_size;
    Allocation made{pages, pages, size, current_context(), pinned, false};
    if (pinned) {
        map(pages, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
    } else {
        const int file = memfd_create("simulated GPU", MFD_CLOEXEC);
        if (file < 0 || ftruncate(file, off_t(mapped))) die("no backing file: %s", strerror(errno));
        made.address = map(pages, mapped, PROT_NONE, MAP_SHARED, file) + device_offset;
        made.window =
            map(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_SHARED, file) + device_offset;
        close(file);
        made.owner->live_bytes += size;
    }
    fill_with_junk(made.window, size);
    (pinned ? totals.live_pinned_bytes : totals.live_bytes) += size;
    totals.allocations++;
    made.owner->live_allocations++;
    allocations[uintptr_t(base)] = made;
    return made.address;
}

CUresult release(void *address, bool pinned) {
    auto *found = const_cast<Allocation *>(find_allocation(address));
    if (!found || found->freed || found->address != address || found->pinned != pinned)
        return refuse(CUDA_ERROR_INVALID_VALUE, "freeing %p, which is not live memory of that kind",
                      address);
    if (!pinned && found->owner != current_context())
        return refuse(CUDA_ERROR_INVALID_CONTEXT, "freeing the memory of another device");
    if (!pinned) {
        munmap(first_page(found->window), mapped_size(found->size));
        found->owner->live_bytes -= found->size;
    }
    reserve(first_page(found->address), mapped_size(found->size));
    (pinned ? totals.live_pinned_bytes : totals.live_bytes) -= found->size;
    found->owner->live_allocations--;
    found->freed = true;
    return CUDA_SUCCESS;
}

// One end of a copy.
struct Span {
    char *address;
    const Allocation *allocation = find_allocation(address);

    bool on_device() const { return allocation && !allocation->pinned; }
    bool fits(size_t bytes) const {
        return allocation ? allocation->holds(address, bytes) : address != nullptr;
    }
    char *window() const {
        return allocation ? allocation->window + (address - allocation->address) : address;
    }
};

void count(simulated_gpu_traffic &traffic, size_t bytes) {
    traffic.calls++;
    traffic.bytes += bytes;
}

void count_copy(const Span &to, const Span &from, size_t bytes) {
    if (to.on_device() && from.on_device()) {
        count(to.allocation->owner == from.allocation->owner ? totals.within_device
                                                             : totals.between_devices,
              bytes);
    } else if (to.on_device() || from.on_device()) {
        count(to.on_device() ? totals.to_device : totals.to_host, bytes);
        count(to.allocation && from.allocation ? totals.pinned : totals.pageable, bytes);
    }
}

CUresult freed_too_early() {
    return refuse(CUDA_ERROR_ILLEGAL_ADDRESS,
                  "memory was freed while a queued copy or fill used it");
}

template <class Value>
CUresult fill(CUdeviceptr address, Value value, size_t length, CUstream handle) {
    CUstream stream = find_stream(handle);
    if (!stream) return CUDA_ERROR_INVALID_HANDLE;
    if (!length) return CUDA_SUCCESS;
    const Span to{pointer(address)};
    if (!to.on_device() || to.allocation->owner != current_context() || address % sizeof value ||
        length > SIZE_MAX / sizeof value || !to.fits(length * sizeof value))
        return refuse(CUDA_ERROR_INVALID_VALUE,
                      "a fill is misaligned or outside this device's memory");
    enqueue(stream, {WorkKind::fill, [=] {
                         if (to.allocation->freed) return freed_too_early();
                         std::fill_n(reinterpret_cast<Value *>(to.window()), length, value);
                         return CUDA_SUCCESS;
                     }});
    return CUDA_SUCCESS;
}

} // namespace

const Allocation *find_allocation(const void *address) {
    auto above = allocations.upper_bound(uintptr_t(address));
    if (above == allocations.begin()) return nullptr;
    const auto &[base, found] = *--above;
    return uintptr_t(address) - base < mapped_size(found.size) + 2 * guard_size ? &found : nullptr;
}

void set_accessible(const Allocation &allocation, bool accessible) {
    if (allocation.pinned) return;
    if (mprotect(first_page(allocation.address), mapped_size(allocation.size),
                 accessible ? PROT_READ | PROT_WRITE : PROT_NONE))
        die("the host cannot protect memory: %s", strerror(errno));
}

// A NaN both as float and as double, so that it survives arithmetic. Rounds up to whole words.
void fill_with_junk(void *begin, size_t bytes) {
    std::fill_n(static_cast<uint32_t *>(begin), (bytes + 3) / 4, 0x7ff5a5c3U);
}

// For the CUDA-aware MPI: where the host finds a message's bytes. Waits for no stream.
EXPORTED void *simulated_gpu_message_buffer(void *address, size_t bytes) {
    const std::lock_guard<std::mutex> guard(driver_lock);
    const Span message{static_cast<char *>(address)};
    if (!message.on_device()) return address;
    if (!message.fits(bytes))
        die("an MPI message of %zu bytes is outside live device memory", bytes);
    count(totals.mpi_messages, bytes);
    return message.window();
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
    ENTER(context);
    *total = current_context()->capacity;
    *free = *total - current_context()->live_bytes;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize) {
    ENTER(context);
    if (!bytesize) return refuse(CUDA_ERROR_INVALID_VALUE, "cuMemAlloc of no bytes");
    if (bytesize > current_context()->capacity - current_context()->live_bytes)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *dptr = CUdeviceptr(allocate(bytesize, false));
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr dptr) {
    ENTER(context);
    return dptr ? release(pointer(dptr), false) : CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned Flags) {
    ENTER(context);
    if (Flags & ~unsigned(CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP))
        return CUDA_ERROR_INVALID_VALUE;
    if (bytesize / page > size_t(sysconf(_SC_PHYS_PAGES))) return CUDA_ERROR_OUT_OF_MEMORY;
    *pp = bytesize ? allocate(bytesize, true) : nullptr;
    return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *p) {
    ENTER(context);
    return p ? release(p, true) : CUDA_SUCCESS;
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t ByteCount, CUstream hStream) {
    ENTER(context);
    CUstream stream = find_stream(hStream);
    if (!stream) return CUDA_ERROR_INVALID_HANDLE;
    const size_t bytes = ByteCount;
    if (!bytes) return CUDA_SUCCESS;
    const Span to{pointer(dst)}, from{pointer(src)};
    if (!to.fits(bytes) || !from.fits(bytes))
        return refuse(CUDA_ERROR_INVALID_VALUE, "a copy of %zu bytes leaves its live allocation",
                      bytes);
    if (dst < src + bytes && src < dst + bytes)
        return refuse(CUDA_ERROR_INVALID_VALUE, "a copy's source and destination overlap");
    count_copy(to, from, bytes);

    const bool eager = !number_setting("DEFER_PAGEABLE", 0);
    const bool waits = !to.on_device() && (!from.on_device() || (eager && !to.allocation));
    const bool stages = eager && !waits && !from.allocation;
    std::string staged = stages ? std::string(from.address, bytes) : std::string();
    enqueue(stream, {WorkKind::copy, [=, staged = std::move(staged)] {
                         if (!to.fits(bytes) || !from.fits(bytes)) return freed_too_early();
                         memcpy(to.window(), stages ? staged.data() : from.window(), bytes);
                         return CUDA_SUCCESS;
                     }});
    return waits ? drain(stream) : CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream) {
    ENTER(context);
    return fill(dstDevice, uc, N, hStream);
}

CUresult cuMemsetD16Async(CUdeviceptr dstDevice, unsigned short us, size_t N, CUstream hStream) {
    ENTER(context);
    return fill(dstDevice, us, N, hStream);
}

CUresult cuMemsetD32Async(CUdeviceptr dstDevice, unsigned ui, size_t N, CUstream hStream) {
    ENTER(context);
    return fill(dstDevice, ui, N, hStream);
}
