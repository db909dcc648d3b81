/* As in stencils.c, rows are functions with restrict parameters. */
#include "stencils_more.h"

static void cube_line(float *restrict to, const float *restrict u, int64_t layers, int64_t pitch,
                      int64_t plane) {
    for (int64_t k = 0; k < layers; k++)
        to[k] = 1.0f / 6 *
                (u[k - plane] + u[k + plane] + u[k - pitch] + u[k + pitch] + u[k - 1] + u[k + 1]);
}

void baseline_jacobi_cube(const slab *out, const slab *u, plane_layout plane) {
    slab_exchange(u, false);
#pragma omp parallel for collapse(2)
    for (int64_t i = 0; i < u->layout.rows; i++)
        for (int64_t j = 0; j < plane.cols; j++)
            cube_line(line_of(out, plane, i, j), line_of(u, plane, i, j), plane.layers, plane.pitch,
                      u->pitch);
}

static void sor_row(float *restrict u, const float *restrict up, const float *restrict down,
                    int64_t first, int64_t cols, float omega) {
    for (int64_t j = first; j < cols; j += 2)
        u[j] += omega * (0.25f * (up[j] + down[j] + u[j - 1] + u[j + 1]) - u[j]);
}

void baseline_sor(const slab *u, float omega) {
    for (int colour = 0; colour < 2; colour++) {
        slab_exchange(u, false);
#pragma omp parallel for
        for (int64_t i = 0; i < u->layout.rows; i++)
            sor_row(slab_row(u, i), slab_row(u, i - 1), slab_row(u, i + 1),
                    (u->layout.first_row + i + colour) & 1, u->layout.cols, omega);
    }
}

static void sor_line(float *restrict u, const float *restrict up, const float *restrict down,
                     const float *restrict left, const float *restrict right, int64_t first,
                     int64_t layers, float omega) {
    for (int64_t k = first; k < layers; k += 2)
        u[k] += omega *
                (1.0f / 6 * (up[k] + down[k] + left[k] + right[k] + u[k - 1] + u[k + 1]) - u[k]);
}

void baseline_sor_cube(const slab *u, plane_layout plane, float omega) {
    for (int colour = 0; colour < 2; colour++) {
        slab_exchange(u, false);
#pragma omp parallel for collapse(2)
        for (int64_t i = 0; i < u->layout.rows; i++)
            for (int64_t j = 0; j < plane.cols; j++) {
                float *const line = line_of(u, plane, i, j);
                sor_line(line, line - u->pitch, line + u->pitch, line - plane.pitch,
                         line + plane.pitch, (u->layout.first_row + i + j + colour) & 1,
                         plane.layers, omega);
            }
    }
}

#define AT(field, di, dj) (field)[(di)*pitch + j + (dj)]

static void nine_point_row(float *restrict to, const float *restrict u, const float *restrict k,
                           int64_t cols, int64_t pitch) {
    for (int64_t j = 0; j < cols; j++) to[j] = NINE_POINT(AT, u, k[j]);
}

void baseline_nine_point(const slab *out, const slab *u, const slab *conductivity) {
    slab_exchange(u, false);
#pragma omp parallel for
    for (int64_t i = 0; i < u->layout.rows; i++)
        nine_point_row(slab_row(out, i), slab_row(u, i), slab_row(conductivity, i), u->layout.cols,
                       u->pitch);
}

static void radius_four_row(double *restrict to, const double *restrict u, int64_t cols,
                            int64_t pitch) {
    for (int64_t j = 0; j < cols; j++) to[j] = RADIUS_FOUR(AT, u);
}

void baseline_radius_four(const slab *out, const slab *u) {
    slab_exchange(u, false);
#pragma omp parallel for
    for (int64_t i = 0; i < u->layout.rows; i++)
        radius_four_row(slab_row(out, i), slab_row(u, i), u->layout.cols, u->pitch);
}

static void two_fields_row(float *restrict next_u, float *restrict next_v, const float *restrict u,
                           const float *restrict v, int64_t cols, int64_t pitch) {
    for (int64_t j = 0; j < cols; j++) {
        next_u[j] = ACTIVATOR(AT, u, v);
        next_v[j] = INHIBITOR(AT, u, v);
    }
}

void baseline_two_fields(const slab *next_u, const slab *next_v, const slab *u, const slab *v) {
    slab_exchange(u, false);
    slab_exchange(v, false);
#pragma omp parallel for
    for (int64_t i = 0; i < u->layout.rows; i++)
        two_fields_row(slab_row(next_u, i), slab_row(next_v, i), slab_row(u, i), slab_row(v, i),
                       u->layout.cols, u->pitch);
}
