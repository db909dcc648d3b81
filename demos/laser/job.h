/* What the command line asks for, and the two ways to do it. */
#ifndef DEMOS_LASER_JOB_H
#define DEMOS_LASER_JOB_H

#include "demos/common/options.h"
#include "demos/laser/parameters.h"

typedef struct {
    demo_flags flags;
    demo_size size;
    laser_grid grid;
    int64_t steps, transient, bins, frame_every, group_size;
    uint64_t seed;
    const char *output, *plot, *frames;
} laser_job;

static inline double job_cells(const laser_job *job) {
    return (double)job->size.rows * (double)job->size.cols;
}

/* Collective. Each computes, writes the files and prints the report. `series` has room for the
   job's steps. */
void run_once(const laser_job *job, laser_counts series[]);
void run_sweep(const laser_job *job, laser_counts series[]);

#endif
