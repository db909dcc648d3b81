// One pass of a stable radix sort. A block has a tile of keys, and a thread for each digit.
#include "cuda/kernels/support.cuh"

extern __shared__ __align__(64) unsigned char skel_shared[];

namespace skel_gpu {

using Arguments = skel_sort_arguments;
constexpr int digits = SKEL_GPU_BLOCK, warps = SKEL_GPU_BLOCK / SKEL_GPU_WARP,
              rounds = SKEL_GPU_SORT_TILE / SKEL_GPU_BLOCK;

struct Shared {
    int64_t shift[digits];          // from a slot of the sorted tile to its place in the output
    unsigned counts[warps][digits]; // and later, the first slot for each
    unsigned of_warp[warps];
    uint16_t order[SKEL_GPU_SORT_TILE];
};
static_assert(sizeof(Shared) <= SKEL_GPU_SORT_SHARED_BYTES);

__forceinline__ uint64_t code_at(const Arguments &args, int64_t k) {
    return skel_code_of(args.order, skel_word_at(args.keys[0], args.key_size, k));
}

__forceinline__ unsigned digit_of(const Arguments &args, uint64_t code) {
    return code >> args.shift & (digits - 1);
}

// The sum of the values of the block's earlier threads.
__forceinline__ unsigned sum_before(Shared &shared, unsigned value, int warp, int lane) {
    unsigned sum = value;
    for (int gap = 1; gap < SKEL_GPU_WARP; gap *= 2) {
        const unsigned other = __shfl_up_sync(all_lanes, sum, gap);
        if (lane >= gap) sum += other;
    }
    if (lane == SKEL_GPU_WARP - 1) shared.of_warp[warp] = sum;
    __syncthreads();
    for (int earlier = 0; earlier < warp; earlier++) sum += shared.of_warp[earlier];
    return sum - value;
}

// How many of the warp's earlier keys have this digit. Absent keys have one of their own.
__forceinline__ unsigned rank_in_warp(unsigned *counts, unsigned digit, int lane) {
    const unsigned peers = __match_any_sync(all_lanes, digit);
    const int leader = __ffs(peers) - 1;
    unsigned earlier = 0;
    if (lane == leader && digit < digits)
        earlier = atomicAdd(counts + digit, (unsigned)__popc(peers));
    return __shfl_sync(all_lanes, earlier, leader) + __popc(peers & ((1U << lane) - 1));
}

} // namespace skel_gpu

// Counts each tile's digits. The first pass also notes which bits vary at all.
extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_sort_arguments args) {
    using namespace skel_gpu;
    Shared &shared = *reinterpret_cast<Shared *>(skel_shared);
    const int64_t first = (int64_t)blockIdx.x * SKEL_GPU_SORT_TILE;
    shared.counts[0][threadIdx.x] = 0;
    __syncthreads();
    const uint64_t some_code = code_at(args, 0);
    uint64_t varying = 0;
    for (int64_t k = first + threadIdx.x;
         k < lesser<int64_t>(first + SKEL_GPU_SORT_TILE, args.count); k += SKEL_GPU_BLOCK) {
        const uint64_t code = code_at(args, k);
        varying |= code ^ some_code;
        atomicAdd(&shared.counts[0][digit_of(args, code)], 1U);
    }
    __syncthreads();
    args.places[(int64_t)threadIdx.x * gridDim.x + blockIdx.x] = shared.counts[0][threadIdx.x];
    if (args.shift > 0) return;
    for (int gap = 1; gap < SKEL_GPU_WARP; gap *= 2)
        varying |=
            shuffled(varying, [&](unsigned word) { return __shfl_xor_sync(all_lanes, word, gap); });
    if (threadIdx.x % SKEL_GPU_WARP == 0) atomicOr(args.varying, (unsigned long long)varying);
}

// Orders the tile in shared memory, so that each digit's keys are written together.
extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_second(const __grid_constant__ skel_sort_arguments args) {
    using namespace skel_gpu;
    Shared &shared = *reinterpret_cast<Shared *>(skel_shared);
    const int me = threadIdx.x, warp = me / SKEL_GPU_WARP, lane = me % SKEL_GPU_WARP;
    const int64_t first = (int64_t)blockIdx.x * SKEL_GPU_SORT_TILE;
    const int length = (int)lesser<int64_t>(args.count - first, SKEL_GPU_SORT_TILE);
    const int mine = warp * rounds * SKEL_GPU_WARP + lane;
    for (int w = 0; w < warps; w++) shared.counts[w][me] = 0;
    unsigned digit[rounds], rank[rounds];
#pragma unroll
    for (int r = 0; r < rounds; r++)
        digit[r] = mine + r * SKEL_GPU_WARP < length
                       ? digit_of(args, code_at(args, first + mine + r * SKEL_GPU_WARP))
                       : digits;
    __syncthreads();
#pragma unroll
    for (int r = 0; r < rounds; r++)
        if (mine - lane + r * SKEL_GPU_WARP < length)
            rank[r] = rank_in_warp(shared.counts[warp], digit[r], lane);
    __syncthreads();

    unsigned total = 0;
    for (int w = 0; w < warps; w++) total += shared.counts[w][me];
    unsigned slot = sum_before(shared, total, warp, lane);
    shared.shift[me] = args.places[(int64_t)me * gridDim.x + blockIdx.x] - slot;
    for (int w = 0; w < warps; w++) {
        const unsigned count = shared.counts[w][me];
        shared.counts[w][me] = slot;
        slot += count;
    }
    __syncthreads();
#pragma unroll
    for (int r = 0; r < rounds; r++)
        if (digit[r] < digits)
            shared.order[shared.counts[warp][digit[r]] + rank[r]] = mine + r * SKEL_GPU_WARP;
    __syncthreads();

    for (int k = me; k < length; k += SKEL_GPU_BLOCK) {
        const int64_t from = first + shared.order[k];
        const uint64_t key = skel_word_at(args.keys[0], args.key_size, from);
        const int64_t to = shared.shift[digit_of(args, skel_code_of(args.order, key))] + k;
        skel_set_word(args.keys[1], args.key_size, to, key);
        if (args.payload_size)
            skel_set_word(args.payloads[1], args.payload_size, to,
                          args.numbers_payload
                              ? from
                              : skel_word_at(args.payloads[0], args.payload_size, from));
    }
}
