#include "options.h"

#include "measure.h"

#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: %s [OPTION]... [CASE[,CASE]...]\n%s\n"
    "A CASE is a name, or a pattern such as 'life*'. Without one, every case runs.\n\n"
    "  --sweeps A,B     only these, such as table (cases that are in no sweep), size or shape\n"
    "  --full           more sizes, more peers and longer timings\n"
    "  --quick          small sizes, one repetition and no targets: only checks the results\n"
    "  --repetitions N  time each side N times, however long that takes\n"
    "  --csv FOLDER     also write a CSV file there\n"
    "  --list           name the cases\n"
    "  --help           show this text\n";

static int parse_repetitions(const char *text) {
    char *end;
    const long count = strtol(text, &end, 10);
    skel_require(!*end && count >= 1 && count <= MAX_REPETITIONS,
                 "--repetitions takes a number from 1 to %d, not '%s'", MAX_REPETITIONS, text);
    return (int)count;
}

bench_options parse_options(int argc, char **argv, const char *purpose) {
    static const struct option known[] = {
        {"sweeps", required_argument, NULL, 's'}, {"full", no_argument, NULL, 'f'},
        {"quick", no_argument, NULL, 'q'},        {"repetitions", required_argument, NULL, 'r'},
        {"csv", required_argument, NULL, 'c'},    {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},         {0}};
    bench_options given = {.cases = "*", .sweeps = "*"};
    opterr = skel_rank() == 0;
    for (int key; (key = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (key) {
        case 's': given.sweeps = optarg; break;
        case 'f': given.full = true; break;
        case 'q': given.quick = true; break;
        case 'r': given.repetitions = parse_repetitions(optarg); break;
        case 'c': given.csv_folder = optarg; break;
        case 'l': given.list = true; break;
        case 'h': given.help = true; break;
        default: skel_require(false, "--help lists the options");
        }
    }
    skel_require(optind + 1 >= argc, "put commas between the cases, and quotes round a pattern");
    if (optind < argc) given.cases = argv[optind];
    if (given.help) skel_printf(usage, program_invocation_short_name, purpose);
    return given;
}

static bool matches_any(const char *patterns, const char *text) {
    char copy[strlen(patterns) + 1], *rest = memcpy(copy, patterns, sizeof copy);
    for (const char *pattern; (pattern = strsep(&rest, ","));)
        if (fnmatch(pattern, text, 0) == 0) return true;
    return false;
}

bool is_chosen(const bench_options *given, const char *name, const char *sweep) {
    return matches_any(given->cases, name) && matches_any(given->sweeps, sweep);
}
