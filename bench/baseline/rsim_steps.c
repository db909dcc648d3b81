#include "rsim.h"

#include <mpi.h>

static void share_step(float *values, const slab *kernel) {
    int counts[kernel->ranks], starts[kernel->ranks], own = (int)kernel->layout.rows;
    MPI_Allgather(&own, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
    for (int r = 0; r < kernel->ranks; r++) starts[r] = r ? starts[r - 1] + counts[r - 1] : 0;
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_FLOAT, values, counts, starts, MPI_FLOAT, MPI_COMM_WORLD);
}

void baseline_rsim_step(const baseline_light *l, int32_t t) {
    const int32_t n = (int32_t)l->kernel->layout.cols, pitch = (int32_t)l->history->pitch;
    const int32_t ring = (int32_t)l->history->layout.rows, head = t % ring;
    const float *x = slab_row(l->properties, RSIM_X), *y = slab_row(l->properties, RSIM_Y);
    const float *z = slab_row(l->properties, RSIM_Z),
                *weight = slab_row(l->properties, RSIM_WEIGHT);
    const float *history = l->history->cells;
    float *now = slab_row(l->history, head);
#pragma omp parallel for schedule(static)
    for (int64_t row = 0; row < l->kernel->layout.rows; row++) {
        const int64_t i = l->kernel->layout.first_row + row;
        const skel_half *k = slab_row(l->kernel, row);
        const float xi = x[i], yi = y[i], zi = z[i];
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int32_t j = 0; j < n; j++) {
            const float dx = x[j] - xi, dy = y[j] - yi, dz = z[j] - zi;
            const int32_t delay = (int32_t)ceilf(fmaxf(sqrtf(dx * dx + dy * dy + dz * dz), 1));
            const int32_t slot = head - delay + (delay > head ? ring : 0);
            sum += fminf(skel_from_half(k[j]) * weight[j], 1) * history[slot * pitch + j];
        }
        const bool shines = l->facets[i].number == l->pulse.source && t < l->pulse.steps;
        now[i] = (shines ? 1.0f : 0.0f) + l->facets[i].reflectivity * sum;
    }
    if (l->kernel->ranks > 1) share_step(now, l->kernel);
}
