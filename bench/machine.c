#include "machine.h"

#include "baseline/baseline.h"

#include <math.h>
#include <mpi.h>
#include <skel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

typedef struct {
    char text[256];
} field;

/* The value on the first line of the form `name: value`; "unknown" if there is none. */
static field read_field(const char *path, const char *name) {
    field value = {"unknown"};
    FILE *file = fopen(path, "r");
    if (!file) return value;
    char line[sizeof value.text];
    while (fgets(line, sizeof line, file))
        if (strncmp(line, name, strlen(name)) == 0 &&
            sscanf(line + strlen(name), " : %255[^\n]", value.text) == 1)
            break;
    fclose(file);
    return value;
}

double peak_memory(void) {
    const double kilobytes = strtod(read_field("/proc/self/status", "VmHWM").text, NULL);
    return kilobytes > 0 ? 1024 * kilobytes : NAN;
}

double restart_peak_memory(void) {
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (!file) return NAN;
    fputs("5", file); /* the request to reset VmHWM */
    return fclose(file) == 0 ? peak_memory() : NAN;
}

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

/* The best of a few passes, counting the bytes that the program reads and writes. */
static void print_bandwidth(int64_t floats) {
    const slab_layout layout = {
        .rows = floats / skel_ranks(), .cols = 1, .cell_size = sizeof(float)};
    slab from = slab_new(layout), to = slab_new(layout);
    double read_seconds = INFINITY, copy_seconds = INFINITY;
    for (int pass = 0; pass < 5; pass++) {
        const double start = skel_time();
        baseline_map(&to, &from);
        const double copied = skel_time();
        baseline_sum(&from);
        read_seconds = fmin(read_seconds, skel_time() - copied);
        copy_seconds = fmin(copy_seconds, copied - start);
    }
    const double gigabytes = 1e-9 * (double)floats * sizeof(float);
    skel_printf("bandwidth  %.1f GB/s reading, %.1f GB/s reading and writing\n",
                gigabytes / read_seconds, 2 * gigabytes / copy_seconds);
    slab_free(&from);
    slab_free(&to);
}

void print_machine(int64_t bandwidth_floats) {
    skel_printf("cpu        %s\n", read_field("/proc/cpuinfo", "model name").text);
    skel_printf("compiler   %s\n", COMPILER);
    skel_printf("flags      %s\n", BENCH_PROGRAM_FLAGS);
    skel_printf("baselines  the same, then %s\n", BENCH_BASELINE_FLAGS);
    skel_printf("layout     %d rank(s) x %d thread(s), back end %s\n", skel_ranks(), skel_threads(),
                skel_backend());
    print_pinning();
    print_bandwidth(bandwidth_floats);
}
