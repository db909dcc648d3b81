/* A fold over a stencil whose results are not kept. */
#include "bench/baseline/baseline.h"
#include "data.h"

#include <math.h>

SKEL_FN(float, slope, (around(float, u, 1)), {
    return fabsf(skel_at(u, 0, 1) - skel_at(u, 0, -1)) +
           fabsf(skel_at(u, 1, 0) - skel_at(u, -1, 0));
})

static void mirror(trial *t) { t->baseline.x = slab_copy_of(t->libskel.x, 1, 1); }

static void run_libskel(trial *t) {
    float most;
    skel_stencil_fold(&most, skel_max, slope(), t->libskel.x);
    t->libskel.number = most;
}

static void run_baseline(trial *t) { t->baseline.number = baseline_steepest(&t->baseline.x); }

static const workload steepest = {GIGABYTES(4), create_x,     mirror,
                                  run_libskel,  run_baseline, .agree = same_number};

static const bench_case cases[] = {{"stencil-fold", &steepest, MATRIX(4096, 4096), LEVEL}};
REGISTER_CASES(cases, 108)
