/* Runs a demo through BENCH_LAUNCH, from the folder BENCH_DEMOS. bench/run sets both. */
#ifndef BENCH_CHILD_H
#define BENCH_CHILD_H

#include "bench/row.h"

typedef struct {
    int ranks, threads;
    const char *backend;
    double cpu_share;
} placement;

typedef struct {
    bool succeeded;
    double wall_seconds, computing_seconds;
    double peak_bytes; /* the largest process's, times the ranks; 0 under the user's launcher */
    label checksum;
} child_run;

/* The `command` is a demo's name and its arguments, for the shell. */
child_run run_demo(placement where, const char *command);

#endif
