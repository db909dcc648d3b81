/* What the benchmark runs. A workload is one computation written twice, with libskel and by hand;
   a case is a workload at a size, with its targets. */
#ifndef BENCH_CASE_H
#define BENCH_CASE_H

#include "baseline/slab.h"

#include <skel.h>

/* The data of a running case. The harness frees all of it. */
typedef struct {
    skel_shape shape;
    int radius;
    int64_t steps; /* for the next run of a workload that iterates */
    struct {
        skel_data *x, *y, *z, *out;
        double number;
    } libskel;
    struct {
        slab x, y, out;
        double number;
    } baseline;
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

/* Every function is collective. */
typedef struct {
    rate_unit unit;
    void (*create)(trial *); /* libskel's containers, of which `x` is required */
    void (*mirror)(trial *); /* the baseline's slabs, with the same values */
    void (*run_libskel)(trial *);
    void (*run_baseline)(trial *);
    bool (*agree)(trial *); /* in this rank's part of the results */
    const char *missing;    /* or why the workload cannot run in this build */
} workload;

typedef struct {
    const char *name;
    const workload *workload;
    skel_shape shape;
    double target;       /* least ratio of libskel's rate to the baseline's; 0 for none */
    double target_grids; /* most memory, in grids of floats; 0 for none */

    /* Of a timed run, if the workload iterates. Results are compared after `baseline_steps`. */
    int64_t steps, baseline_steps;

    int radius;
    bool call_overhead; /* runs on one rank only, and is shown in calls per second */
} bench_case;

extern const bench_case bench_cases[];
extern const int bench_case_count;

static inline double cells_of(skel_shape shape) { return (double)shape.rows * (double)shape.cols; }

#endif
