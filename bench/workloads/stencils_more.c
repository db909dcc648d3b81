/* Cubes, red-black steps, and three stencils that no demo has, all within borders of zeros. */
#include "bench/baseline/stencils_more.h"
#include "data.h"
#include "demos/jacobi/methods.h"
#include "workloads.h"

#include <string.h>

static const float OMEGA = 1.5f;

/* The loops may fuse multiplications and additions, so the values, near 1, can differ slightly. */
static bool are_close(const char *a, const char *b, int64_t count, size_t size) {
    bool close = true;
    for (int64_t k = 0; k < count; k++)
        close &= size == sizeof(float)
                     ? fabsf(((const float *)a)[k] - ((const float *)b)[k]) < 1e-5f
                     : fabs(((const double *)a)[k] - ((const double *)b)[k]) < 1e-13;
    return close;
}

static bool close_cells(skel_data *data, const slab *grid) {
    const raw_view view = view_of(data);
    const int64_t cols = grid->layout.cols;
    bool close = true;
    for (int64_t i = 0; i < grid->layout.rows; i++)
        close &= are_close(view.cells + (size_t)(i * cols) * view.cell_size, slab_row(grid, i),
                           cols, view.cell_size);
    skel_view_end(data);
    return close;
}

static bool close_x(trial *t) { return close_cells(t->libskel.x, &t->baseline.x); }

static void mirror_x(trial *t) { t->baseline.x = slab_copy_of(t->libskel.x, 1, 1); }

/* Long lines are aligned, as a slab's long rows are. */
static plane_layout planes_of(const trial *t) {
    const int64_t layers = t->shape.layers;
    return (plane_layout){t->shape.cols, layers, layers < 256 ? layers + 1 : (layers + 16) & -16};
}

static void mirror_cube(trial *t) {
    const plane_layout plane = planes_of(t);
    const skel_range rows = skel_local_rows(t->libskel.x);
    t->baseline.x =
        slab_new((slab_layout){rows.begin, rows.end - rows.begin, (plane.cols + 2) * plane.pitch,
                               sizeof(float), .halo_rows = 1});
    const float *cells = skel_view_read(float, t->libskel.x);
    for (int64_t i = 0; i < rows.end - rows.begin; i++)
        for (int64_t j = 0; j < plane.cols; j++, cells += plane.layers)
            memcpy(line_of(&t->baseline.x, plane, i, j), cells,
                   (size_t)plane.layers * sizeof *cells);
    skel_view_end(t->libskel.x);
}

static bool close_cube(trial *t) {
    const plane_layout plane = planes_of(t);
    const float *cells = skel_view_read(float, t->libskel.x);
    bool close = true;
    for (int64_t i = 0; i < t->baseline.x.layout.rows; i++)
        for (int64_t j = 0; j < plane.cols; j++, cells += plane.layers)
            close &= are_close((const char *)cells, (char *)line_of(&t->baseline.x, plane, i, j),
                               plane.layers, sizeof *cells);
    skel_view_end(t->libskel.x);
    return close;
}

static void mirror_two_cubes(trial *t) {
    mirror_cube(t);
    t->baseline.out = slab_blank_like(&t->baseline.x);
}
static void cube_libskel(trial *t) { skel_iterate(t->libskel.x, jacobi_relax_block(), t->steps); }
static void cube_baseline(trial *t) {
    for (int64_t step = 0; step < t->steps; step++) {
        baseline_jacobi_cube(&t->baseline.out, &t->baseline.x, planes_of(t));
        slab_swap(&t->baseline.x, &t->baseline.out);
    }
}
static const workload jacobi_cube_workload = {GIGACELLS,    create_x,      mirror_two_cubes,
                                              cube_libskel, cube_baseline, .agree = close_cube};

static void sor_libskel(trial *t) {
    skel_iterate(t->libskel.x, jacobi_sor(t->shape, OMEGA).relax, t->steps, .red_black = true);
}
static void sor_baseline(trial *t) {
    for (int64_t step = 0; step < t->steps; step++) baseline_sor(&t->baseline.x, OMEGA);
}
static void sor_cube_baseline(trial *t) {
    for (int64_t step = 0; step < t->steps; step++)
        baseline_sor_cube(&t->baseline.x, planes_of(t), OMEGA);
}
static const workload sor_workload = {GIGACELLS,   create_x,     mirror_x,
                                      sor_libskel, sor_baseline, .agree = close_x};
static const workload sor_cube_workload = {GIGACELLS,   create_x,          mirror_cube,
                                           sor_libskel, sor_cube_baseline, .agree = close_cube};

static void mirror_x_y(trial *t) {
    mirror_x(t);
    t->baseline.y = slab_copy_of(t->libskel.y, 1, 1);
    t->baseline.out = slab_blank_like(&t->baseline.x);
}

SKEL_FN(float, nine_point, (around(float, u, 1), in(float, k)),
        { return NINE_POINT(skel_at, u, k); })

static void nine_point_libskel(trial *t) {
    skel_iterate(t->libskel.x, nine_point(), t->steps, t->libskel.y);
}
static void nine_point_baseline(trial *t) {
    for (int64_t step = 0; step < t->steps; step++) {
        baseline_nine_point(&t->baseline.out, &t->baseline.x, &t->baseline.y);
        slab_swap(&t->baseline.x, &t->baseline.out);
    }
}
static const workload nine_point_workload = {
    GIGACELLS, create_x_y, mirror_x_y, nine_point_libskel, nine_point_baseline, .agree = close_x};

SKEL_FN(double, widened, (in(float, x)), { return x; })
SKEL_FN(double, radius_four, (around(double, u, 4)), { return RADIUS_FOUR(skel_at, u); })

static void create_doubles(trial *t) {
    skel_data *noise = new_noise(t->shape, 1);
    t->libskel.x = skel_like(double, noise);
    skel_map(t->libskel.x, widened(), noise);
    skel_free(noise);
}
static void mirror_radius_four(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 4, 4);
    t->baseline.out = slab_blank_like(&t->baseline.x);
}
static void radius_four_libskel(trial *t) { skel_iterate(t->libskel.x, radius_four(), t->steps); }
static void radius_four_baseline(trial *t) { iterate_baseline(t, baseline_radius_four); }
static const workload radius_four_workload = {
    GIGACELLS,           create_doubles,       mirror_radius_four,
    radius_four_libskel, radius_four_baseline, .agree = close_x};

SKEL_FN(float, two_fields, (around(float, u, 1), around(float, v, 1), out(float, next_v)), {
    *next_v = INHIBITOR(skel_at, u, v);
    return ACTIVATOR(skel_at, u, v);
})

static void mirror_two_fields(trial *t) {
    mirror_x_y(t);
    t->baseline.state[0] = slab_blank_like(&t->baseline.y);
}
static void two_fields_libskel(trial *t) {
    skel_iterate(skel_fields(t->libskel.x, t->libskel.y), two_fields(), t->steps);
}
static void two_fields_baseline(trial *t) {
    rival_data *own = &t->baseline;
    for (int64_t step = 0; step < t->steps; step++) {
        baseline_two_fields(&own->out, &own->state[0], &own->x, &own->y);
        slab_swap(&own->x, &own->out);
        slab_swap(&own->y, &own->state[0]);
    }
}
static bool close_x_y(trial *t) { return close_x(t) && close_cells(t->libskel.y, &t->baseline.y); }
static const workload two_fields_workload = {GIGACELLS,           create_x_y,
                                             mirror_two_fields,   two_fields_libskel,
                                             two_fields_baseline, .agree = close_x_y};

/* clang-format off */
static const bench_case cases[] = {
    {"jacobi-cube",      &jacobi_cube_workload, CUBE(512, 512, 512), STEPS(24, 6), .target = 1.5},
    {"jacobi-cube-odd",  &jacobi_cube_workload, CUBE(203, 301, 257), STEPS(24, 12), LEVEL},
    {"jacobi-cube-thin", &jacobi_cube_workload, CUBE(700, 700, 37),  STEPS(24, 12), LEVEL, .is_slow = true},
    {"sor",              &sor_workload,         MATRIX(8192, 8192),  STEPS(48, 6), .target = 1.5},
    {"sor-cube",         &sor_cube_workload,    CUBE(512, 512, 512), STEPS(12, 3), .target = 1.5, .is_slow = true},
    {"nine-point",       &nine_point_workload,  MATRIX(6000, 6000),  STEPS(72, 12), .target = 2},
    {"radius-four",      &radius_four_workload, MATRIX(5000, 5000),  STEPS(36, 12), .target = 1.5},
    {"two-fields",       &two_fields_workload,  MATRIX(5000, 5000),  STEPS(72, 12), .target = 2},
};
/* clang-format on */

REGISTER_CASES(cases, 102)
