// A drum: the wave equation on a square with fixed edges, by leapfrog steps.
#include <math.h>
#include <skel.h>

#define SIDE 128
#define STEPS 100
#define REPORTS 4
#define STIFFNESS 0.25 // (c dt / dx)^2, at most 1/2

#define LAPLACIAN(u)                                                                               \
    (skel_at(u, -1, 0) + skel_at(u, 1, 0) + skel_at(u, 0, -1) + skel_at(u, 0, 1) -                 \
     4 * skel_at(u, 0, 0))

SKEL_FN(double, bump, (index(i, j), param(double, centre), param(double, radius)), {
    const double x = ((double)j - centre) / radius, y = ((double)i - centre) / radius;
    const double height = fmax(0, 1 - x * x - y * y);
    return height * height * height;
})

SKEL_FN(double, advance, (around(double, now, 1), in(double, before), out(double, older)), {
    *older = skel_at(now, 0, 0);
    return 2 * *older - before + STIFFNESS * LAPLACIAN(now);
})

// The steps conserve the sum of this, apart from rounding.
SKEL_FN(double, energy, (around(double, now, 1), in(double, before)), {
    const double velocity = skel_at(now, 0, 0) - before;
    return 0.5 * (velocity * velocity - STIFFNESS * before * LAPLACIAN(now));
})

int main(int argc, char **argv) {
    skel_init(&argc, &argv);
    skel_data *now = skel_matrix(double, SIDE, SIDE), *before = skel_like(double, now);
    skel_map_index(now, bump(SIDE / 2.0, SIDE / 8.0));
    skel_copy(before, now);
    for (int report = 0; report < REPORTS; report++) {
        if (report > 0) skel_iterate(skel_fields(now, before), advance(), STEPS);
        double total;
        skel_stencil_fold(&total, skel_sum, energy(), now, before);
        skel_printf("step %3d: centre %9.6f, energy %.12f\n", report * STEPS,
                    skel_get(double, now, SIDE / 2, SIDE / 2), total);
    }
    skel_finalize();
}
