// The steps that need no user function: a thread does one element's part of args.step.
#include "cuda/kernels/support.cuh"
#include "dist/order.h"

extern __shared__ __align__(64) unsigned char skel_shared[];

namespace skel_gpu {

using Arguments = skel_move_arguments;

template <class Word>
__forceinline__ void copy_words(char *to, const char *from, int64_t size) {
    for (int64_t at = 0; at < size; at += sizeof(Word))
        *reinterpret_cast<Word *>(to + at) = *reinterpret_cast<const Word *>(from + at);
}

__forceinline__ void copy_element(const Arguments &args, int64_t to, const char *from) {
    char *place = args.to + to * args.size;
    const uintptr_t misalignment = (uintptr_t)place | (uintptr_t)from | args.size;
    if (misalignment % 16 == 0)
        copy_words<Vector<uint32_t, 4>>(place, from, args.size);
    else if (misalignment % 8 == 0)
        copy_words<uint64_t>(place, from, args.size);
    else if (misalignment % 4 == 0)
        copy_words<uint32_t>(place, from, args.size);
    else
        copy_words<char>(place, from, args.size);
}

// Turns 32 flags, from a buffer that is padded to them, into a word of bits and its count.
__forceinline__ void note_flags(const Arguments &args, int64_t word) {
    const auto flags =
        vector_at<8>(reinterpret_cast<uint32_t *>(const_cast<char *>(args.from)) + 8 * word);
    unsigned bits = 0;
#pragma unroll
    for (int k = 0; k < 8; k++) bits |= (flags.cell[k] & 0x01010101) * 0x01020408 >> 24 << 4 * k;
    const int64_t beyond = 32 * (word + 1) - args.wanted.end;
    args.words[word] = bits = beyond > 0 ? bits & ~0U >> beyond : bits;
    args.counts[word] = __popc(bits);
}

__forceinline__ void compact(const Arguments &args, int64_t k) {
    const unsigned from_here = args.words[k / 32] >> k % 32;
    if (!(from_here & 1)) return;
    const int64_t to = args.counts[k / 32] - __popc(from_here);
    if (args.from)
        copy_element(args, to, args.from + k * args.size);
    else
        reinterpret_cast<int64_t *>(args.to)[to] = args.wanted.begin + k;
}

__forceinline__ void copy_brick(const Arguments &args, int64_t k) {
    const int64_t col = k % args.extent[1], line = k / args.extent[1], row = line % args.extent[0],
                  plane = line / args.extent[0];
    copy_element(args, plane * args.to_pitch[2] + row * args.to_pitch[0] + col,
                 args.from +
                     (plane * args.from_pitch[2] + row * args.from_pitch[0] + col) * args.size);
}

// Of the elements with one index, the last wins its word, and then is the one to write.
__forceinline__ void put(const Arguments &args, int64_t k, int64_t index) {
    if (index < args.wanted.begin || index >= args.wanted.end) return;
    const int64_t to = index - args.wanted.begin;
    if (args.step == SKEL_GPU_CLEAR_CLAIMS)
        args.words[to] = 0;
    else if (args.step == SKEL_GPU_CLAIM)
        atomicMax(args.words + to, (unsigned)k);
    else if (args.words[to] == k)
        copy_element(args, to, args.from + k * args.size);
}

// A block counts a long stretch, in shared memory if the bins fit.
__forceinline__ void count_bins(const Arguments &args) {
    const uint64_t bins = args.wanted.end;
    const int shared_bins = bins <= SKEL_GPU_SHARED_BINS ? (int)bins : 0;
    unsigned *near = reinterpret_cast<unsigned *>(skel_shared);
    auto *totals = reinterpret_cast<unsigned long long *>(args.counts);
    for (int bin = threadIdx.x; bin < shared_bins; bin += SKEL_GPU_BLOCK) near[bin] = 0;
    __syncthreads();
    const int64_t first = (int64_t)blockIdx.x * SKEL_GPU_COUNTED;
    for (int64_t k = first + threadIdx.x; k < lesser<int64_t>(first + SKEL_GPU_COUNTED, args.count);
         k += SKEL_GPU_BLOCK) {
        const uint64_t bin = skel_index_at(args.indices, args.index_size, k);
        if (bin < bins && shared_bins)
            atomicAdd(near + bin, 1U);
        else if (bin < bins)
            atomicAdd(totals + bin, 1ULL);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < shared_bins; bin += SKEL_GPU_BLOCK)
        if (near[bin]) atomicAdd(totals + bin, (unsigned long long)near[bin]);
}

} // namespace skel_gpu

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_move_arguments args) {
    using namespace skel_gpu;
    if (args.step == SKEL_GPU_COUNT_BINS) return count_bins(args);
    const int64_t k = thread_number();
    if (k >= args.count) return;
    if (args.step == SKEL_GPU_NOTE_FLAGS) return note_flags(args, k);
    if (args.step == SKEL_GPU_COPY_BRICK) return copy_brick(args, k);
    if (args.step == SKEL_GPU_COMPACT) return compact(args, k);
    const int64_t index = skel_index_at(args.indices, args.index_size, k);
    if (args.step != SKEL_GPU_TAKE) return put(args, k, index);
    copy_element(args, k,
                 index < 0 ? args.others + ~index * args.size : args.from + index * args.size);
}
