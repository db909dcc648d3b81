/* Runs one case: checks that libskel agrees with its rivals, which are the baseline and the peers,
   and then times them in turn. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "case.h"
#include "row.h"

enum { MAX_REPETITIONS = 99, MAX_RIVALS = MAX_PEERS + 2 };

typedef struct {
    int repetitions;      /* at most */
    double least_seconds; /* a shorter run is repeated within each repetition */
    double budget;        /* seconds for each side's repetitions, of which a slow one gets fewer */
} effort;

typedef struct {
    const char *name, *skipped;
    bool agreed;
    double target;
    rate rate;
} rival_result;

/* The mean of the ranks, in one step. */
typedef struct {
    double messages, message_bytes, collectives, collective_bytes;
} traffic;

typedef struct {
    const char *skipped; /* why, if the case did not run */
    const char *unit;    /* NULL if the case was checked but not timed */
    bool agreed;         /* in that event */
    rate libskel;
    int rival_count;
    rival_result rivals[MAX_RIVALS];
    double x, step_seconds, ceiling_share;
    double peak_bytes; /* resident, of libskel on all ranks; NaN if the system cannot tell */
    double copy_rate;  /* GB/s of a plain copy, if the case has such a target */
    traffic sent;
} measurement;

/* Collective. A new trial has libskel's containers alone. */
trial new_trial(const bench_case *spec);
void free_trial(trial *t);

/* Collective. A fingerprint of libskel's result. */
uint64_t outcome_of(const trial *t);

/* Collective. The result is the same on every rank. */
measurement measure(const bench_case *spec, effort how);

#endif
