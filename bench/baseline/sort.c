/* A radix sort from the lowest byte up. Ranks first send each other the keys of their range. */
#include "irregular.h"

#include <mpi.h>
#include <omp.h>
#include <string.h>

enum { DIGITS = 256, LEAST_FOR_THREADS = 1 << 14 };

/* A stable pass. A key's digit is (key * scale >> shift) % DIGITS. Sets `sizes` if it is given. */
static inline void distribute(uint32_t *to, const uint32_t *from, int64_t n, uint64_t scale,
                              int shift, int sizes[DIGITS]) {
    const int threads = n < LEAST_FOR_THREADS ? 1 : omp_get_max_threads();
    int counts[threads][DIGITS];
#pragma omp parallel num_threads(threads) firstprivate(to, from, scale, shift)
    {
        const int me = omp_get_thread_num();
        const int64_t begin = n * me / threads, end = n * (me + 1) / threads;
        int next[DIGITS] = {0};
        for (int64_t i = begin; i < end; i++) next[(from[i] * scale >> shift) % DIGITS]++;
        memcpy(counts[me], next, sizeof next);
#pragma omp barrier
        for (int digit = 0, place = 0; digit < DIGITS; digit++)
            for (int t = 0; t < threads; place += counts[t++][digit])
                if (t == me) next[digit] = place;
        for (int64_t i = begin; i < end; i++)
            to[next[(from[i] * scale >> shift) % DIGITS]++] = from[i];
    }
    for (int digit = 0; sizes && digit < DIGITS; digit++)
        for (int t = 0; t < threads; t++) sizes[digit] += counts[t][digit];
}

/* For up to DIGITS ranks. */
static void exchange(slab *out, const slab *keys, const slab *spare) {
    int sent[DIGITS] = {0}, received[DIGITS], sent_at[DIGITS + 1] = {0},
        received_at[DIGITS + 1] = {0};
    distribute(spare->cells, keys->cells, slab_cells(keys), (uint64_t)keys->ranks, 32, sent);
    MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, MPI_COMM_WORLD);
    for (int rank = 0; rank < keys->ranks; rank++) {
        sent_at[rank + 1] = sent_at[rank] + sent[rank];
        received_at[rank + 1] = received_at[rank] + received[rank];
    }
    MPI_Alltoallv(spare->cells, sent, sent_at, MPI_UINT32_T, out->cells, received, received_at,
                  MPI_UINT32_T, MPI_COMM_WORLD);
    out->layout.rows = received_at[keys->ranks];
    MPI_Scan(&out->layout.rows, &out->layout.first_row, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    out->layout.first_row -= out->layout.rows;
}

void baseline_sort(slab *out, const slab *keys, const slab *spare) {
    uint32_t *const sorted = out->cells;
    const uint32_t *const given = keys->cells;
    const int64_t count = out->layout.rows = slab_cells(keys);
#pragma omp parallel for simd if (parallel : count >= LEAST_FOR_THREADS)
    for (int64_t i = 0; i < count; i++) sorted[i] = given[i];
    if (keys->ranks > 1) exchange(out, out, spare);
    for (int shift = 0; shift < 32; shift += 16) {
        distribute(spare->cells, sorted, slab_cells(out), 1, shift, NULL);
        distribute(sorted, spare->cells, slab_cells(out), 1, shift + 8, NULL);
    }
}
