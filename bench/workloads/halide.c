/* Halide as a peer of the iterated stencils. */
#include "workloads.h"

#ifdef BENCH_HALIDE

#include "bench/baseline/halide.h"
#include "data.h"
#include "demos/jacobi/jacobi.h"

static const char *declines(const trial *t) {
    const bool fits =
        t->shape.rows / skel_ranks() >= HALIDE_HALO_ROWS && t->shape.cols >= HALIDE_LEAST_COLS;
    return fits ? NULL : "too few rows or columns for its fused sweeps";
}

static void mirror(trial *t, skel_data *cells, size_t cell_size) {
    t->baseline.x =
        slab_copy_of(cells, HALIDE_HALO_ROWS, halide_halo_cols(t->shape.cols, cell_size));
    t->baseline.out = slab_blank_like(&t->baseline.x);
}

static void prepare_jacobi(trial *t) {
    mirror(t, t->libskel.x, sizeof(float));
    set_plate_borders(&t->baseline.x);
    set_plate_borders(&t->baseline.out);
    t->baseline.own = halide_compile_jacobi(&t->baseline.x, t->shape.rows, JACOBI_COLD, JACOBI_HOT);
}

static void prepare_life(trial *t) {
    skel_data *cells = life_cells_of(t);
    mirror(t, cells, 1);
    skel_free(cells);
    t->baseline.own = halide_compile_life(&t->baseline.x);
}

static void run(trial *t) {
    halide_iterate(t->baseline.own, &t->baseline.x, &t->baseline.out, t->steps);
}

static void release(trial *t) { halide_release(t->baseline.own); }

const peer halide_jacobi = {"halide", prepare_jacobi, run, same_x, release, .declines = declines},
           halide_life = {"halide", prepare_life, run, same_life, release, .declines = declines};

#else

const peer halide_jacobi = {"halide", .missing = NO_HALIDE},
           halide_life = {"halide", .missing = NO_HALIDE};

#endif
