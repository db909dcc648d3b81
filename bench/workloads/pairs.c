/* All pairs of two arrays, and sums of rows and of columns, against plain loops. */
#include "bench/baseline/irregular.h"
#include "ordered_calls.h"
#include "sequence.h"

#include <math.h>

#define SOFTENING 0.01f

SKEL_FN(float, times, (of_row(float, a), of_col(float, b)), { return a * b; })

/* Along x, between bodies of equal mass in a plane. */
SKEL_FN(float, pull, (of_row(float, x), of_row(float, y), of_col(float, to_x), of_col(float, to_y)),
        {
            const float dx = to_x - x, dy = to_y - y,
                        squared = fmaf(dx, dx, fmaf(dy, dy, SOFTENING));
            return dx / (squared * sqrtf(squared));
        })

static void create_factors(trial *t) {
    t->libskel.x = new_whole_floats((skel_shape)ARRAY(t->shape.rows), 1);
    t->libskel.y = new_whole_floats((skel_shape)ARRAY(t->shape.cols), 2);
    t->libskel.out = skel_matrix(float, t->shape.rows, t->shape.cols);
}

static void create_bodies(trial *t) {
    trial line = {.shape = ARRAY(t->shape.rows)};
    create_x_y_out(&line);
    t->libskel = line.libskel;
}

/* The arrays do not change, so neither side exchanges them while it is timed. */
static void mirror_arrays(trial *t) {
    t->baseline.x = slab_replica_of(t->libskel.x);
    t->baseline.y = slab_replica_of(t->libskel.y);
    t->baseline.out = slab_room_for(t->libskel.out);
}

static void outer_libskel(trial *t) {
    skel_map_pairs(t->libskel.out, times(t->libskel.x, t->libskel.y));
}
static void outer_baseline(trial *t) {
    baseline_outer_product(&t->baseline.out, &t->baseline.x, &t->baseline.y);
}
static const workload outer = {GIGACELLS,     create_factors, mirror_arrays,
                               outer_libskel, outer_baseline, .agree = same_out_sequence};

static void pulls_libskel(trial *t) {
    skel_data *const x = t->libskel.x, *const y = t->libskel.y;
    skel_map_fold_rows(t->libskel.out, skel_sum, pull(x, y, x, y));
}
static void pulls_baseline(trial *t) {
    baseline_pulls(&t->baseline.out, &t->baseline.x, &t->baseline.y, SOFTENING);
}

/* A pull is of the order of 1, and the two sides round their sums differently. */
static bool close_pulls(trial *t) {
    const float *const ours = skel_view_read(float, t->libskel.out);
    const float *const theirs = t->baseline.out.cells, allowed = 1e-5f * (float)t->shape.rows;
    bool close = true;
    for (int64_t i = 0; i < slab_cells(&t->baseline.out); i++)
        close &= fabsf(ours[i] - theirs[i]) <= allowed;
    skel_view_end(t->libskel.out);
    return close;
}
static const workload pulls = {GIGACELLS,     create_bodies,  mirror_arrays,
                               pulls_libskel, pulls_baseline, .agree = close_pulls};

static void create_sums(trial *t, int64_t count) {
    t->libskel.x = new_whole_floats(t->shape, 1);
    t->libskel.out = skel_array(float, count);
}

static void create_rows(trial *t) { create_sums(t, t->shape.rows); }
static void mirror_rows(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 0, 0);
    slab_layout column = t->baseline.x.layout;
    column.cols = 1;
    t->baseline.out = slab_new(column);
}
static void rows_libskel(trial *t) { skel_fold_rows(t->libskel.out, skel_sum, t->libskel.x); }
static void rows_baseline(trial *t) { baseline_sum_rows(&t->baseline.out, &t->baseline.x); }
static const workload rows = {GIGABYTES(4), create_rows,   mirror_rows,
                              rows_libskel, rows_baseline, .agree = same_out_sequence};

static void create_cols(trial *t) { create_sums(t, t->shape.cols); }
static void mirror_cols(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 0, 0);
    t->baseline.out = slab_room_for_all(t->libskel.out);
}
static void cols_libskel(trial *t) { skel_fold_cols(t->libskel.out, skel_sum, t->libskel.x); }
static void cols_baseline(trial *t) { baseline_sum_cols(&t->baseline.out, &t->baseline.x); }
static const workload cols = {GIGABYTES(4), create_cols,   mirror_cols,
                              cols_libskel, cols_baseline, .agree = same_replicated_out};

/* clang-format off */
static const bench_case cases[] = {
    {"pairs-outer",    &outer, MATRIX(4096, 4096),   LEVEL},
    {"pairs-n-body",   &pulls, MATRIX(16384, 16384), LEVEL},
    {"fold-rows",      &rows,  MATRIX(4096, 8192),   LEVEL},
    {"fold-rows-long", &rows,  MATRIX(3, 1 << 23),   LEVEL},
    {"fold-cols",      &cols,  MATRIX(4096, 8192),   LEVEL},
    {"fold-cols-long", &cols,  MATRIX(3, 1 << 23),   LEVEL},
};
/* clang-format on */

REGISTER_CASES(cases, 104)
