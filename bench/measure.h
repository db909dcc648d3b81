/* Runs one case: checks that libskel and the baseline agree, then times them in turn. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "case.h"

enum { MAX_REPETITIONS = 99 };

typedef struct {
    int repetitions;
    double least_seconds; /* a shorter run is repeated within each repetition */
} effort;

typedef struct {
    double median;
    double spread; /* highest minus lowest, over the median */
} rate;

/* The baseline or a peer. */
typedef struct {
    const char *name, *skipped;
    bool agreed;
    double target;
    rate rate;
} rival_result;

typedef struct {
    const char *skipped; /* why, if the case did not run */
    bool agreed;
    const char *unit; /* NULL if the case was checked but not timed */
    rate libskel;
    int rival_count;
    rival_result rivals[1 + MAX_PEERS];
    double
        peak_bytes;   /* resident, of libskel on all ranks; NaN unless the case has such a target */
    double copy_rate; /* GB/s of a plain copy, if the case has such a target */
} measurement;

/* Collective. A new trial has libskel's containers alone. */
trial new_trial(const bench_case *spec);
void free_trial(trial *t);

/* Collective. The result is the same on every rank. */
measurement measure(const bench_case *spec, effort how);

#endif
