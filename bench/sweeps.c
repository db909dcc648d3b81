/* The sweeps. Each subject is a case of a table, run again at other sizes and settings. */
#include "catalogue.h"
#include "machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHAPES = 1,      /* also runs on tiny, odd, thin and wide matrices */
    DEMO = 2,        /* also gets weak scaling and instruction sets */
    KEEPS_AIM = 4,   /* the table's targets hold from the usual size up */
    SUPERLINEAR = 8, /* its work grows faster than its cells, so it stops at ten times as many */
    NEVER_TINY = 16  /* below a sixteenth of the usual size, there is hardly a result to check */
};

typedef struct {
    const char *name;
    skel_shape usual;
    int traits;
    const char *table_case; /* if that has another name */
    int64_t multiple;       /* of which the sides must be one */
    int64_t steps, baseline_steps;
    int64_t long_side; /* of its thin shape, if 400000 would take too long */
} subject;

/* clang-format off */
#define LINE .usual = ARRAY(1 << 21)
#define GRID .usual = MATRIX(1024, 2048), .traits = SHAPES
#define OWN_STENCIL .usual = MATRIX(1024, 1024), .traits = SHAPES, STEPS(24, 4), .long_side = 100000
#define SMALLER_LINE .usual = ARRAY(1 << 19)

static const subject subjects[] = {
    {"jacobi",           MATRIX(2048, 2048), .traits = DEMO | SHAPES, STEPS(64, 8)},
    {"jacobi-cube",      CUBE(160, 160, 160), STEPS(24, 8)},
    {"life-packed",      MATRIX(4096, 4096), .traits = DEMO | SHAPES, STEPS(64, 4)},
    {"life-bytes",       MATRIX(4096, 4096), .traits = DEMO | SHAPES, STEPS(32, 4)},
    {"blur",             MATRIX(2048, 2048), .traits = DEMO | SHAPES, "blur-5"},
    {"blur-bytes",       MATRIX(2048, 2048), .traits = SHAPES, "blur-bytes-5"},
    {"canny",            MATRIX(1024, 1024), .traits = DEMO | SHAPES, .long_side = 100000},
    {"laser",            MATRIX(512, 512),   .traits = DEMO | SHAPES | KEEPS_AIM, .long_side = 16000},
    {"seeding",          MATRIX(1, 2500),    .traits = DEMO | KEEPS_AIM | NEVER_TINY | SUPERLINEAR, "seeding-small"},
    {"rsim-propagation", MATRIX(1280, 1280), .traits = DEMO | KEEPS_AIM, .multiple = 64},
    {"rsim-visibility",  MATRIX(384, 384),   .traits = KEEPS_AIM, "rsim-visibility-small", 64},
    {"splotch",          ARRAY(200000),      .traits = DEMO | KEEPS_AIM | NEVER_TINY, "splotch-far"},

    {"map", GRID}, {"map-in-place", GRID}, {"zip", GRID}, {"map-index", GRID},
    {"fold-sum", GRID}, {"fold-max", LINE}, {"argmin", GRID}, {"dot", GRID},
    {"sweep", GRID}, {"stencil-fold", GRID}, {"sweep-1d", LINE}, {"iterate-1d", LINE, STEPS(64, 8)},
    {"sor", GRID, STEPS(32, 4)}, {"nine-point", OWN_STENCIL}, {"radius-four", OWN_STENCIL},
    {"two-fields", OWN_STENCIL},
    {"scan", LINE}, {"filter", LINE}, {"where", LINE}, {"expand", LINE},
    {"sort", SMALLER_LINE}, {"top-k", SMALLER_LINE, .multiple = 128},
    {"segments-short", LINE}, {"fold-by-key", LINE}, {"fold-bins", LINE}, {"histogram", LINE},
    {"take", SMALLER_LINE}, {"take-planned", SMALLER_LINE}, {"put", SMALLER_LINE},
    {"pairs-outer", GRID}, {"pairs-n-body", .usual = MATRIX(2048, 2048)},
    {"fold-rows", GRID}, {"fold-cols", GRID},
    {"pool-2", GRID}, {"pool-3", GRID}, {"transpose", GRID},
    {"rotate-rows", GRID}, {"rotate-cols", GRID}, {"rotate-each-row", GRID}, {"rotate-each-col", GRID},
    {"partition-permute", GRID, .multiple = 4}, {"partition-broadcast", GRID, .multiple = 4},
    {"all-gather", GRID}, {"farm", .usual = ARRAY(512)},

    {"pointer-map", SMALLER_LINE}, {"pointer-fold", SMALLER_LINE},
    {"pointer-sweep", .usual = MATRIX(512, 1024)},
    {"pointer-scan", SMALLER_LINE}, {"pointer-filter", SMALLER_LINE},
};

/* A subject at its usual size, by its radius or by a setting. Lists end with a zero. */
static const struct {
    const char *subject, *sweep, *setting;
    int values[9];
} experiments[] = {
    {"blur",        "radius",    .values = {1, 2, 3, 5, 7, 10, 14, 20}},
    {"blur-bytes",  "radius",    .values = {1, 2, 3, 5, 7, 10, 14, 20}},
    {"splotch",     "radius",    .values = {1, 2, 4, 8, 16}},
    {"jacobi",      "tile-cols", "SKEL_TILE_COLS", {128, 256, 512, 1024, 2048}},
    {"life-bytes",  "tile-cols", "SKEL_TILE_COLS", {256, 512, 1024, 2048, 4096}},
    {"blur",        "tile-cols", "SKEL_TILE_COLS", {128, 256, 512, 1024, 2048}},
    {"jacobi",      "depth",     "SKEL_DEPTH",     {1, 2, 4, 8, 16, 32, 64}},
    {"life-packed", "depth",     "SKEL_DEPTH",     {1, 2, 4, 8, 16, 32, 64}},
};

/* Multiples of the usual number of cells. */
static const double sizes[]      = {1.0 / 256, 1.0 / 16, 1, 10, 0},
                    full_sizes[] = {1.0 / 256, 1.0 / 64, 1.0 / 16, 1.0 / 4, 1, 3, 10, 30, 100, 0};
/* clang-format on */

/* Scaling starts from this many times the usual size. */
enum { SCALING_SIZE = 2 };

/* A bound on what a case and its rivals hold. */
enum { MOST_BYTES_PER_CELL = 40 };

static const workload too_large = {.missing = "too large for this memory"};

static const char *kept(label text) {
    const char *const copy = strdup(text.text);
    if (!copy) abort();
    return copy;
}

static int64_t side_for(const subject *s, double length) {
    const int64_t multiple = s->multiple ? s->multiple : 1;
    return (int64_t)ceil(length / (double)multiple - 1e-6) * multiple;
}

/* Stretches alike all axes that are longer than 1. */
static skel_shape scaled(const subject *s, double factor) {
    skel_shape shape = s->usual;
    int64_t *const sides[] = {&shape.rows, &shape.cols, &shape.layers};
    const double stretch =
        pow(factor, 1.0 / ((shape.rows > 1) + (shape.cols > 1) + (shape.layers > 1)));
    for (int k = 0; k < 3; k++)
        if (*sides[k] > 1) *sides[k] = side_for(s, stretch * (double)*sides[k]);
    return shape;
}

/* The table's case at another size, where it has only to be level with its baseline, or else
   with its peers. */
static bench_case resized(const subject *s, skel_shape shape, bool full) {
    bench_case spec = case_named(s->table_case ? s->table_case : s->name);
    spec.shape = shape;
    spec.one_rival = !full;
    spec.is_slow = false;
    if (s->steps) {
        spec.steps = s->steps;
        spec.baseline_steps = s->baseline_steps;
    }
    spec.target_grids = 0;
    if (!(s->traits & KEEPS_AIM) || cells_of(shape) < cells_of(s->usual)) {
        spec.target = 0.95;
        for (int k = 0; k < MAX_PEERS; k++)
            spec.against[k].target = spec.workload->run_baseline ? 0 : spec.target;
    }
    if (cells_of(shape) * MOST_BYTES_PER_CELL > (double)skel_capacity() * skel_ranks())
        spec.workload = &too_large;
    return spec;
}

/* For an experiment, which is not meant to meet a target. */
static bench_case without_aim(bench_case spec) {
    spec.target = 0;
    for (int k = 0; k < MAX_PEERS; k++) spec.against[k].target = 0;
    spec.one_rival = true;
    return spec;
}

/* The case's name is SUBJECT/SWEEP, and then =VALUE if there is one. */
static void add(bench_case spec, sweep_point point, const char *value) {
    spec.name = kept(say("%s/%s%s%s", point.subject, point.sweep, *value ? "=" : "", value));
    spec.point = point;
    register_cases(&spec, 1);
}

static void add_sizes(const subject *s, bool full) {
    for (const double *factor = full ? full_sizes : sizes; *factor > 0; factor++) {
        if (s->traits & SUPERLINEAR && *factor > 10) continue;
        if (s->traits & NEVER_TINY && *factor < 1.0 / 16) continue;
        const skel_shape shape = scaled(s, *factor);
        add(resized(s, shape, full), (sweep_point){s->name, "size", .x = cells_of(shape)},
            say_shape(shape).text);
    }
}

static void add_shapes(const subject *s, bool full) {
    enum { SHORT = 37 };
    const int64_t long_side = s->long_side ? s->long_side : 400000;
    const struct {
        const char *name;
        int64_t rows, cols;
    } shapes[] = {{"tiny", 61, 67},
                  {"odd", s->usual.rows - 21, s->usual.cols + 3},
                  {"thin", long_side, SHORT},
                  {"wide", SHORT, full ? long_side : long_side / 4}};
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++) {
        const skel_shape shape = MATRIX(side_for(s, (double)shapes[k].rows), shapes[k].cols);
        add(resized(s, shape, full), (sweep_point){s->name, "shape", .variant = shapes[k].name},
            shapes[k].name);
    }
}

/* Each layout adds its point to these two. */
static void add_scaling(const subject *s) {
    const double cores = (double)skel_ranks() * skel_threads();
    add(without_aim(resized(s, scaled(s, SCALING_SIZE), false)),
        (sweep_point){s->name, "strong", .x = cores}, "");
    if (s->traits & DEMO && !(s->traits & SUPERLINEAR))
        add(without_aim(resized(s, scaled(s, SCALING_SIZE * cores), false)),
            (sweep_point){s->name, "weak", .x = cores}, "");
}

static void add_instruction_sets(const subject *s) {
    static const char *const names[] = {"base", "avx2", "avx512"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        bench_case spec = without_aim(resized(s, s->usual, false));
        spec.settings[0] = (setting){"SKEL_ISA", names[k]};
        add(spec, (sweep_point){s->name, "isa", .variant = names[k]}, names[k]);
    }
}

static void add_experiments(const subject *s, bool full) {
    for (size_t k = 0; k < sizeof experiments / sizeof *experiments; k++) {
        if (strcmp(experiments[k].subject, s->name) != 0) continue;
        for (const int *value = experiments[k].values; *value; value++) {
            const label digits = say("%d", *value);
            bench_case spec = resized(s, s->usual, full);
            if (experiments[k].setting) {
                spec = without_aim(spec);
                spec.settings[0] = (setting){experiments[k].setting, kept(digits)};
            } else {
                spec.radius = *value;
            }
            add(spec, (sweep_point){s->name, experiments[k].sweep, .x = *value}, digits.text);
        }
    }
}

void add_sweeps(bool full) {
    for (const subject *s = subjects; s < subjects + sizeof subjects / sizeof *s; s++) {
        add_sizes(s, full);
        if (s->traits & SHAPES) add_shapes(s, full);
        add_experiments(s, full);
        if (s->traits & DEMO) add_instruction_sets(s);
        add_scaling(s);
    }
}
