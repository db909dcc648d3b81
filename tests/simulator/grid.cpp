// Runs a kernel's threads, a block at a time, as fibers that meet at barriers and shuffles.
#include "tests/simulator/simulator.h"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <sys/mman.h>

#ifndef __x86_64__
#error "the simulator's fiber switch is written for x86-64"
#endif

// Saves the callee-saved registers and the stack pointer, and resumes another such stack.
extern "C" void switch_stack(void **save, void *resume);
asm(R"(
    .pushsection .text
    .hidden switch_stack
    .globl switch_stack
switch_stack:
    .irp name, rbp, rbx, r12, r13, r14, r15
    push %\name
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp name, r15, r14, r13, r12, rbx, rbp
    pop %\name
    .endr
    pop %rax
    jmp *%rax
    .popsection
)");

uint3 threadIdx, blockIdx, blockDim, gridDim;
RunningThread running;

namespace {

constexpr unsigned warp_size = 32, saved_registers = 6;

enum class State { fresh, ready, at_shuffle, at_barrier, exited };

struct Thread {
    State state;
    uint3 index;
    char *stack;
    void *stack_pointer;
    int meeting; // the barrier's line or the shuffle's kind
    unsigned offered, source_lane, received;
};

Thread threads[1024];
const Launch *launch;
const void *argument;
unsigned thread_count;
bool backwards;
CUresult fault;
void *scheduler;
auto &spare_stacks = *new std::vector<char *>;

char *take_stack() {
    if (spare_stacks.empty()) {
        void *made = mmap(nullptr, thread_stack_size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (made == MAP_FAILED || mprotect(made, 64 << 10, PROT_NONE)) die("no room for a stack");
        return static_cast<char *>(made);
    }
    char *stack = spare_stacks.back();
    spare_stacks.pop_back();
    return stack;
}

void return_stack(Thread &thread) {
    if (thread.stack) spare_stacks.push_back(thread.stack);
    thread.stack = nullptr;
}

void become(unsigned id) {
    running.id = id;
    running.stack = threads[id].stack;
    threadIdx = threads[id].index;
}

void suspend(State state) {
    Thread &thread = threads[running.id];
    thread.state = state;
    switch_stack(&thread.stack_pointer, scheduler);
}

// A thread that ends hands its stack to the next lane, so that a kernel that never waits needs one
// switch per warp.
void run_fiber() {
    for (;;) {
        launch->kernel->run(argument);
        const unsigned id = running.id, next = backwards ? id - 1 : id + 1;
        if (next >= thread_count || next / warp_size != id / warp_size ||
            threads[next].state != State::fresh)
            break;
        threads[id].state = State::exited;
        std::swap(threads[id].stack, threads[next].stack);
        become(next);
    }
    suspend(State::exited);
}

void resume(unsigned id) {
    Thread &thread = threads[id];
    if (thread.state == State::fresh) {
        thread.stack = take_stack();
        // Staggered, or all stack tops would share a few cache sets.
        auto **top = reinterpret_cast<void **>(thread.stack + thread_stack_size - id % 64 * 320);
        top[-1] = nullptr;
        top[-2] = reinterpret_cast<void *>(run_fiber);
        thread.stack_pointer = top - 2 - saved_registers;
    }
    become(id);
    switch_stack(&scheduler, thread.stack_pointer);
    if (threads[running.id].state == State::exited) return_stack(threads[running.id]);
}

// Whether any of these threads waits in `state`; it is a fault unless all then wait at one place.
bool meet(unsigned first, unsigned count, State state, const char *place) {
    const Thread *begin = threads + first, *end = begin + count;
    const Thread *waiting =
        std::find_if(begin, end, [=](const Thread &t) { return t.state == state; });
    if (waiting == end) return false;
    const Thread *absent = std::find_if(begin, end, [=](const Thread &t) {
        return t.state != state || t.meeting != waiting->meeting;
    });
    if (absent == end) return true;
    fault = refuse(CUDA_ERROR_LAUNCH_FAILED,
                   "%s, block %u: thread %td waits at a %s, but thread %td %s",
                   launch->kernel->name, blockIdx.x, waiting - threads, place, absent - threads,
                   absent->state == State::exited ? "has exited" : "is elsewhere");
    return false;
}

unsigned answer(const Thread *warp, const Thread &thread) {
    const auto kind = simulated_gpu_shuffle_kind(thread.meeting);
    if (kind < simulated_gpu_shuffle_kind::ballot) return warp[thread.source_lane].offered;
    const unsigned wanted = kind == simulated_gpu_shuffle_kind::ballot ? 1 : thread.offered;
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < warp_size; lane++)
        lanes |= unsigned(warp[lane].offered == wanted) << lane;
    return lanes;
}

// Takes one warp as far ahead of the others as it may go: to a barrier or to its end.
void run_warp(unsigned first) {
    const unsigned lanes = std::min(warp_size, thread_count - first);
    for (;;) {
        for (unsigned turn = 0; turn < lanes && !fault; turn++) {
            const unsigned id = first + (backwards ? lanes - 1 - turn : turn);
            if (threads[id].state == State::fresh || threads[id].state == State::ready) resume(id);
        }
        if (fault || !meet(first, warp_size, State::at_shuffle, "shuffle")) return;
        for (unsigned id = first; id < first + warp_size; id++) {
            threads[id].received = answer(threads + first, threads[id]);
            threads[id].state = State::ready;
        }
    }
}

void run_block() {
    const unsigned warps = (thread_count + warp_size - 1) / warp_size;
    for (unsigned id = 0; id < warps * warp_size; id++)
        threads[id].state = id < thread_count ? State::fresh : State::exited;
    scramble_shared_memory();
    for (;;) {
        running.phase++;
        for (unsigned turn = 0; turn < warps; turn++)
            run_warp((backwards ? warps - 1 - turn : turn) * warp_size);
        if (fault || !meet(0, thread_count, State::at_barrier, "barrier")) return;
        for (unsigned id = 0; id < thread_count; id++) threads[id].state = State::ready;
    }
}

uint3 unflatten(uint64_t id, uint3 size) {
    return {unsigned(id % size.x), unsigned(id / size.x % size.y), unsigned(id / size.x / size.y)};
}

unsigned source_lane(simulated_gpu_shuffle_kind kind, unsigned lane, unsigned operand,
                     unsigned width) {
    const unsigned first = lane / width * width, end = first + width;
    switch (kind) {
    case simulated_gpu_shuffle_kind::up: return lane >= first + operand ? lane - operand : lane;
    case simulated_gpu_shuffle_kind::down: return lane + operand < end ? lane + operand : lane;
    case simulated_gpu_shuffle_kind::butterfly:
        return (lane ^ operand) < end ? lane ^ operand : lane;
    default: return first + operand % width;
    }
}

} // namespace

// The order of blocks, and of threads within them, keeps changing, so that no kernel can rely on
// it.
CUresult run_grid(const Launch &next) {
    static bool blocks_backwards;
    blocks_backwards = !blocks_backwards;
    launch = &next;
    gridDim = next.grid;
    blockDim = next.block;
    thread_count = blockDim.x * blockDim.y * blockDim.z;
    for (unsigned id = 0; id < thread_count; id++) threads[id].index = unflatten(id, blockDim);
    fault = CUDA_SUCCESS;
    argument = grant_access(next);
    const uint64_t blocks = uint64_t(gridDim.x) * gridDim.y * gridDim.z;
    for (uint64_t turn = 0; turn < blocks && !fault; turn++) {
        blockIdx = unflatten(blocks_backwards ? blocks - 1 - turn : turn, gridDim);
        backwards = (turn % 2 == 0) == blocks_backwards;
        run_block();
    }
    for (unsigned id = 0; id < thread_count; id++) return_stack(threads[id]);
    revoke_access();
    return fault;
}

void kernel_fault(CUresult error, const char *format, ...) {
    char cause[400];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    fault = refuse(error, "%s, block %u, thread %u: %s", launch->kernel->name, blockIdx.x,
                   running.id, cause);
    suspend(State::exited);
    __builtin_unreachable();
}

void simulated_gpu_barrier(int line) {
    threads[running.id].meeting = line;
    suspend(State::at_barrier);
}

unsigned simulated_gpu_shuffle(simulated_gpu_shuffle_kind kind, unsigned mask, unsigned value,
                               unsigned operand, unsigned width) {
    if (mask != ~0U || !width || warp_size % width)
        kernel_fault(CUDA_ERROR_LAUNCH_FAILED, "a shuffle with mask %x and width %u", mask, width);
    Thread &thread = threads[running.id];
    thread.meeting = int(kind);
    thread.offered = value;
    // The instruction reads only five bits of its operand.
    thread.source_lane = source_lane(kind, running.id % warp_size, operand % warp_size, width);
    suspend(State::at_shuffle);
    return thread.received;
}
