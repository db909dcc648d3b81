/* Heat in a plate whose edges are held at fixed temperatures, by Jacobi iteration. */
#ifndef DEMOS_JACOBI_H
#define DEMOS_JACOBI_H

#include <skel.h>

enum { JACOBI_COLD = 0, JACOBI_START = 75, JACOBI_HOT = 100, JACOBI_CHECK_EVERY = 50 };

#define JACOBI_MEAN(u)                                                                             \
    (0.25f * (skel_at(u, -1, 0) + skel_at(u, 1, 0) + skel_at(u, 0, -1) + skel_at(u, 0, 1)))

SKEL_FN(float, jacobi_relax, (around(float, u, 1)), { return JACOBI_MEAN(u); })

typedef struct {
    skel_fn relax;
    bool red_black;
} jacobi_method;

/* Collective. A new plate at its starting temperature. */
static inline skel_data *jacobi_plate(int64_t rows, int64_t cols) {
    skel_data *plate = skel_matrix(float, rows, cols);
    skel_fill(plate, (float)JACOBI_START);
    return plate;
}

/* Collective. Runs `steps` steps, numbered from `first_step`, or fewer if a check finds that no
   cell changed by as much as `tolerance`. A tolerance of 0 has no checks and no residual. */
static inline skel_progress jacobi_solve_by(jacobi_method method, skel_data *plate,
                                            int64_t first_step, int64_t steps, double tolerance) {
    return skel_iterate(plate, method.relax, steps, .first_step = first_step,
                        .red_black = method.red_black, .border = skel_constant((float)JACOBI_HOT),
                        .bottom = skel_constant((float)JACOBI_COLD), .tolerance = tolerance,
                        .every = tolerance > 0 ? JACOBI_CHECK_EVERY : 0);
}

static inline skel_progress jacobi_solve(skel_data *plate, int64_t first_step, int64_t steps,
                                         double tolerance) {
    return jacobi_solve_by((jacobi_method){.relax = jacobi_relax()}, plate, first_step, steps,
                           tolerance);
}

#endif
