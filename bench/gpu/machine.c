/* The GPU benchmark's machine: one rank that drives one GPU. Where the baselines cannot run, as on
   the simulated driver, each case is checked against the CPU back end and nothing is timed. */
#include "bench/machine.h"

#include "job.h"

#include <stdio.h>

static bool has_baselines;
static double bandwidth;

void machine_begin(int *argc, char ***argv) {
    skel_configure("SKEL_BACKEND", "omp");
    skel_configure("SKEL_CPU_SHARE", "0");
    skel_init(argc, argv);
    skel_require(skel_ranks() == 1, "the GPU benchmark runs on one rank");
}

void machine_end(void) { skel_finalize(); }

label machine_name(void) { return (label){"gpu"}; }
const char *machine_backend(void) { return "cuda"; }
void add_sweeps(bool full SKEL_UNUSED) {}
void report_machine(report *r SKEL_UNUSED) {}
double ceiling_for(double bytes SKEL_UNUSED, bool is_fused SKEL_UNUSED) { return bandwidth; }
double sum_over_ranks(double value) { return value; }
void free_slabs(rival_data *data SKEL_UNUSED) {}
void free_gpu_job(trial *t) { free_job(t->on_gpu); }

/* The first of those that SKEL_DEVICES allows. */
static skel_gpu_info open_one_gpu(void) {
    skel_configure("SKEL_BACKEND", "cuda");
    const skel_gpu_info gpu = skel_gpu_describe(0);
    skel_configure("SKEL_DEVICES", say("%d", gpu.index).text);
    return gpu;
}

const char *prepare_machine(bool quick) {
    if (skel_list_gpus(NULL, 0) == 0) return skel_last_error();
    const skel_gpu_info gpu = open_one_gpu();
    skel_printf("gpu        %d: %s, sm_%d, %.0f GiB\n", gpu.index, gpu.name, gpu.architecture,
                (double)gpu.memory_bytes / (1 << 30));
    const char *obstacle = gpu_begin(gpu.index, skel_gpu_stream(0));
    has_baselines = !obstacle;
    if (obstacle) {
        skel_printf("baselines  cannot run: %s\n", obstacle);
        skel_printf("           results are checked against the CPU back end, and not timed\n");
        return NULL;
    }
    skel_printf("baselines  nvcc %s; the fastest of %d variants\n", BENCH_NVCC_FLAGS, GPU_VARIANTS);
    bandwidth = copy_rate(quick ? 1 << 20 : 1 << 28);
    skel_printf("bandwidth  %.0f GB/s reading and writing, in a device-to-device copy\n",
                bandwidth);
    skel_printf("targets    for an H100\n");
    return NULL;
}

static uint64_t outcome_on(const char *backend, const bench_case *spec) {
    skel_configure("SKEL_BACKEND", backend);
    trial t = new_trial(spec);
    t.steps = spec->steps;
    spec->workload->run_libskel(&t);
    const uint64_t result = outcome_of(&t);
    free_trial(&t);
    return result;
}

static measurement check_against_cpu(const bench_case *spec) {
    return (measurement){.agreed = outcome_on("omp", spec) == outcome_on("cuda", spec)};
}

measurement run_case(const bench_case *spec, effort how) {
    if (!has_baselines) return check_against_cpu(spec);
    measurement result = measure(spec, how);
    if (spec->target_share > 0) result.copy_rate = copy_rate(cells_of(spec->shape));
    return result;
}
