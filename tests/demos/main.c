/* Usage: demo-tests DEMO_FOLDER LAUNCHER. CK_RUN_SUITE picks one suite. */
#include "tests/demos/suites.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_SUITES = 64 };

static Suite *(*makers[MOST_SUITES])(void);
static int suite_count;

void register_suite(Suite *(*make)(void)) {
    if (suite_count == MOST_SUITES) abort();
    makers[suite_count++] = make;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s DEMO_FOLDER LAUNCHER\n", argv[0]);
        return EXIT_FAILURE;
    }
    child_configure(argv[1], argv[2]);
    if (most_ranks() == 1) puts("skipped: the demos on several ranks, as there is no MPI");

    SRunner *runner = srunner_create(NULL);
    for (int k = 0; k < suite_count; k++) srunner_add_suite(runner, makers[k]());
    fflush(stdout); /* or each forked test would print the notes again */
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
