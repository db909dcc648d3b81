/* What the command line asks for, and the two ways to do it. */
#ifndef DEMOS_LASER_JOB_H
#define DEMOS_LASER_JOB_H

#include "demos/common/checkpoints.h"
#include "demos/common/options.h"
#include "demos/laser/parameters.h"

typedef struct {
    demo_flags flags;
    demo_size size;
    laser_grid grid;
    int64_t steps, transient, bins, frame_every, group_size;
    uint64_t seed;
    const char *output, *plot, *frames;
    checkpoint_options checkpoint;
} laser_job;

static inline double job_cells(const laser_job *job) {
    return (double)job->size.rows * (double)job->size.cols;
}

/* Local. The settings that a checkpoint of either kind must share with the job. */
#define JOB_SETTINGS(job, kind)                                                                    \
    skel_keep_text_setting("demo", kind), skel_keep_setting("rows", (job)->size.rows),             \
        skel_keep_setting("cols", (job)->size.cols), JOB_AXIS(job, LAMBDA), JOB_AXIS(job, TAU_A),  \
        JOB_AXIS(job, TAU_C), JOB_AXIS(job, MAX_PHOTONS), JOB_AXIS(job, THRESHOLD),                \
        JOB_AXIS(job, NOISE), skel_keep_setting("seed", (job)->seed)
#define JOB_AXIS(job, k)                                                                           \
    skel_keep_text_setting((job)->grid.axis[k].option, (job)->grid.axis[k].values)

/* Collective. Each computes, writes the files and prints the report. `series` has room for the
   job's steps. */
void run_once(const laser_job *job, laser_counts series[]);
void run_sweep(const laser_job *job, laser_counts series[]);

#endif
