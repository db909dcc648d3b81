// Conjugate gradients for Poisson's equation on the unit square, with zero on its edges.
#include <math.h>
#include <skel.h>

#define SIDE 63
#define MOST_STEPS 1000

SKEL_CODE(SKEL_INLINE double arch(int64_t i) {
    const double x = (double)(i + 1) / (double)(SIDE + 1);
    return x * (1 - x);
})

// The solution is arch(i) arch(j), for which five-point differences are exact.
SKEL_FN(double, source, (index(i, j)), {
    const double h = 1.0 / (SIDE + 1);
    return 2 * h * h * (arch(i) + arch(j));
})
SKEL_FN(double, error, (in(double, u), index(i, j)), { return fabs(u - arch(i) * arch(j)); })

SKEL_FN(double, apply, (around(double, p, 1)), {
    return 4 * skel_at(p, 0, 0) - skel_at(p, -1, 0) - skel_at(p, 1, 0) - skel_at(p, 0, -1) -
           skel_at(p, 0, 1);
})
SKEL_FN(double, product, (in(double, x), in(double, y)), { return x * y; })
SKEL_FN(double, add_scaled, (in(double, x), param(double, a), in(double, y)), { return x + a * y; })

static double dot(skel_data *x, skel_data *y) {
    double sum;
    skel_map_fold(&sum, skel_sum, product(), x, y);
    return sum;
}

int main(int argc, char **argv) {
    skel_init(&argc, &argv);
    skel_data *u = skel_matrix(double, SIDE, SIDE), *r = skel_like(double, u);
    skel_data *p = skel_like(double, u), *q = skel_like(double, u);
    skel_map_index(r, source());
    skel_copy(p, r);
    double rr = dot(r, r);
    const double goal = 1e-20 * rr;
    int steps = 0;
    for (; rr > goal && steps < MOST_STEPS; steps++) {
        skel_stencil(q, apply(), p);
        const double alpha = rr / dot(p, q), old_rr = rr;
        skel_map(u, add_scaled(alpha), u, p);
        skel_map(r, add_scaled(-alpha), r, q);
        rr = dot(r, r);
        skel_map(p, add_scaled(rr / old_rr), r, p);
    }
    double largest;
    skel_map_fold(&largest, skel_max, error(), u);
    skel_printf("%d steps, centre %.10f, largest error %.1e\n", steps,
                skel_get(double, u, SIDE / 2, SIDE / 2), largest);
    skel_finalize();
}
