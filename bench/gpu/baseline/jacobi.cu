/* One Jacobi sweep a launch. A thread loads ROWS + 2 vectors of a column at once; the cells beside
   them come from the L1 cache, where the neighbouring lanes have put them. */
#include "launch.cuh"

template <int WIDTH, int ROWS>
__global__ void __launch_bounds__(THREADS)
    relax(pack<float, WIDTH> *__restrict__ out, const pack<float, WIDTH> *__restrict__ u, int rows,
          int vectors, float border, float bottom) {
    const int first = thread_first_row(ROWS), j = thread_column();
    if (first >= rows || j >= vectors) return;
    pack<float, WIDTH> own[ROWS + 2];
    float left[ROWS], right[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS + 2; r++) {
        const int i = first + r - 1;
#pragma unroll
        for (int k = 0; k < WIDTH; k++) own[r].at[k] = i < 0 ? border : bottom;
        if (i >= 0 && i < rows) own[r] = u[i * vectors + j];
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        const int at = min(first + r, rows - 1) * vectors + j;
        left[r] = j > 0 ? u[at - 1].at[WIDTH - 1] : border;
        right[r] = j + 1 < vectors ? u[at + 1].at[0] : border;
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        pack<float, WIDTH> next;
#pragma unroll
        for (int k = 0; k < WIDTH; k++)
            next.at[k] = 0.25f * (own[r].at[k] + own[r + 2].at[k] +
                                  (k > 0 ? own[r + 1].at[k - 1] : left[r]) +
                                  (k + 1 < WIDTH ? own[r + 1].at[k + 1] : right[r]));
        if (first + r < rows) out[(first + r) * vectors + j] = next;
    }
}

void gpu_jacobi(gpu_job *job) {
    with_constant<1, 4>(job->cols % 4 ? 1 : 4, [&](auto width) {
        constexpr int WIDTH = width.value;
        using vector = pack<float, WIDTH>;
        const int rows = int(job->rows), vectors = int(job->cols / WIDTH);
        with_variant(job, [&](auto height) {
            launch_tiles(relax<WIDTH, height.value>, rows, height.value, vectors,
                         (vector *)job->out, (const vector *)job->x, rows, vectors, job->border,
                         job->bottom);
        });
    });
}
