/* Element-wise loops and folds. clang vectorises a parallel fold only if its pointers are private.
 */
#include "baseline.h"
#include "reduce.h"

#include <float.h>

void baseline_map(const slab *out, const slab *x) {
    float *const to = out->cells;
    const float *const from = x->cells;
    const int64_t n = slab_cells(x);
#pragma omp parallel for simd schedule(simd : static)
    for (int64_t i = 0; i < n; i++) to[i] = 0.5f * from[i] + 1.0f;
}

void baseline_zip(const slab *out, const slab *x, const slab *y) {
    float *const to = out->cells;
    const float *const left = x->cells, *const right = y->cells;
    const int64_t n = slab_cells(x);
#pragma omp parallel for simd schedule(simd : static)
    for (int64_t i = 0; i < n; i++) to[i] = 0.5f * left[i] + right[i];
}

void baseline_map_index(const slab *out) {
    float *const to = out->cells;
    const int n = (int)slab_cells(out), offset = (int)slab_first_index(out);
#pragma omp parallel for simd schedule(simd : static)
    for (int i = 0; i < n; i++) to[i] = 0.5f * (float)(offset + i);
}

float baseline_sum(const slab *x) {
    const float *const cells = x->cells;
    const int64_t n = slab_cells(x);
    float sum = 0;
#pragma omp parallel for simd schedule(simd : static) reduction(+ : sum) firstprivate(cells)
    for (int64_t i = 0; i < n; i++) sum += cells[i];
    return reduce_over_ranks(x, sum, MPI_SUM);
}

float baseline_max(const slab *x) {
    const float *const cells = x->cells;
    const int64_t n = slab_cells(x);
    float most = -FLT_MAX;
#pragma omp parallel for simd schedule(simd : static) reduction(max : most) firstprivate(cells)
    for (int64_t i = 0; i < n; i++) most = cells[i] > most ? cells[i] : most;
    return reduce_over_ranks(x, most, MPI_MAX);
}

float baseline_dot(const slab *x, const slab *y) {
    const float *const left = x->cells, *const right = y->cells;
    const int64_t n = slab_cells(x);
    float sum = 0;
#pragma omp parallel for simd schedule(simd : static) reduction(+ : sum) firstprivate(left, right)
    for (int64_t i = 0; i < n; i++) sum += left[i] * right[i];
    return reduce_over_ranks(x, sum, MPI_SUM);
}

typedef struct {
    float value;
    int64_t index;
} minimum;

static minimum first_minimum(minimum a, minimum b) {
    return b.value < a.value || (b.value == a.value && b.index < a.index) ? b : a;
}

#pragma omp declare reduction(first_minimum:minimum                                                \
                              : omp_out = first_minimum(omp_out, omp_in))                          \
    initializer(omp_priv = omp_orig)

/* A loop that tracks the index does not vectorise, so this finds the first block that holds the
   minimum and then searches that block alone. */
int64_t baseline_argmin(const slab *x) {
    enum { BLOCK = 16384 };
    const float *const cells = x->cells;
    const int64_t n = slab_cells(x);
    minimum best = {FLT_MAX, 0};
#pragma omp parallel for reduction(first_minimum : best)
    for (int64_t begin = 0; begin < n; begin += BLOCK) {
        const int64_t end = begin + BLOCK < n ? begin + BLOCK : n;
        float least = FLT_MAX;
#pragma omp simd reduction(min : least)
        for (int64_t i = begin; i < end; i++) least = cells[i] < least ? cells[i] : least;
        best = first_minimum(best, (minimum){least, begin});
    }
    while (cells[best.index] != best.value) best.index++;

    const bool holds_minimum = best.value == reduce_over_ranks(x, best.value, MPI_MIN);
    int64_t index = holds_minimum ? slab_first_index(x) + best.index : INT64_MAX;
    MPI_Allreduce(MPI_IN_PLACE, &index, 1, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);
    return index;
}
