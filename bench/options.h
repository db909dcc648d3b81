/* The command line of the programs that measure. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <skel.h>

typedef struct {
    bool quick, full, list, help;
    int repetitions; /* 0 unless given */
    const char *csv_folder;
    const char *cases, *sweeps; /* patterns, between commas */
} bench_options;

/* Collective. After --help it has printed the `purpose` and the options. */
bench_options parse_options(int argc, char **argv, const char *purpose);

/* Local. */
bool is_chosen(const bench_options *given, const char *name, const char *sweep);

#endif
