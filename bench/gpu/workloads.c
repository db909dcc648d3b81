/* Pairs each of libskel's calls with a CUDA baseline. */
#include "workloads.h"

#include "bench/calls.h"
#include "demos/jacobi/jacobi.h"
#include "job.h"

#include <math.h>

/* Defines NAME_mirror and NAME_baseline. `prepare` makes the job, and `run` runs the kernel. */
#define BASELINE(name, kernel, prepare, run)                                                       \
    static void name##_mirror(trial *t) { tune(prepare(t), kernel); }                              \
    static void name##_baseline(trial *t) { run(t, kernel); }

static void run_once(trial *t, gpu_baseline *kernel) {
    kernel(t->on_gpu);
    t->baseline.number = t->on_gpu->result;
}

static gpu_job *new_job_with_y(trial *t) {
    gpu_job *job = new_job(t);
    job->y = upload(t->libskel.y);
    return job;
}

static gpu_job *new_plate_job(trial *t) {
    gpu_job *job = new_job(t);
    job->border = JACOBI_HOT;
    job->bottom = JACOBI_COLD;
    return job;
}

static gpu_job *new_blur_job(trial *t) {
    gpu_job *job = new_job(t);
    skel_require(t->radius <= GPU_LARGEST_RADIUS, "the baseline has no radius %d", t->radius);
    skel_gather(t->libskel.y, &job->weights[0]);
    if (t->libskel.z) skel_gather(t->libskel.z, &job->weights[2 * t->radius + 1]);
    return job;
}

BASELINE(map, gpu_map, new_job, run_once)
BASELINE(zip, gpu_zip, new_job_with_y, run_once)
BASELINE(sum, gpu_sum, new_job, run_once)
BASELINE(max, gpu_max, new_job, run_once)
BASELINE(dot, gpu_dot, new_job_with_y, run_once)
BASELINE(sweep, gpu_jacobi, new_job, run_once)
BASELINE(jacobi, gpu_jacobi, new_plate_job, iterate_job)
BASELINE(bytes, gpu_life_bytes, new_job, iterate_job)
BASELINE(words, gpu_life_packed, new_job, iterate_job)
BASELINE(separable, gpu_blur_separable, new_blur_job, run_once)
BASELINE(direct, gpu_blur_direct, new_blur_job, run_once)

/* The demo's taps, whose radius is known only at run time, cannot be kept in registers. These give
   the same bits and can. */
/* clang-format off */
SKEL_CODE(
typedef struct {
    float at[25];
} square_weights;
)

#define FIXED_BLUR(name, radius)                                                                   \
    SKEL_FN(float, name, (around(float, u, radius), param(square_weights, w)), {                   \
        float sum = 0.0f;                                                                          \
        SKEL_UNROLL for (int i = -radius; i <= radius; i++)                                        \
            SKEL_UNROLL for (int j = -radius; j <= radius; j++)                                    \
                sum = fmaf(w.at[(i + radius) * (2 * radius + 1) + j + radius], skel_at(u, i, j), sum); \
        return sum;                                                                                \
    })
FIXED_BLUR(blur_3x3, 1)
FIXED_BLUR(blur_5x5, 2)
/* clang-format on */

static square_weights fixed_weights;

static void create_fixed(trial *t) {
    skel_require(t->radius == 1 || t->radius == 2, "no blur has radius %d compiled in", t->radius);
    create_direct(t);
    skel_gather(t->libskel.y, &fixed_weights.at[0]);
}

static void fixed_libskel(trial *t) {
    skel_stencil(t->libskel.out, t->radius == 1 ? blur_3x3(fixed_weights) : blur_5x5(fixed_weights),
                 t->libskel.x, .border = SKEL_CLAMP);
}

/* clang-format off */
#define BOTH(name) name##_mirror, name##_libskel, name##_baseline
const workload
    gpu_map_workload         = {GIGABYTES(8),  create_x_out,     BOTH(map),       .agree = same_out_on_gpu},
    gpu_zip_workload         = {GIGABYTES(12), create_x_y_out,   BOTH(zip),       .agree = same_out_on_gpu},
    gpu_sum_workload         = {GIGABYTES(4),  create_x,         BOTH(sum),       .agree = close_sum},
    gpu_max_workload         = {GIGABYTES(4),  create_x,         BOTH(max),       .agree = same_number},
    gpu_dot_workload         = {GIGABYTES(8),  create_x_y,       BOTH(dot),       .agree = close_sum},
    gpu_sweep_workload       = {GIGACELLS,     create_x_out,     BOTH(sweep),     .agree = same_out_on_gpu},
    gpu_jacobi_workload      = {GIGACELLS,     create_x,         BOTH(jacobi),    .agree = same_x_on_gpu},
    gpu_life_bytes_workload  = {GIGACELLS,     create_bytes,     BOTH(bytes),     .agree = same_x_on_gpu},
    gpu_life_packed_workload = {GIGACELLS,     create_words,     BOTH(words),     .agree = same_x_on_gpu},
    gpu_blur_workload        = {GIGACELLS,     create_separable, BOTH(separable), .agree = same_out_on_gpu},
    gpu_blur_direct_workload = {GIGACELLS,     create_direct,    BOTH(direct),    .agree = same_out_on_gpu},
    gpu_blur_fixed_workload  = {GIGACELLS,     create_fixed,     direct_mirror, fixed_libskel, direct_baseline,
                                .agree = same_out_on_gpu};
/* clang-format on */
