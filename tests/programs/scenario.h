/* For programs that run the one scenario which their argument names. */
#ifndef TESTS_PROGRAMS_SCENARIO_H
#define TESTS_PROGRAMS_SCENARIO_H

#include <skel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    void (*run)(void);
} scenario;

#define SCENARIO(name)                                                                             \
    { #name, name }

/* The list is closed by zeros. */
static inline const scenario *choose_scenario(const scenario *list, int argc, char **argv) {
    for (; argc == 2 && list->name; list++)
        if (strcmp(argv[1], list->name) == 0) return list;
    fprintf(stderr, "usage: %s SCENARIO\n", argv[0]);
    exit(EXIT_FAILURE);
}

static inline bool is_last_rank(void) { return skel_rank() == skel_ranks() - 1; }

#endif
