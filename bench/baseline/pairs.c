/* Plain loops over all pairs, and sums of rows and of columns. */
#include "irregular.h"

#include <math.h>
#include <mpi.h>
#include <string.h>

void baseline_outer_product(const slab *out, const slab *all_x, const slab *all_y) {
    const float *const x = slab_row(all_x, out->layout.first_row), *const y = all_y->cells;
    const int64_t cols = out->layout.cols;
#pragma omp parallel for firstprivate(y)
    for (int64_t i = 0; i < out->layout.rows; i++) {
        float *const to = slab_row(out, i), factor = x[i];
#pragma omp simd
        for (int64_t j = 0; j < cols; j++) to[j] = factor * y[j];
    }
}

void baseline_pulls(const slab *out, const slab *all_x, const slab *all_y, float softening) {
    float *const to = out->cells;
    const float *const x = all_x->cells, *const y = all_y->cells;
    const int64_t n = slab_cells(all_x), first = slab_first_index(out);
#pragma omp parallel for firstprivate(x, y, softening)
    for (int64_t i = first; i < first + slab_cells(out); i++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t j = 0; j < n; j++) {
            const float dx = x[j] - x[i], dy = y[j] - y[i], squared = dx * dx + dy * dy + softening;
            sum += dx / (squared * sqrtf(squared));
        }
        to[i - first] = sum;
    }
}

void baseline_sum_rows(const slab *out, const slab *matrix) {
    float *const to = out->cells;
    const int64_t cols = matrix->layout.cols;
#pragma omp parallel for
    for (int64_t i = 0; i < matrix->layout.rows; i++) {
        const float *const row = slab_row(matrix, i);
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t j = 0; j < cols; j++) sum += row[j];
        to[i] = sum;
    }
}

static void add_rows(float *restrict sums, const slab *matrix, int64_t first_row, int64_t rows,
                     int64_t first_col, int64_t cols) {
    for (int64_t i = first_row; i < first_row + rows; i++) {
        const float *const row = (const float *)slab_row(matrix, i) + first_col;
#pragma omp simd
        for (int64_t j = 0; j < cols; j++) sums[j] += row[j];
    }
}

/* Threads share out strips of a wide matrix, and bands of a narrow one. */
void baseline_sum_cols(const slab *all_out, const slab *matrix) {
    enum { STRIP = 4096, BAND = 256 };
    float *const sums = all_out->cells;
    const int64_t rows = matrix->layout.rows, cols = matrix->layout.cols;
    if (cols > 4 * STRIP) {
#pragma omp parallel for
        for (int64_t j = 0; j < cols; j += STRIP) {
            const int64_t width = cols - j < STRIP ? cols - j : STRIP;
            add_rows(memset(sums + j, 0, (size_t)width * sizeof *sums), matrix, 0, rows, j, width);
        }
    } else {
        memset(sums, 0, (size_t)cols * sizeof *sums);
#pragma omp parallel for reduction(+ : sums[:cols])
        for (int64_t i = 0; i < rows; i += BAND)
            add_rows(sums, matrix, i, rows - i < BAND ? rows - i : BAND, 0, cols);
    }
    MPI_Allreduce(MPI_IN_PLACE, sums, (int)cols, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}
