#include "baseline.h"
#include "reduce.h"

#include <math.h>

float baseline_steepest(const slab *u) {
    const int64_t cols = u->layout.cols, pitch = u->pitch;
    slab_exchange(u, false);
    float most = 0;
#pragma omp parallel for reduction(max : most)
    for (int64_t i = 0; i < u->layout.rows; i++) {
        const float *const a = slab_row(u, i);
#pragma omp simd reduction(max : most)
        for (int64_t j = 0; j < cols; j++) {
            const float slope = fabsf(a[j + 1] - a[j - 1]) + fabsf(a[j + pitch] - a[j - pitch]);
            most = slope > most ? slope : most;
        }
    }
    return reduce_over_ranks(u, most, MPI_MAX);
}
