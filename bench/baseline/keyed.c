/* Plain loops over segments, bins, indices and keys. */
#include "irregular.h"

#include <float.h>
#include <mpi.h>
#include <omp.h>
#include <string.h>

slab baseline_room_for_all(const slab *part) {
    slab_layout layout = part->layout;
    layout.first_row = 0;
    MPI_Allreduce(MPI_IN_PLACE, &layout.rows, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return slab_new(layout);
}

void baseline_gather_all(const slab *all, const slab *part) {
    const int size = (int)part->layout.cell_size, bytes = (int)slab_cells(part) * size;
    const int first = (int)slab_first_index(part) * size;
    int sizes[part->ranks], firsts[part->ranks];
    MPI_Allgather(&bytes, 1, MPI_INT, sizes, 1, MPI_INT, MPI_COMM_WORLD);
    MPI_Allgather(&first, 1, MPI_INT, firsts, 1, MPI_INT, MPI_COMM_WORLD);
    MPI_Allgatherv(part->cells, bytes, MPI_BYTE, all->cells, sizes, firsts, MPI_BYTE,
                   MPI_COMM_WORLD);
}

/* The cells of all ranks. A single rank copies nothing. */
static const void *all_cells(const slab *part, const slab *room) {
    if (part->ranks == 1) return part->cells;
    baseline_gather_all(room, part);
    return room->cells;
}

void baseline_sum_segments(const slab *out, const slab *all_ends, const slab *all_x) {
    float *const to = out->cells;
    const float *const x = all_x->cells;
    const int64_t *const ends = all_ends->cells, first = slab_first_index(out);
#pragma omp parallel for firstprivate(x)
    for (int64_t s = first; s < first + slab_cells(out); s++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t i = s ? ends[s - 1] : 0; i < ends[s]; i++) sum += x[i];
        to[s - first] = sum;
    }
}

void baseline_histogram(const slab *all_counts, const slab *bins) {
    int64_t *const counts = all_counts->cells;
    const int32_t *const bin = bins->cells;
    const int64_t n = slab_cells(bins), length = slab_cells(all_counts);
    memset(counts, 0, (size_t)length * sizeof *counts);
#pragma omp parallel for reduction(+ : counts[:length])
    for (int64_t i = 0; i < n; i++) counts[bin[i]]++;
    MPI_Allreduce(MPI_IN_PLACE, counts, (int)length, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
}

void baseline_take(const slab *out, const slab *source, const slab *indices, const slab *room) {
    float *const to = out->cells;
    const float *const from = all_cells(source, room);
    const int32_t *const index = indices->cells;
    const int64_t n = slab_cells(out);
#pragma omp parallel for
    for (int64_t k = 0; k < n; k++) to[k] = from[index[k]];
}

void baseline_put(const slab *target, const slab *indices, const slab *values, const slab *room) {
    float *const to = target->cells;
    const int32_t *const index = all_cells(indices, &room[0]);
    const float *const from = all_cells(values, &room[1]);
    const int64_t n = slab_cells(room), first = slab_first_index(target), own = slab_cells(target);
#pragma omp parallel for
    for (int64_t k = 0; k < n; k++)
        if (index[k] >= first && index[k] < first + own) to[index[k] - first] = from[k];
}

static void insert(float *best, int64_t length, float score) {
    if (score <= best[length - 1]) return;
    int64_t at = length - 1;
    for (; at > 0 && best[at - 1] < score; at--) best[at] = best[at - 1];
    best[at] = score;
}

/* Every thread reads all keys, and looks after its own range of them. */
void baseline_top_k(const slab *best, const slab *keys, const slab *scores, const slab *room) {
    const int32_t *const key = all_cells(keys, &room[0]);
    const float *const score = all_cells(scores, &room[1]);
    const int64_t n = slab_cells(room), rows = best->layout.rows, k = best->layout.cols;
    const int threads = omp_get_max_threads();
#pragma omp parallel for
    for (int t = 0; t < threads; t++) {
        const int64_t begin = rows * t / threads, count = rows * (t + 1) / threads - begin;
        const int64_t first_key = best->layout.first_row + begin;
        float *const own = slab_row(best, begin);
        for (int64_t at = 0; at < count * k; at++) own[at] = -FLT_MAX;
        for (int64_t i = 0; i < n; i++)
            if (key[i] >= first_key && key[i] < first_key + count)
                insert(own + (key[i] - first_key) * k, k, score[i]);
    }
}

void baseline_sum_bins(const slab *all_sums, const slab *bins, const slab *x) {
    float *const sums = all_sums->cells;
    const float *const from = x->cells;
    const int32_t *const bin = bins->cells;
    const int64_t n = slab_cells(bins), length = slab_cells(all_sums);
    memset(sums, 0, (size_t)length * sizeof *sums);
#pragma omp parallel for reduction(+ : sums[:length])
    for (int64_t i = 0; i < n; i++) sums[bin[i]] += from[i];
    MPI_Allreduce(MPI_IN_PLACE, sums, (int)length, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}
