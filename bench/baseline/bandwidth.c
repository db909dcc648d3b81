#include "bandwidth.h"

#include <math.h>
#include <mpi.h>
#include <omp.h>

enum { LEAST_FLOATS = 1 << 25, TRIALS = 3 };

/* Not inlined, so that passes are not merged. */
#define LOOP __attribute__((noinline)) static void

LOOP read_all(float *cells, int64_t count) {
    int32_t *const words = (void *)cells, any = 0;
    for (int64_t i = 0; i < count; i++) any |= words[i];
    if (any == -1) words[0] = 0;
}

LOOP copy_half(float *cells, int64_t count) {
#pragma omp simd
    for (int64_t i = 0; i < count / 2; i++) cells[count / 2 + i] = cells[i] + 1.0f;
}

LOOP update(float *cells, int64_t count) {
    for (int64_t i = 0; i < count; i++) cells[i] = 0.5f * cells[i] + 1.0f;
}

static double floats_per_second(const slab *rows, int64_t count, void (*loop)(float *, int64_t)) {
    const int64_t passes = (LEAST_FLOATS + count - 1) / count;
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
#pragma omp parallel
    for (int64_t pass = 0; pass < passes; pass++) loop(slab_row(rows, omp_get_thread_num()), count);
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return (double)(passes * count * rows->layout.rows * rows->ranks) / seconds;
}

double baseline_bandwidth(const slab *rows, int64_t count) {
    double most = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        most = fmax(most, floats_per_second(rows, count, read_all));
        most = fmax(most, floats_per_second(rows, count, copy_half));
        most = fmax(most, 2 * floats_per_second(rows, count, update));
    }
    return 1e-9 * sizeof(float) * most;
}
