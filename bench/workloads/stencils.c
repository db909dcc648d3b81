/* Single sweeps and iterations of the Jacobi demo's stencil, and of one in one dimension. */
#include "bench/baseline/baseline.h"
#include "data.h"
#include "demos/jacobi/jacobi.h"
#include "workloads.h"

#include <float.h>

SKEL_FN(float, smooth, (around(float, u, 1)),
        { return 0.25f * (skel_at(u, -1) + skel_at(u, 1)) + 0.5f * skel_at(u, 0); })

/* The halos start as zeros, which is libskel's default border. */
static void mirror_with_halo(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 1, t->shape.dims == 2);
    t->baseline.out = slab_blank_like(&t->baseline.x);
}

static void sweep_1d_libskel(trial *t) { skel_stencil(t->libskel.out, smooth(), t->libskel.x); }
static void sweep_1d_baseline(trial *t) { baseline_smooth(&t->baseline.out, &t->baseline.x); }
const workload sweep_1d_workload = {GIGACELLS,        create_x_out,      mirror_with_halo,
                                    sweep_1d_libskel, sweep_1d_baseline, .agree = same_out};

static void iterate_1d_libskel(trial *t) { skel_iterate(t->libskel.x, smooth(), t->steps); }
static void iterate_1d_baseline(trial *t) { iterate_baseline(t, baseline_smooth); }
const workload iterate_1d_workload = {GIGACELLS,           create_x,
                                      mirror_with_halo,    iterate_1d_libskel,
                                      iterate_1d_baseline, .agree = same_x};

static void sweep_baseline(trial *t) { baseline_jacobi(&t->baseline.out, &t->baseline.x); }
const workload sweep_workload = {GIGACELLS,     create_x_out,   mirror_with_halo,
                                 sweep_libskel, sweep_baseline, .agree = same_out};

static float relax_function(const float *u, int64_t pitch) {
    return 0.25f * (u[-pitch] + u[pitch] + u[-1] + u[1]);
}
static void relax_callback(const skel_cell *cell, void *context SKEL_UNUSED) {
    skel_out(float, cell, 0) =
        0.25f * (skel_near(float, cell, 0, -1, 0) + skel_near(float, cell, 0, 1, 0) +
                 skel_near(float, cell, 0, 0, -1) + skel_near(float, cell, 0, 0, 1));
}
static void pointer_sweep_libskel(trial *t) {
    skel_stencil(t->libskel.out, skel_pointer(relax_callback, .radius = 1), t->libskel.x);
}
static void pointer_sweep_baseline(trial *t) {
    baseline_pointer_stencil(&t->baseline.out, &t->baseline.x, relax_function);
}
const workload pointer_sweep_workload = {
    GIGACELLS,        create_x_out, mirror_with_halo, pointer_sweep_libskel, pointer_sweep_baseline,
    .agree = same_out};

/* The demo's borders. Exchanges overwrite the halo rows that lie between ranks. */
void set_plate_borders(const slab *plate) {
    const int64_t rows = plate->layout.rows, cols = plate->layout.cols;
    float *const above = slab_row(plate, -1), *const below = slab_row(plate, rows);
    for (int64_t j = 0; j < cols; j++) {
        above[j] = JACOBI_HOT;
        below[j] = JACOBI_COLD;
    }
    for (int64_t i = 0; i < rows; i++) {
        float *const row = slab_row(plate, i);
        row[-1] = row[cols] = JACOBI_HOT;
    }
}

/* The plate starts as noise: the demo's uniform start would hide a misplaced interior cell. */
static void mirror_plate(trial *t) {
    mirror_with_halo(t);
    set_plate_borders(&t->baseline.x);
    set_plate_borders(&t->baseline.out);
}

static void jacobi_baseline(trial *t) { iterate_baseline(t, baseline_jacobi); }
const workload jacobi_workload = {GIGACELLS,
                                  create_x,
                                  mirror_plate,
                                  jacobi_libskel,
                                  jacobi_baseline,
                                  same_x,
                                  .peers = {&halide_jacobi}};

static void residual_libskel(trial *t) {
    const double never_reached = DBL_MIN;
    const skel_progress progress = jacobi_solve(t->libskel.x, 0, t->steps, never_reached);
    skel_require(progress.steps == t->steps, "the plate converged, so its rate would be false");
    t->libskel.number = progress.residual;
}
static void residual_baseline(trial *t) {
    for (int64_t step = 1; step <= t->steps; step++) {
        if (step % JACOBI_CHECK_EVERY == 0 || step == t->steps)
            t->baseline.number = baseline_jacobi_residual(&t->baseline.out, &t->baseline.x);
        else
            baseline_jacobi(&t->baseline.out, &t->baseline.x);
        slab_swap(&t->baseline.x, &t->baseline.out);
    }
}
static bool same_x_and_residual(trial *t) { return same_x(t) && same_number(t); }
const workload jacobi_residual_workload = {GIGACELLS,         create_x,
                                           mirror_plate,      residual_libskel,
                                           residual_baseline, .agree = same_x_and_residual};
