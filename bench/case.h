/* What the benchmark runs. A workload is one computation written twice, with libskel and by hand;
   a case is a workload at a size, with its targets. */
#ifndef BENCH_CASE_H
#define BENCH_CASE_H

#include "baseline/slab.h"

#include <skel.h>

/* The data of the baseline, or of one peer. */
typedef struct {
    slab x, y, out;
    slab state[MAX_STATE_SLABS]; /* in their place, for a model with more fields */
    double number;
    void *own;      /* anything else, which a peer's `release` frees */
    double seconds; /* a run that times itself, as another program does, adds its time here */
} rival_data;

/* The data of a running case. The harness frees all of it. */
typedef struct {
    const struct bench_case *spec;
    skel_shape shape;
    int radius;
    double x;      /* its place in a sweep, which `create` may replace by a measured one */
    int64_t steps; /* for the next run of a workload that iterates */
    struct {
        skel_data *x, *y, *z, *out;
        double number;
    } libskel;
    rival_data baseline;    /* each peer's functions find its own data here */
    struct gpu_job *on_gpu; /* the baseline's data there, in place of the slabs */
} trial;

/* A rate is work per second, where a step's work is per_cell * cells + per_call. */
typedef struct {
    const char *name;
    double per_cell, per_call;
} rate_unit;

#define GIGABYTES(bytes_per_cell)                                                                  \
    { "GB/s", .per_cell = 1e-9 * (bytes_per_cell) }
#define GIGACELLS                                                                                  \
    { "Gcell/s", .per_cell = 1e-9 }
#define MEGAPIXELS                                                                                 \
    { "Mpixel/s", .per_cell = 1e-6 }

enum { MAX_PEERS = 4 };

/* Somebody else's code for a workload. Every function is collective. */
typedef struct {
    const char *name;
    void (*prepare)(trial *); /* like a workload's `mirror` */
    void (*run)(trial *);
    bool (*agree)(trial *);
    void (*release)(trial *);               /* optional; the harness frees the slabs */
    const char *(*declines)(const trial *); /* optional: why it cannot run this trial, or NULL */
    const char *missing;                    /* or why it cannot run in this build */
    bool one_rank;
} peer;

/* Every function is collective. A workload that has peers needs no baseline. */
typedef struct {
    rate_unit unit;
    void (*create)(trial *); /* libskel's containers, of which `x` is required */
    void (*mirror)(trial *); /* the baseline's data, with the same values */
    void (*run_libskel)(trial *);
    void (*run_baseline)(trial *);
    bool (*agree)(trial *); /* in this rank's part of the results */
    const char *missing;    /* or why the workload cannot run in this build */
    const peer *peers[MAX_PEERS];
    void (*destroy)(trial *); /* optional: frees what `create` made beside the trial's containers */
    double bytes_per_cell;    /* least traffic of a step; 0 for one pass over each container */
} workload;

typedef struct {
    const char *name;
    double target; /* least ratio of libskel's rate to this peer's */
    int64_t steps; /* of its timed runs; 0 for as many as libskel's */
} peer_target;

/* A case's place in a sweep. The report draws a plot for each subject and sweep, and in it a line
   for each variant. */
typedef struct {
    const char *subject, *sweep, *variant;
    double x;
} sweep_point;

typedef struct {
    const char *name, *value;
} setting;

enum { MAX_SETTINGS = 3 };

typedef struct bench_case {
    const char *name;
    const workload *workload;
    skel_shape shape;
    double target;       /* least ratio of libskel's rate to the baseline's; 0 for none */
    double target_grids; /* most memory, in grids of floats; 0 for none */
    double target_share; /* least share of a plain copy's bandwidth; 0 for none */
    double target_rate;  /* least rate, in the workload's unit; 0 for none */
    peer_target against[MAX_PEERS]; /* peers that are not named here run too */

    /* Of a timed run, if the workload iterates. Results are compared after `baseline_steps`. */
    int64_t steps, baseline_steps;

    setting settings[MAX_SETTINGS]; /* of the library, while the case runs */
    sweep_point point;              /* zero for a case that is in no sweep */

    /* Where the workload calls through a pointer: the same with SKEL_FN, which runs as a peer. */
    const workload *macro;

    int radius, scene;  /* each workload gives these their meaning */
    bool one_rival;     /* only the baseline runs, or else the first peer that can */
    bool one_rank;      /* the baseline cannot run on several */
    bool is_slow;       /* runs on several ranks only with --full */
    bool call_overhead; /* runs on one rank only, and is shown in calls per second */
} bench_case;

/* clang-format off */
#define ARRAY(n) {1, n, 1, 1}
#define MATRIX(rows, cols) {2, rows, cols, 1}
#define CUBE(rows, cols, layers) {3, rows, cols, layers}
#define STEPS(libskel, baseline) .steps = (libskel), .baseline_steps = (baseline)
#define LEVEL .target = 0.95
/* clang-format on */

void register_cases(const bench_case *table, int length);

/* Adds a table of cases to the program. Tables run by rising `order`, from 101. */
#define REGISTER_CASES(table, order)                                                               \
    __attribute__((constructor(order))) static void add_##table(void) {                            \
        register_cases(table, sizeof(table) / sizeof *(table));                                    \
    }

static inline double cells_of(skel_shape shape) {
    return (double)shape.rows * (double)shape.cols * (double)shape.layers;
}

#endif
