/* The benchmark's command line. */
#include "machine.h"
#include "report.h"

#include <fnmatch.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

static const char usage[] =
    "Usage: bench [OPTION]... [CASE[,CASE]...]...\n"
    "Times libskel against hand-written loops. Fails if any result differs from theirs.\n"
    "A CASE is a name, or a pattern such as 'life*'. Without one, every case runs.\n\n"
    "  --repetitions N  timed runs of each side (default 5)\n"
    "  --quick          small sizes, one repetition and no targets: only checks the results\n"
    "  --csv FOLDER     also write FOLDER/RANKSxTHREADS.csv, or for a GPU FOLDER/gpu.csv\n"
    "  --list           name the cases\n"
    "  --help           show this text\n";

typedef struct {
    effort effort;
    bool quick, list, help;
    const char *csv_folder;
    char **filters; /* closed by NULL */
} options;

enum { MOST_CASES = 512 };

static bench_case bench_cases[MOST_CASES];
static int bench_case_count;

void register_cases(const bench_case *cases, int count) {
    if (bench_case_count + count > MOST_CASES) abort();
    memcpy(bench_cases + bench_case_count, cases, (size_t)count * sizeof *cases);
    bench_case_count += count;
}

static int parse_repetitions(const char *text) {
    char *end;
    const long count = strtol(text, &end, 10);
    skel_require(!*end && count >= 1 && count <= MAX_REPETITIONS,
                 "--repetitions takes a number from 1 to %d, not '%s'", MAX_REPETITIONS, text);
    return (int)count;
}

static options parse_options(int argc, char **argv) {
    static const struct option known[] = {{"repetitions", required_argument, NULL, 'r'},
                                          {"quick", no_argument, NULL, 'q'},
                                          {"csv", required_argument, NULL, 'c'},
                                          {"list", no_argument, NULL, 'l'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    options chosen = {.effort = {.repetitions = 5, .least_seconds = 0.04}};
    opterr = skel_rank() == 0;
    for (int key; (key = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (key) {
        case 'r': chosen.effort.repetitions = parse_repetitions(optarg); break;
        case 'q': chosen.quick = true; break;
        case 'c': chosen.csv_folder = optarg; break;
        case 'l': chosen.list = true; break;
        case 'h': chosen.help = true; break;
        default: skel_require(false, "--help lists the options");
        }
    }
    if (chosen.quick) chosen.effort = (effort){.repetitions = 1};
    chosen.filters = argv + optind;
    return chosen;
}

/* Sets chosen[k] for each case k that the filters name, which it cuts at their commas. */
static void choose_cases(bool *chosen, char **filters) {
    for (int k = 0; k < bench_case_count; k++) chosen[k] = !*filters;
    for (; *filters; filters++) {
        for (const char *pattern; (pattern = strsep(filters, ","));) {
            bool found = false;
            for (int k = 0; k < bench_case_count; k++)
                if (fnmatch(pattern, bench_cases[k].name, 0) == 0) found = chosen[k] = true;
            skel_require(found, "no case matches '%s'; --list names them", pattern);
        }
    }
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
    memset(spec.against, 0, sizeof spec.against);
    spec.steps = spec.baseline_steps = shortened(spec.baseline_steps, 64);
    spec.target = spec.target_grids = spec.target_share = spec.target_rate = 0;
    return spec;
}

/* Returns whether every result was right. */
static bool run_cases(const options *given) {
    bool chosen[bench_case_count];
    choose_cases(chosen, given->filters);
    skel_printf("compiler   %s\n", COMPILER);
    skel_printf("flags      %s\n", BENCH_PROGRAM_FLAGS);
    if (!prepare_machine(given->quick)) return true;
    skel_printf("rates      median of %d; spread is highest minus lowest\n",
                given->effort.repetitions);
    report results = report_begin(given->csv_folder);
    for (int k = 0; k < bench_case_count; k++) {
        if (!chosen[k]) continue;
        const bench_case spec = given->quick ? quick_version(bench_cases[k]) : bench_cases[k];
        const measurement result = run_case(&spec, given->effort);
        report_case(&results, &spec, &result);
    }
    report_end(&results);
    return results.wrong == 0;
}

int main(int argc, char **argv) {
    machine_begin(&argc, &argv);
    const options given = parse_options(argc, argv);
    bool right = true;
    if (given.help)
        skel_printf("%s", usage);
    else if (given.list)
        for (int k = 0; k < bench_case_count; k++) skel_printf("%s\n", bench_cases[k].name);
    else
        right = run_cases(&given);

    machine_end();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
