/* Runs the cases in one layout of ranks and threads, or on one GPU. */
#include "catalogue.h"
#include "machine.h"
#include "options.h"
#include "results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

static const char purpose[] =
    "Times libskel against hand-written loops and peers. Fails if any result differs from theirs.";

/* The tables hold the targets, and so get more time than a point of a sweep. */
static effort effort_for(const bench_options *given, const bench_case *spec) {
    static const effort quick = {1, 0, INFINITY}, full = {9, 0.04, 3}, of_table = {5, 0.01, 0.3},
                        of_sweep = {5, 0.003, 0.06};
    effort how = given->quick                              ? quick
                 : given->full                             ? full
                 : strcmp(spec->point.sweep, "table") == 0 ? of_table
                                                           : of_sweep;
    if (given->repetitions) how = (effort){given->repetitions, how.least_seconds, INFINITY};
    return how;
}

/* Keeps the remainder by 64, which decides the path that a row takes. */
static int64_t shortened(int64_t length, int64_t limit) {
    return length > limit ? limit + length % 64 : length;
}

static bench_case quick_version(bench_case spec) {
    static const skel_shape limits[] = {ARRAY(1 << 18), MATRIX(512, 1024), CUBE(64, 64, 64)};
    const skel_shape limit = limits[spec.shape.dims - 1];
    spec.shape.rows = shortened(spec.shape.rows, limit.rows);
    spec.shape.cols = shortened(spec.shape.cols, limit.cols);
    spec.shape.layers = shortened(spec.shape.layers, limit.layers);
    spec.steps = spec.baseline_steps = shortened(spec.baseline_steps, 64);
    spec.target = spec.target_grids = spec.target_share = spec.target_rate = 0;
    memset(spec.against, 0, sizeof spec.against);
    return spec;
}

static void configure(const bench_case *spec, bool on) {
    for (int k = 0; k < MAX_SETTINGS && spec->settings[k].name; k++)
        skel_configure(spec->settings[k].name, on ? spec->settings[k].value : NULL);
}

/* Runs on ranks repeat those on threads, and so save time where they can. */
static measurement run_configured(bench_case spec, const bench_options *given) {
    const bool saves_time = skel_ranks() > 1 && !given->full && !given->quick;
    if (saves_time && spec.is_slow) return (measurement){.skipped = "on ranks only with --full"};
    spec.one_rival |= saves_time;
    configure(&spec, true);
    const measurement result = run_case(&spec, effort_for(given, &spec));
    configure(&spec, false);
    return result;
}

static bool is_wanted(const bench_options *given, int k) {
    return is_chosen(given, case_at(k)->name, case_at(k)->point.sweep);
}

/* Returns whether every result was right. */
static bool run_cases(const bench_options *given) {
    skel_printf("compiler   %s\n", COMPILER);
    skel_printf("flags      %s\n", BENCH_PROGRAM_FLAGS);
    const char *const obstacle = prepare_machine(given->quick);
    report results = report_begin(given->csv_folder, machine_name().text);
    report_machine(&results);
    for (int k = 0; k < case_count(); k++) {
        if (!is_wanted(given, k)) continue;
        const bench_case spec = given->quick ? quick_version(*case_at(k)) : *case_at(k);
        const measurement result =
            obstacle ? (measurement){.skipped = obstacle} : run_configured(spec, given);
        report_case(&results, &spec, &result);
    }
    report_end(&results);
    return results.wrong == 0;
}

static bool run_or_list(const bench_options *given) {
    add_sweeps(given->full);
    int count = 0;
    for (int k = 0; k < case_count(); k++) {
        if (!is_wanted(given, k)) continue;
        count++;
        if (given->list) skel_printf("%s\n", case_at(k)->name);
    }
    if (given->list) return true;
    skel_require(count > 0, "no case matches '%s' in the sweeps '%s'; --list names them",
                 given->cases, given->sweeps);
    return run_cases(given);
}

int main(int argc, char **argv) {
    machine_begin(&argc, &argv);
    const bench_options given = parse_options(argc, argv, purpose);
    const bool right = given.help || run_or_list(&given);
    machine_end();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
