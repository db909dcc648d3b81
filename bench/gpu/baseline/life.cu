/* One generation a launch, on 32-bit words of 4 or of 32 cells, the first cell lowest. Each row is
   summed across once, and that sum serves three rows of the result. */
#include "launch.cuh"

using words = pack<uint32_t, 4>;

struct byte_cells {
    static constexpr int BITS = 8;
    using sum = uint32_t;

    __device__ static sum add(uint32_t a, uint32_t b, uint32_t c) { return a + b + c; }

    /* A cell lives if (neighbours | self) is 3. Only a byte of 0 leaves bit 4 of 16 - byte set. */
    __device__ static uint32_t next(uint32_t self, sum up, sum own, sum down) {
        const uint32_t mismatch = ((up + own + down - self) | self) ^ 0x03030303u;
        return (0x10101010u - mismatch) >> 4 & 0x01010101u;
    }
};

struct bit_cells {
    static constexpr int BITS = 1;
    struct sum {
        uint32_t ones, twos;
    };

    __device__ static sum add(uint32_t a, uint32_t b, uint32_t c) {
        return {a ^ b ^ c, (a & b) | ((a ^ b) & c)};
    }

    /* The 3x3 block holds low.ones + 2 (low.twos + high.ones) + 4 high.twos live cells. A cell
       lives if that is 3, or if it is 4 and the cell was alive. */
    __device__ static uint32_t next(uint32_t self, sum up, sum own, sum down) {
        const sum low = add(up.ones, own.ones, down.ones), high = add(up.twos, own.twos, down.twos);
        const uint32_t one_pair = (low.twos ^ high.ones) & ~high.twos;
        const uint32_t two_pairs = ~(low.twos ^ high.ones) & (low.twos ^ high.twos);
        return (low.ones & one_pair) | (~low.ones & two_pairs & self);
    }
};

template <class Cells, int ROWS>
__global__ void __launch_bounds__(THREADS, 2)
    generation(words *__restrict__ out, const words *__restrict__ board, int rows, int vectors) {
    const int first = thread_first_row(ROWS), j = thread_column();
    if (first >= rows || j >= vectors) return;
    const int before = j > 0 ? j - 1 : vectors - 1, after = j + 1 < vectors ? j + 1 : 0;
    words own[ROWS + 2];
    typename Cells::sum across[ROWS + 2][4];
#pragma unroll
    for (int r = 0; r < ROWS + 2; r++) {
        const int i = first + r - 1, row = (i < 0 ? rows - 1 : i < rows ? i : 0) * vectors;
        own[r] = board[row + j];
        const uint32_t line[] = {
            board[row + before].at[3], own[r].at[0], own[r].at[1], own[r].at[2], own[r].at[3],
            board[row + after].at[0]};
#pragma unroll
        for (int k = 0; k < 4; k++)
            across[r][k] =
                Cells::add(__funnelshift_l(line[k], line[k + 1], Cells::BITS), line[k + 1],
                           __funnelshift_r(line[k + 1], line[k + 2], Cells::BITS));
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        words next;
#pragma unroll
        for (int k = 0; k < 4; k++)
            next.at[k] =
                Cells::next(own[r + 1].at[k], across[r][k], across[r + 1][k], across[r + 2][k]);
        if (first + r < rows) out[(first + r) * vectors + j] = next;
    }
}

template <class Cells>
static void run(const gpu_job *job) {
    constexpr int VECTOR_CELLS = 128 / Cells::BITS;
    gpu_require(job->cols % VECTOR_CELLS == 0, "life's baseline needs rows of whole vectors");
    const int rows = int(job->rows), vectors = int(job->cols / VECTOR_CELLS);
    with_variant(job, [&](auto height) {
        launch_tiles(generation<Cells, height.value>, rows, height.value, vectors,
                     (words *)job->out, (const words *)job->x, rows, vectors);
    });
}

void gpu_life_bytes(gpu_job *job) { run<byte_cells>(job); }
void gpu_life_packed(gpu_job *job) { run<bit_cells>(job); }
