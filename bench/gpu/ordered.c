/* Scans, filters and sorts against CUB, which has no variants to tune. */
#include "bench/workloads/ordered_calls.h"
#include "job.h"

static void mirror_x(trial *t) { new_job(t); }

static void mirror_sort(trial *t) {
    gpu_job *job = new_job(t);
    if (t->libskel.y) job->y = upload(t->libskel.y);
    for (int k = 0; k < (t->libskel.y ? GPU_SPARES : 1); k++)
        job->spare[k] = gpu_allocate((size_t)t->shape.rows * sizeof(uint32_t));
}

static bool same_kept(trial *t) {
    return t->on_gpu->kept == skel_rows(t->libskel.out) && same_out_on_gpu(t);
}

static bool same_sorted(trial *t) {
    return same_out_on_gpu(t) && (!t->libskel.z || same_bits(t->libskel.z, t->on_gpu->spare[0]));
}

/* clang-format off */
#define AGAINST_CUB(name, unit, create, mirror, libskel, same)                                     \
    static void name##_baseline(trial *t) { gpu_##name(t->on_gpu); }                               \
    static const workload name = {unit, create, mirror, libskel, name##_baseline, .agree = same};

AGAINST_CUB(scan_floats,   GIGACELLS, create_whole_floats,   mirror_x,    scan_libskel,   same_out_on_gpu)
AGAINST_CUB(scan_integers, GIGACELLS, create_small_integers, mirror_x,    scan_libskel,   same_out_on_gpu)
AGAINST_CUB(filter,        GIGACELLS, create_x_out,          mirror_x,    filter_libskel, same_kept)
AGAINST_CUB(sort_integers, MEGAKEYS,  create_keys,           mirror_sort, sort_libskel,   same_sorted)
AGAINST_CUB(sort_floats,   MEGAKEYS,  create_x_out,          mirror_sort, sort_libskel,   same_sorted)
AGAINST_CUB(sort_pairs,    MEGAKEYS,  create_pairs,          mirror_sort, sort_libskel,   same_sorted)

static const bench_case cases[] = {
    {"scan",        &scan_floats,   .shape = ARRAY(1 << 26)},
    {"scan-int",    &scan_integers, .shape = ARRAY(1 << 26)},
    {"filter",      &filter,        .shape = ARRAY(1 << 26)},
    {"sort",        &sort_integers, .shape = ARRAY(1 << 26)},
    {"sort-float",  &sort_floats,   .shape = ARRAY(1 << 26)},
    {"sort-values", &sort_pairs,    .shape = ARRAY(1 << 26)},
};
/* clang-format on */

REGISTER_CASES(cases, 102)
