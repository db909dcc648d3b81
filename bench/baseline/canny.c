#include "canny.h"

#include <math.h>
#include <mpi.h>
#include <string.h>

enum { GRADES, NEXT_GRADES, DIRECTIONS, FIRST, SECOND, SLAB_COUNT };
enum { ACROSS, DOWN, DOWN_RIGHT, DOWN_LEFT };
enum { WEAK = 1 };

void baseline_canny_start(slab *state, const slab *grey) {
    for (int k = 0; k < SLAB_COUNT; k++) {
        slab_layout layout = grey->layout;
        layout.cell_size = k < FIRST ? 1 : sizeof(float);
        layout.halo_rows = layout.halo_cols = k < FIRST ? 1 : CANNY_RADIUS;
        layout.page_offset = 640 * (k + 1);
        state[k] = slab_new(layout);
    }
}

/* Fills the halos of floats, with the edge pixels beyond the picture. */
static void clamp(const slab *u) {
    const int64_t rows = u->layout.rows, cols = u->layout.cols;
#pragma omp parallel for
    for (int64_t i = 0; i < rows; i++) {
        float *const row = slab_row(u, i);
        for (int d = 1; d <= CANNY_RADIUS; d++) {
            row[-d] = row[0];
            row[cols - 1 + d] = row[cols - 1];
        }
    }
    slab_exchange(u, false);
    float *const top = (float *)slab_row(u, 0) - 1, *const bottom = top + (rows - 1) * u->pitch;
    const size_t bytes = (size_t)(cols + 2) * sizeof(float);
    for (int d = 1; d <= CANNY_RADIUS; d++) {
        if (u->rank == 0) memcpy(top - d * u->pitch, top, bytes);
        if (u->rank == u->ranks - 1) memcpy(bottom + d * u->pitch, bottom, bytes);
    }
}

static void smooth(const slab *out, const slab *u, int64_t stride) {
    float weights[2 * CANNY_RADIUS + 1], total = 0;
    for (int d = -CANNY_RADIUS; d <= CANNY_RADIUS; d++)
        total += weights[d + CANNY_RADIUS] = (float)exp(-d * d / (2 * CANNY_SIGMA * CANNY_SIGMA));
    for (int k = 0; k <= 2 * CANNY_RADIUS; k++) weights[k] /= total;
    clamp(u);
    const int64_t cols = u->layout.cols;
#pragma omp parallel for firstprivate(weights)
    for (int64_t i = 0; i < u->layout.rows; i++) {
        const float *const from = slab_row(u, i);
        float *const to = slab_row(out, i);
#pragma omp simd
        for (int64_t j = 0; j < cols; j++) {
            float sum = 0;
            for (int d = -CANNY_RADIUS; d <= CANNY_RADIUS; d++)
                sum += weights[d + CANNY_RADIUS] * from[j + d * stride];
            to[j] = sum;
        }
    }
}

static void sobel(const slab *slopes, const slab *directions, const slab *u) {
    clamp(u);
    const int64_t cols = u->layout.cols, p = u->pitch;
#pragma omp parallel for
    for (int64_t i = 0; i < u->layout.rows; i++) {
        const float *const a = slab_row(u, i);
        float *const slope = slab_row(slopes, i);
        uint8_t *const direction = slab_row(directions, i);
#pragma omp simd
        for (int64_t j = 0; j < cols; j++) {
            const float falling = a[j + p + 1] - a[j - p - 1], rising = a[j - p + 1] - a[j + p - 1];
            const float dx = falling + rising + 2 * (a[j + 1] - a[j - 1]);
            const float dy = falling - rising + 2 * (a[j + p] - a[j - p]);
            const int diagonal = dx * dy > 0 ? DOWN_RIGHT : DOWN_LEFT;
            const int steep = fabsf(dx) <= 0.41421356f * fabsf(dy) ? DOWN : diagonal;
            direction[j] = (uint8_t)(fabsf(dy) <= 0.41421356f * fabsf(dx) ? ACROSS : steep);
            slope[j] = sqrtf(dx * dx + dy * dy) / 8;
        }
    }
}

static inline int is_peak(const float *slope, int64_t step) {
    return (*slope > slope[-step]) & (*slope >= slope[step]);
}

static void grade(const slab *grades, const slab *slopes, const slab *directions, float low,
                  float high) {
    clamp(slopes);
    const int64_t cols = slopes->layout.cols, p = slopes->pitch;
#pragma omp parallel for
    for (int64_t i = 0; i < slopes->layout.rows; i++) {
        const float *const slope = slab_row(slopes, i);
        const uint8_t *const way = slab_row(directions, i);
        uint8_t *const to = slab_row(grades, i);
#pragma omp simd
        for (int64_t j = 0; j < cols; j++) {
            const int stays = ((way[j] == ACROSS) & is_peak(slope + j, 1)) |
                              ((way[j] == DOWN) & is_peak(slope + j, p)) |
                              ((way[j] == DOWN_RIGHT) & is_peak(slope + j, p + 1)) |
                              ((way[j] == DOWN_LEFT) & is_peak(slope + j, p - 1));
            to[j] = (uint8_t)(stays * ((slope[j] > low) + (slope[j] > high)));
        }
    }
}

/* Returns whether any weak pixel became an edge. */
static bool spread(const slab *out, const slab *grades) {
    slab_exchange(grades, false);
    const int64_t cols = grades->layout.cols, p = grades->pitch;
    uint8_t changed = 0;
#pragma omp parallel for reduction(| : changed)
    for (int64_t i = 0; i < grades->layout.rows; i++) {
        const uint8_t *const g = slab_row(grades, i);
        uint8_t *const to = slab_row(out, i);
#pragma omp simd reduction(| : changed)
        for (int64_t j = 0; j < cols; j++) {
            const uint8_t near = g[j - p - 1] | g[j - p] | g[j - p + 1] | g[j - 1] | g[j + 1] |
                                 g[j + p - 1] | g[j + p] | g[j + p + 1];
            const uint8_t joins = (g[j] == WEAK) & (near >= CANNY_IS_EDGE);
            to[j] = (uint8_t)(g[j] + joins);
            changed |= joins;
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, &changed, 1, MPI_UINT8_T, MPI_BOR, MPI_COMM_WORLD);
    return changed;
}

void baseline_canny(slab *state, const slab *grey, float low, float high) {
    smooth(&state[FIRST], grey, 1);
    smooth(&state[SECOND], &state[FIRST], grey->pitch);
    sobel(&state[FIRST], &state[DIRECTIONS], &state[SECOND]);
    grade(&state[GRADES], &state[FIRST], &state[DIRECTIONS], low, high);
    while (spread(&state[NEXT_GRADES], &state[GRADES]))
        slab_swap(&state[GRADES], &state[NEXT_GRADES]);
}
