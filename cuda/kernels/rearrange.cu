// Copying, rotating and transposing elements of any size, word by word.
#include "cuda/kernels/rearrange_arguments.h"
#include "cuda/kernels/support.cuh"

extern __shared__ __align__(64) unsigned char skel_shared[];

namespace skel_gpu {

template <class Body>
__forceinline__ void with_word(int bytes, const Body &body) {
    if (bytes == 16) body(Vector<uint32_t, 4>{});
    if (bytes == 8) body(uint64_t{});
    if (bytes == 4) body(uint32_t{});
    if (bytes == 2) body(uint16_t{});
    if (bytes == 1) body(uint8_t{});
}

// Neighbouring threads write neighbouring words.
template <class Word>
__forceinline__ void fetch_word(const skel_copy_job &job, skel_copy_kind kind) {
    const bool transposes = kind == SKEL_GPU_TRANSPOSE;
    const int64_t row_bytes = (transposes ? job.rows : job.cols) * job.size;
    const int64_t byte = thread_number() * sizeof(Word), row = byte / row_bytes,
                  at = byte - row * row_bytes;
    if (row >= (transposes ? job.cols : job.rows)) return;
    const char *from;
    if (transposes) {
        from = job.from + (at / job.size * job.from_pitch + row) * job.size + at % job.size;
    } else if (kind == SKEL_GPU_ROTATE_COLS) {
        const int64_t source = row - skel_turn_of(&job, at / job.size, job.rows);
        from = skel_source_row(&job, source < 0 ? source + job.rows : source) + at;
    } else {
        const int64_t source = at - skel_turn_of(&job, row, job.cols) * job.size;
        from = skel_source_row(&job, row) + (source < 0 ? source + row_bytes : source);
    }
    *reinterpret_cast<Word *>(job.to + row * job.to_pitch * job.size + at) =
        *reinterpret_cast<const Word *>(from);
}

// A block turns a square of words round in shared memory, so that it reads and writes along rows.
template <class Word>
__forceinline__ void transpose_square(const skel_copy_job &job) {
    constexpr int side = SKEL_GPU_SQUARE, pitch = side + 1, step = SKEL_GPU_BLOCK / side;
    Word *square = reinterpret_cast<Word *>(skel_shared);
    const int64_t across = (job.cols + side - 1) / side;
    const int64_t row = blockIdx.x / across * side, col = blockIdx.x % across * side;
    const int lane = threadIdx.x % side;
    for (int k = threadIdx.x / side; k < side; k += step)
        if (row + k < job.rows && col + lane < job.cols)
            square[k * pitch + lane] =
                reinterpret_cast<const Word *>(job.from)[(row + k) * job.from_pitch + col + lane];
    __syncthreads();
    for (int k = threadIdx.x / side; k < side; k += step)
        if (row + lane < job.rows && col + k < job.cols)
            reinterpret_cast<Word *>(job.to)[(col + k) * job.to_pitch + row + lane] =
                square[lane * pitch + k];
}

} // namespace skel_gpu

extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_main(const __grid_constant__ skel_copy_arguments args) {
    using namespace skel_gpu;
    with_word(args.word_bytes, [&](auto word) { fetch_word<decltype(word)>(args.job, args.kind); });
}

// For elements that are one word.
extern "C" __global__ void __launch_bounds__(SKEL_GPU_BLOCK)
    skel_second(const __grid_constant__ skel_copy_arguments args) {
    using namespace skel_gpu;
    with_word(args.word_bytes, [&](auto word) { transpose_square<decltype(word)>(args.job); });
}
