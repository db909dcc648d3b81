/* The CPU benchmark's machine: MPI ranks of OpenMP threads. */
#include "machine.h"

#include "ceilings.h"
#include "process.h"

#include <mpi.h>
#include <omp.h>
#include <stdio.h>

void machine_begin(int *argc, char ***argv) {
    int thread_support;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &thread_support);
    skel_configure("SKEL_BACKEND", "omp");
    skel_init(argc, argv);
    omp_set_num_threads(skel_threads());
}

void machine_end(void) {
    skel_finalize();
    MPI_Finalize();
}

double sum_over_ranks(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

void free_gpu_job(trial *t SKEL_UNUSED) {}

void free_slabs(rival_data *data) {
    slab_free(&data->x);
    slab_free(&data->y);
    slab_free(&data->out);
    for (int k = 0; k < MAX_STATE_SLABS; k++) slab_free(&data->state[k]);
}

measurement run_case(const bench_case *spec, effort how) { return measure(spec, how); }

const char *machine_backend(void) { return "omp"; }

label machine_name(void) { return say("%dx%d", skel_ranks(), skel_threads()); }

/* The CPUs that each thread of rank 0 may use, and then the main thread of each other rank. */
static void print_pinning(void) {
    const int ranks = skel_ranks(), threads = skel_threads();
    field of_thread[threads], of_rank[ranks];
#pragma omp parallel for schedule(static, 1)
    for (int t = 0; t < threads; t++)
        of_thread[t] = read_field("/proc/thread-self/status", "Cpus_allowed_list");
    MPI_Allgather(of_thread, sizeof(field), MPI_CHAR, of_rank, sizeof(field), MPI_CHAR,
                  MPI_COMM_WORLD);

    skel_printf("pinning    ranks on CPUs");
    for (int r = 0; r < ranks; r++) skel_printf(" [%s]", of_rank[r].text);
    skel_printf("; threads of rank 0 on");
    for (int t = 0; t < threads; t++) skel_printf(" [%s]", of_thread[t].text);
    skel_printf("\n");
}

const char *prepare_machine(bool quick) {
    skel_printf("cpu        %s\n", read_field("/proc/cpuinfo", "model name").text);
    skel_printf("baselines  the same flags, then %s\n", BENCH_BASELINE_FLAGS);
    skel_printf("layout     %d rank(s) x %d thread(s), back end %s\n", skel_ranks(), skel_threads(),
                skel_backend());
    print_pinning();
    measure_ceilings(quick);
    return NULL;
}
