#include "job.h"

#include "bench/calls.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(size_t bytes) {
    void *memory = calloc(bytes, 1);
    skel_require(memory != NULL, "no memory for a baseline of %zu bytes", bytes);
    assert(memory);
    return memory;
}

/* The baselines use libskel's stream, for which skel_time waits. */
static void copy_and_wait(void *to, const void *from, size_t bytes) {
    gpu_copy(to, from, bytes);
    skel_time();
}

void *upload(skel_data *data) {
    const raw_view ours = view_of(data);
    void *copy = gpu_allocate(ours.bytes);
    copy_and_wait(copy, ours.cells, ours.bytes);
    skel_view_end(data);
    return copy;
}

gpu_job *new_job(trial *t) {
    gpu_job *job = t->on_gpu = allocate(sizeof *job);
    *job = (gpu_job){.x = upload(t->libskel.x),
                     .out = gpu_allocate(view_of(t->libskel.x).bytes),
                     .rows = t->shape.rows,
                     .cols = t->shape.cols,
                     .radius = t->radius};
    skel_view_end(t->libskel.x);
    return job;
}

void free_job(gpu_job *job) {
    if (!job) return;
    gpu_free(job->x);
    gpu_free(job->y);
    gpu_free(job->out);
    for (int k = 0; k < GPU_SPARES; k++) gpu_free(job->spare[k]);
    free(job);
}

/* Of one call, in the best of a few batches. */
static double least_seconds(gpu_job *job, gpu_baseline *baseline) {
    enum { BATCHES = 3, CALLS = 10 };
    double least = INFINITY;
    for (int batch = 0; batch < BATCHES; batch++) {
        const double start = skel_time();
        for (int call = 0; call < CALLS; call++) baseline(job);
        least = fmin(least, skel_time() - start);
    }
    return least / CALLS;
}

void tune(gpu_job *job, gpu_baseline *baseline) {
    double seconds[GPU_VARIANTS];
    int best = 0;
    for (int variant = 0; variant < GPU_VARIANTS; variant++) {
        job->variant = variant;
        seconds[variant] = least_seconds(job, baseline);
        if (seconds[variant] < seconds[best]) best = variant;
    }
    job->variant = best;
}

void iterate_job(trial *t, gpu_baseline *step) {
    gpu_job *job = t->on_gpu;
    for (int64_t done = 0; done < t->steps; done++) {
        step(job);
        void *const next = job->out;
        job->out = job->x;
        job->x = next;
    }
}

bool same_bits(skel_data *data, const void *on_gpu) {
    const raw_view ours = view_of(data);
    void *theirs = allocate(ours.bytes);
    copy_and_wait(theirs, on_gpu, ours.bytes);
    const bool same = memcmp(ours.cells, theirs, ours.bytes) == 0;
    free(theirs);
    skel_view_end(data);
    return same;
}

bool same_x_on_gpu(trial *t) { return same_bits(t->libskel.x, t->on_gpu->x); }
bool same_out_on_gpu(trial *t) { return same_bits(t->libskel.out, t->on_gpu->out); }

static void copy_x(gpu_job *job) { gpu_copy(job->out, job->x, (size_t)job->rows * sizeof(float)); }

double copy_rate(double count) {
    const size_t bytes = (size_t)count * sizeof(float);
    gpu_job job = {.x = gpu_allocate(bytes), .out = gpu_allocate(bytes), .rows = (int64_t)count};
    const double seconds = least_seconds(&job, copy_x);
    gpu_free(job.x);
    gpu_free(job.out);
    return 2e-9 * (double)bytes / seconds;
}
