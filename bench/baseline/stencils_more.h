/* Plain loops for cubes, red-black steps and three stencils that no demo has. Each takes one step,
   within borders of zeros. */
#ifndef BENCH_BASELINE_STENCILS_MORE_H
#define BENCH_BASELINE_STENCILS_MORE_H

#include "slab.h"

/* A cube has a plane in each row of a slab: `cols` lines of `layers` cells, with a line of zeros
   before and after them, and zeros from the end of each line to the next. */
typedef struct {
    int64_t cols, layers, pitch;
} plane_layout;

static inline float *line_of(const slab *cube, plane_layout plane, int64_t i, int64_t j) {
    return (float *)slab_row(cube, i) + (j + 1) * plane.pitch;
}

void baseline_jacobi_cube(const slab *out, const slab *u, plane_layout plane);

/* In place. */
void baseline_sor(const slab *u, float omega);
void baseline_sor_cube(const slab *u, plane_layout plane, float omega);

/* The formulas are the same on both sides, given a macro AT(field, di, dj). */
#define CROSS_SUM(AT, u, d) (AT(u, -(d), 0) + AT(u, d, 0) + AT(u, 0, -(d)) + AT(u, 0, d))

/* Diffusion with a conductivity of its own, between -1 and 1, in each cell. */
#define NINE_POINT(AT, u, k)                                                                       \
    (AT(u, 0, 0) +                                                                                 \
     (0.02f + 0.01f * (k)) * (4 * CROSS_SUM(AT, u, 1) + AT(u, -1, -1) + AT(u, -1, 1) +             \
                              AT(u, 1, -1) + AT(u, 1, 1) - 20 * AT(u, 0, 0)))
void baseline_nine_point(const slab *out, const slab *u, const slab *conductivity);

/* Diffusion with a Laplacian of the eighth order, in double. */
#define RADIUS_FOUR(AT, u)                                                                         \
    ((1 - 0.1 * 205 / 36) * AT(u, 0, 0) + 0.1 * 8 / 5 * CROSS_SUM(AT, u, 1) -                      \
     0.1 / 5 * CROSS_SUM(AT, u, 2) + 0.1 * 8 / 315 * CROSS_SUM(AT, u, 3) -                         \
     0.1 / 560 * CROSS_SUM(AT, u, 4))
void baseline_radius_four(const slab *out, const slab *u);

/* FitzHugh and Nagumo's excitable medium: an activator u and an inhibitor v, which both diffuse. */
#define DIFFUSED(AT, u, rate) (AT(u, 0, 0) + (rate) * (CROSS_SUM(AT, u, 1) - 4 * AT(u, 0, 0)))
#define ACTIVATOR(AT, u, v)                                                                        \
    (DIFFUSED(AT, u, 0.1f) + 0.02f * (AT(u, 0, 0) * (1 - AT(u, 0, 0) * AT(u, 0, 0)) - AT(v, 0, 0)))
#define INHIBITOR(AT, u, v) (DIFFUSED(AT, v, 0.2f) + 0.01f * (AT(u, 0, 0) - AT(v, 0, 0)))
void baseline_two_fields(const slab *next_u, const slab *next_v, const slab *u, const slab *v);

#endif
