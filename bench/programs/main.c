/* Times the demos as whole programs, for what needs more than one process to compare: ranks against
   threads, GPUs against the CPU, and the share of a run that goes to files. */
#include "bench/measure.h"
#include "bench/options.h"
#include "bench/report.h"
#include "child.h"
#include "jobs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char purpose[] = "Times the demos as whole programs. bench/run starts it.";

static bench_options given;
static report results;
static int repetitions, cores;
static label no_gpu; /* why, if there is none */

/* Lists the case or says whether to run it. */
static bool takes(const demo_job *job, const row *line) {
    static const demo_job *prepared;
    if (!is_chosen(&given, line->name, line->sweep)) return false;
    if (given.list) skel_printf("%s\n", line->name);
    if (!given.list && job->make_input && prepared != job) job->make_input(given.quick);
    prepared = job;
    return !given.list;
}

static row row_for(const demo_job *job, const char *name, const char *sweep, placement where) {
    return (row){name,
                 job->name,
                 sweep,
                 .size = given.quick ? "small" : job->size,
                 .backend = where.backend,
                 where.ranks,
                 where.threads};
}

static child_run run_job(const demo_job *job, placement where, const char *outputs) {
    const char *const command =
        given.quick && job->quick_command ? job->quick_command : job->command;
    return run_demo(where, say("%s %s", command, outputs ? outputs : "").text);
}

static void set_own(row *line, double *values) {
    const rate own = summarise(values, repetitions);
    line->libskel = own.median;
    line->spread = own.spread;
    line->runs = own.runs;
}

static void add_checked(row line, bool is_right) {
    if (!is_right) line.verdict = "WRONG";
    if (!is_right) line.note = "a run failed or gave another checksum";
    if (given.quick) line.target = 0;
    report_add(&results, line);
}

/* The two take turns. Round -1 warms up. */
static void compare(const demo_job *job, row line, placement first, placement second) {
    double ours[MAX_REPETITIONS], theirs[MAX_REPETITIONS];
    bool is_right = true;
    for (int k = given.quick ? 0 : -1; k < repetitions; k++) {
        const child_run a = run_job(job, first, job->least_outputs);
        const child_run b = run_job(job, second, job->least_outputs);
        is_right &= a.succeeded && b.succeeded && *a.checksum.text &&
                    strcmp(a.checksum.text, b.checksum.text) == 0;
        if (k < 0) continue;
        ours[k] = 1 / a.computing_seconds;
        theirs[k] = 1 / b.computing_seconds;
        line.peak_bytes = a.peak_bytes;
    }
    const rate rival = summarise(theirs, repetitions);
    set_own(&line, ours);
    line.unit = "run/s";
    line.rival_value = rival.median;
    line.rival_spread = rival.spread;
    line.rival_runs = rival.runs;
    line.ratio = line.libskel / rival.median;
    add_checked(line, is_right);
}

static void compare_ranks(const demo_job *job) {
    const placement ranks = {2, 1, "omp", 0}, threads = {1, 2, "omp", 0};
    const label name = say("%s/ranks", job->name);
    row line = row_for(job, name.text, "ranks", ranks);
    line.rival = "2 threads";
    line.target = 0.9;
    if (takes(job, &line)) compare(job, line, ranks, threads);
}

static void compare_gpu(const demo_job *job, double cpu_share) {
    const placement gpu = {1, cores, "cuda", cpu_share}, cpu = {1, cores, "omp", 0};
    const label name = say("%s/cpu-share=%g", job->name, cpu_share);
    row line = row_for(job, name.text, "cpu-share", gpu);
    line.x = cpu_share;
    line.rival = "cpu alone";
    if (!takes(job, &line)) return;
    if (*no_gpu.text) {
        line.verdict = "skipped";
        line.note = no_gpu.text;
        report_add(&results, line);
    } else {
        compare(job, line, gpu, cpu);
    }
}

/* Counts all but the computation and the start of a process, so set-up too. */
static void time_files(const demo_job *job) {
    const placement where = {1, cores, "omp", 0};
    const label name = say("%s/files", job->name);
    row line = row_for(job, name.text, "files", where);
    if (!takes(job, &line)) return;
    double percentages[MAX_REPETITIONS];
    const child_run plain = run_job(job, where, job->least_outputs);
    bool is_right = plain.succeeded;
    for (int k = 0; k < repetitions; k++) {
        const double start = run_job(job, where, "--help").wall_seconds;
        const child_run run = run_job(job, where, job->outputs);
        is_right &= run.succeeded &&
                    (job->least_outputs || strcmp(run.checksum.text, plain.checksum.text) == 0);
        const double outside = fmax(run.wall_seconds - start - run.computing_seconds, 1e-4);
        percentages[k] = 100 * outside / (outside + run.computing_seconds);
        line.peak_bytes = run.peak_bytes;
    }
    set_own(&line, percentages);
    line.unit = "% of run";
    line.rival = "limit";
    line.rival_value = 50;
    line.ratio = line.rival_value / line.libskel;
    line.target = 1;
    line.note = job->excuse;
    add_checked(line, is_right);
}

static void run_jobs(void) {
    static const double cpu_shares[] = {0.02, 0.05, 0.1, 0.2, 0.4};
    for (const demo_job *job = demo_jobs; job->name; job++) {
        time_files(job);
        if (job->only_files) continue;
        compare_ranks(job);
        compare_gpu(job, 0);
        for (size_t k = 0; job->shares && k < sizeof cpu_shares / sizeof *cpu_shares; k++)
            compare_gpu(job, cpu_shares[k]);
    }
}

int main(int argc, char **argv) {
    skel_configure("SKEL_BACKEND", "omp");
    skel_init(&argc, &argv);
    given = parse_options(argc, argv, purpose);
    repetitions = given.repetitions ? given.repetitions : given.quick ? 1 : given.full ? 9 : 3;
    const char *const stated_cores = getenv("BENCH_CORES");
    cores = stated_cores ? (int)strtol(stated_cores, NULL, 10) : skel_threads();
    if (given.list) run_jobs();
    if (!given.list && !given.help) {
        if (skel_list_gpus(NULL, 0) == 0) no_gpu = say("%s", skel_last_error());
        results = report_begin(given.csv_folder, "demos");
        run_jobs();
        report_end(&results);
    }
    skel_finalize();
    return results.wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
