/* One sweep a call, after one halo exchange. Rows are functions with restrict parameters and no
   `omp simd`, which would leave the end of each row to scalar code. */
#include "baseline.h"
#include "reduce.h"

#include <math.h>

void baseline_smooth(const slab *out, const slab *u) {
    float *const to = out->cells;
    const float *const from = u->cells;
    const int64_t n = slab_cells(u);
    slab_exchange(u, false);
#pragma omp parallel for simd schedule(simd : static)
    for (int64_t i = 0; i < n; i++) to[i] = 0.25f * (from[i - 1] + from[i + 1]) + 0.5f * from[i];
}

static inline float relaxed(const float *cell, int64_t pitch) {
    return 0.25f * (cell[-pitch] + cell[pitch] + cell[-1] + cell[1]);
}

static void jacobi_row(float *restrict to, const float *restrict from, int64_t cols,
                       int64_t pitch) {
    for (int64_t j = 0; j < cols; j++) to[j] = relaxed(from + j, pitch);
}

void baseline_jacobi(const slab *out, const slab *u) {
    slab_exchange(u, false);
#pragma omp parallel for
    for (int64_t i = 0; i < u->layout.rows; i++)
        jacobi_row(slab_row(out, i), slab_row(u, i), u->layout.cols, u->pitch);
}

float baseline_jacobi_residual(const slab *out, const slab *u) {
    const int64_t cols = u->layout.cols, pitch = u->pitch;
    float residual = 0;
    slab_exchange(u, false);
#pragma omp parallel for reduction(max : residual)
    for (int64_t i = 0; i < u->layout.rows; i++) {
        float *const to = slab_row(out, i);
        const float *const from = slab_row(u, i);
#pragma omp simd reduction(max : residual)
        for (int64_t j = 0; j < cols; j++) {
            const float next = relaxed(from + j, pitch), change = fabsf(next - from[j]);
            to[j] = next;
            residual = change > residual ? change : residual;
        }
    }
    return reduce_over_ranks(u, residual, MPI_MAX);
}

/* Writes the row's halo columns too, while the row is in the cache. */
static inline __attribute__((always_inline)) void life_row(uint8_t *restrict to,
                                                           const uint8_t *restrict from,
                                                           int64_t cols, int64_t pitch,
                                                           bool born_with_six) {
    const uint8_t *const up = from - pitch, *const down = from + pitch;
    for (int64_t j = 0; j < cols; j++) {
        const uint8_t neighbours = (uint8_t)(up[j - 1] + up[j] + up[j + 1] + from[j - 1] +
                                             from[j + 1] + down[j - 1] + down[j] + down[j + 1]);
        to[j] = (uint8_t)(((uint8_t)(neighbours | from[j]) == 3) |
                          (born_with_six & (neighbours == 6) & (from[j] == 0)));
    }
    to[-1] = to[cols - 1];
    to[cols] = to[0];
}

void baseline_conway(const slab *out, const slab *cells) {
    slab_exchange(cells, true);
#pragma omp parallel for
    for (int64_t i = 0; i < cells->layout.rows; i++)
        life_row(slab_row(out, i), slab_row(cells, i), cells->layout.cols, cells->pitch, false);
}

void baseline_highlife(const slab *out, const slab *cells) {
    slab_exchange(cells, true);
#pragma omp parallel for
    for (int64_t i = 0; i < cells->layout.rows; i++)
        life_row(slab_row(out, i), slab_row(cells, i), cells->layout.cols, cells->pitch, true);
}
