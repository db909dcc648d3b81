/* The same problem in a block as well as a plate, and by successive over-relaxation (SOR). */
#ifndef DEMOS_JACOBI_METHODS_H
#define DEMOS_JACOBI_METHODS_H

#include "demos/jacobi/jacobi.h"

#include <math.h>

#define JACOBI_MEAN_3D(u)                                                                          \
    (1.0f / 6 *                                                                                    \
     (skel_at(u, -1, 0, 0) + skel_at(u, 1, 0, 0) + skel_at(u, 0, -1, 0) + skel_at(u, 0, 1, 0) +    \
      skel_at(u, 0, 0, -1) + skel_at(u, 0, 0, 1)))

SKEL_FN(float, jacobi_relax_block, (around(float, u, 1)), { return JACOBI_MEAN_3D(u); })

SKEL_FN(float, sor_relax, (around(float, u, 1), param(float, omega)),
        { return skel_at(u, 0, 0) + omega * (JACOBI_MEAN(u) - skel_at(u, 0, 0)); })

SKEL_FN(float, sor_relax_block, (around(float, u, 1), param(float, omega)),
        { return skel_at(u, 0, 0, 0) + omega * (JACOBI_MEAN_3D(u) - skel_at(u, 0, 0, 0)); })

/* Collective. A new block at its starting temperature. */
static inline skel_data *jacobi_block(int64_t rows, int64_t cols, int64_t layers) {
    skel_data *block = skel_cube(float, rows, cols, layers);
    skel_fill(block, (float)JACOBI_START);
    return block;
}

static inline jacobi_method jacobi_plain(skel_shape shape) {
    return (jacobi_method){.relax = shape.dims == 3 ? jacobi_relax_block() : jacobi_relax()};
}

static inline jacobi_method jacobi_sor(skel_shape shape, float omega) {
    return (jacobi_method){shape.dims == 3 ? sor_relax_block(omega) : sor_relax(omega), true};
}

/* Young's optimum, from the factor by which a Jacobi step shrinks the smoothest error. */
static inline float sor_best_omega(skel_shape shape) {
    double sum = cos(M_PI / (double)(shape.rows + 1)) + cos(M_PI / (double)(shape.cols + 1));
    if (shape.dims == 3) sum += cos(M_PI / (double)(shape.layers + 1));
    const double factor = sum / shape.dims;
    return (float)(2 / (1 + sqrt(1 - factor * factor)));
}

#endif
