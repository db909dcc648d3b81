// Checks each load and store of a running kernel. Kernels are compiled with g++'s address and
// alignment instrumentation, and the linker redirects its calls to the __wrap_ functions here,
// which keeps them apart from the sanitizers of the program under test.
#include "tests/simulator/simulator.h"

#include <algorithm>
#include <cstring>

EXPORTED unsigned char skel_shared[largest_shared_limit];
__attribute__((aligned(1024))) unsigned char skel_shared[largest_shared_limit];

namespace {

constexpr unsigned several_threads = ~0U;

// Who last used a byte of shared memory, and when.
struct Use {
    uint64_t phase;
    unsigned thread;

    bool races() const { return phase == running.phase && thread != running.id; }
};
Use last_reads[largest_shared_limit], last_writes[largest_shared_limit];

const Launch *launch;
alignas(256) char argument[4096];
auto &touched = *new std::vector<const Allocation *>;

bool within(const char *address, size_t bytes, const void *begin, size_t size) {
    const size_t offset = uintptr_t(address) - uintptr_t(begin);
    return offset < size && bytes <= size - offset;
}

// Two writes are let pass, because threads may store the same value.
void check_race(size_t offset, size_t bytes, bool writes) {
    for (size_t at = offset; at < offset + bytes; at++) {
        if ((writes ? last_reads : last_writes)[at].races())
            kernel_fault(CUDA_ERROR_LAUNCH_FAILED,
                         "race on byte %zu of shared memory, which another thread %s with no "
                         "barrier between",
                         at, writes ? "read" : "wrote");
        Use &use = (writes ? last_writes : last_reads)[at];
        use = {running.phase, use.races() ? several_threads : running.id};
    }
}

// Device memory becomes accessible when the kernel first touches it.
void open_allocation(const char *address, size_t bytes, bool writes) {
    const char *verb = writes ? "write" : "read";
    const Allocation *found = find_allocation(address);
    if (within(address, 1, skel_shared, sizeof skel_shared))
        kernel_fault(CUDA_ERROR_ILLEGAL_ADDRESS,
                     "%s of %zu bytes at offset %zu of %zu shared bytes", verb, bytes,
                     uintptr_t(address) - uintptr_t(skel_shared), launch->shared_bytes);
    if (!found)
        kernel_fault(CUDA_ERROR_ILLEGAL_ADDRESS, "%s of %zu bytes at %p, which is not GPU memory",
                     verb, bytes, static_cast<const void *>(address));
    if (found->freed) kernel_fault(CUDA_ERROR_ILLEGAL_ADDRESS, "%s of memory that was freed", verb);
    if (!found->pinned && found->owner != launch->context)
        kernel_fault(CUDA_ERROR_ILLEGAL_ADDRESS, "%s of the memory of device %d from device %d",
                     verb, found->owner->ordinal, launch->context->ordinal);
    if (!found->holds(address, bytes))
        kernel_fault(CUDA_ERROR_ILLEGAL_ADDRESS,
                     "%s of %zu bytes at offset %td of an allocation of %zu", verb, bytes,
                     address - found->address, found->size);
    set_accessible(*found, true);
    touched.push_back(found);
}

void check_beyond_stack(const char *address, size_t bytes, bool writes) {
    for (const Allocation *allocation : touched)
        if (allocation->holds(address, bytes)) return;
    if (within(address, bytes, skel_shared, launch->shared_bytes))
        return check_race(uintptr_t(address) - uintptr_t(skel_shared), bytes, writes);
    const simulated_gpu_module &module = *launch->module;
    if (!bytes || within(address, bytes, argument, sizeof argument) ||
        within(address, bytes, module.begin, size_t(module.end - module.begin)))
        return;
    open_allocation(address, bytes, writes);
}

// A module's initialisers run outside any launch, and go unchecked.
inline void check(const void *pointer, size_t bytes, bool writes) {
    const char *address = static_cast<const char *>(pointer);
    if (!within(address, bytes, running.stack, thread_stack_size) && launch)
        check_beyond_stack(address, bytes, writes);
}

} // namespace

const void *grant_access(const Launch &next) {
    launch = &next;
    next.argument.copy(argument, sizeof argument);
    return argument;
}

void revoke_access() {
    for (const Allocation *allocation : touched) set_accessible(*allocation, false);
    touched.clear();
    launch = nullptr;
}

// To the search for races it is a write, since writes may meet.
unsigned long simulated_gpu_atomic(void *place, unsigned long bytes, simulated_gpu_update how,
                                   unsigned long operand) {
    if (uintptr_t(place) % bytes)
        kernel_fault(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned atomic access to %p", place);
    check(place, bytes, true);
    unsigned long old = 0;
    memcpy(&old, place, bytes);
    const unsigned long updated = how == simulated_gpu_update::add   ? old + operand
                                  : how == simulated_gpu_update::max ? std::max(old, operand)
                                                                     : old | operand;
    memcpy(place, &updated, bytes);
    return old;
}

void scramble_shared_memory() { fill_with_junk(skel_shared, launch->shared_bytes); }

// NOLINTBEGIN(bugprone-reserved-identifier)
#define CHECK_SIZE(bytes)                                                                          \
    EXPORTED void __wrap___asan_load##bytes##_noabort(void *at) { check(at, bytes, false); }       \
    EXPORTED void __wrap___asan_store##bytes##_noabort(void *at) { check(at, bytes, true); }
CHECK_SIZE(1)
CHECK_SIZE(2)
CHECK_SIZE(4)
CHECK_SIZE(8)
CHECK_SIZE(16)
EXPORTED void __wrap___asan_loadN_noabort(void *at, size_t bytes) { check(at, bytes, false); }
EXPORTED void __wrap___asan_storeN_noabort(void *at, size_t bytes) { check(at, bytes, true); }
EXPORTED void __wrap___asan_handle_no_return() {}
EXPORTED void __wrap___asan_before_dynamic_init(const char *) {}
EXPORTED void __wrap___asan_after_dynamic_init() {}

EXPORTED void *__wrap_memcpy(void *to, const void *from, size_t bytes) {
    check(from, bytes, false);
    check(to, bytes, true);
    return memmove(to, from, bytes);
}

EXPORTED void *__wrap_memset(void *to, int value, size_t bytes) {
    check(to, bytes, true);
    return memset(to, value, bytes);
}

struct SourceLocation {
    const char *file;
    unsigned line;
};

EXPORTED void __wrap___ubsan_handle_type_mismatch_v1_abort(const SourceLocation *place, void *at) {
    kernel_fault(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned access to %p at %s:%u", at, place->file,
                 place->line);
}
// NOLINTEND(bugprone-reserved-identifier)
