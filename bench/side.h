/* The timing of one side of a trial: libskel, the baseline or a peer. All calls are collective, and
   every rank gets rank 0's times, so that all decide alike. */
#ifndef BENCH_SIDE_H
#define BENCH_SIDE_H

#include "measure.h"

typedef struct {
    void (*run)(trial *);
    rival_data data;
    int64_t steps, calls; /* in a timed run; runs in a repetition */
    double first_seconds; /* of the first run, if it had those steps */
    int planned, done;    /* repetitions */
    double steps_per_second[MAX_REPETITIONS];
    skel_communication sent; /* by the library, in the latest repetition */
} side;

side new_side(void (*run)(trial *), int64_t steps);

/* The run whose result is checked. It leaves the side's data in the trial. */
void run_first(side *s, trial *t, int64_t steps);

/* Chooses the number of repetitions, and of runs in each. */
void warm_up(side *s, trial *t, effort how);

/* Times a repetition, unless all are done. */
void take_turn(side *s, trial *t);

rate rate_of(side *s, double work_per_step);

#endif
