/* A baseline's copy of a trial on the GPU. It goes there and back through the host, so that a check
   relies on no kernel but the two that it compares. */
#ifndef BENCH_GPU_JOB_H
#define BENCH_GPU_JOB_H

#include "baseline/baseline.h"
#include "bench/case.h"

/* Sets t->on_gpu to a copy of `x`, with room for the result. */
gpu_job *new_job(trial *t);
void free_job(gpu_job *job);

/* A new copy on the GPU. */
void *upload(skel_data *data);

/* Chooses the fastest variant. The inputs stay as they are. */
void tune(gpu_job *job, gpu_baseline *baseline);

/* Advances the job's `x` by the trial's steps, with `out` as its second buffer. */
void iterate_job(trial *t, gpu_baseline *step);

/* Whether the memory on the GPU begins with the container's bytes. */
bool same_bits(skel_data *data, const void *on_gpu);

/* Each is a workload's `agree`, bit for bit. */
bool same_x_on_gpu(trial *t);
bool same_out_on_gpu(trial *t);

/* GB/s, read and written, of the fastest of a few device-to-device copies of so many floats. */
double copy_rate(double count);

#endif
