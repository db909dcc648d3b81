/* Loops that call a function through a pointer. The functions are in another file, so that the
   compiler cannot inline them. */
#include "baseline.h"

#include <mpi.h>
#include <omp.h>

void baseline_pointer_map(const slab *out, const slab *x, float (*function)(float)) {
    float *const to = out->cells;
    const float *const from = x->cells;
    const int64_t n = slab_cells(x);
#pragma omp parallel for
    for (int64_t i = 0; i < n; i++) to[i] = function(from[i]);
}

static float fold_serially(const float *values, int64_t begin, int64_t end,
                           float (*join)(float, float), float result) {
    for (int64_t i = begin; i < end; i++) result = join(result, values[i]);
    return result;
}

float baseline_pointer_fold(const slab *x, float (*join)(float, float), float identity) {
    const int64_t n = slab_cells(x);
    const int threads = omp_get_max_threads();
    float of_thread[threads], of_rank[x->ranks];
#pragma omp parallel for
    for (int t = 0; t < threads; t++)
        of_thread[t] =
            fold_serially(x->cells, n * t / threads, n * (t + 1) / threads, join, identity);
    const float own = fold_serially(of_thread, 0, threads, join, identity);
    MPI_Allgather(&own, 1, MPI_FLOAT, of_rank, 1, MPI_FLOAT, MPI_COMM_WORLD);
    return fold_serially(of_rank, 0, x->ranks, join, identity);
}

void baseline_pointer_stencil(const slab *out, const slab *u,
                              float (*function)(const float *cell, int64_t pitch)) {
    const int64_t cols = u->layout.cols, pitch = u->pitch;
    slab_exchange(u, false);
#pragma omp parallel for
    for (int64_t i = 0; i < u->layout.rows; i++) {
        float *const to = slab_row(out, i);
        const float *const from = slab_row(u, i);
        for (int64_t j = 0; j < cols; j++) to[j] = function(from + j, pitch);
    }
}
