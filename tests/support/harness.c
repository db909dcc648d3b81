/* Runs the registered tests under Check. The environment chooses:

       CK_RUN_SUITE, CK_RUN_CASE   one source file (such as fold), one test
       TEST_SEED                   another series of random cases
       TEST_EFFORT                 the percentage of each property's rounds to run
       TEST_ROUND                  that round alone
       TEST_TRACE                  describe each round as it runs, to place a crash
       TEST_LIST                   print the names of the suites instead */
#include "harness.h"
#include "random.h"
#include "round.h"
#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char suite[32];
    const char *name;
    void (*body)(void);
    int rounds;
} test;

static test tests[512];
static int test_count;

void register_test(const char *file, const char *name, void (*body)(void), int rounds) {
    if (test_count == LENGTH(tests)) abort();
    test *const added = &tests[test_count++];
    *added = (test){.name = name, .body = body, .rounds = rounds};
    const char *const stem = basename(file);
    snprintf(added->suite, sizeof added->suite, "%.*s", (int)strcspn(stem, "."), stem);
}

static int environment_number(const char *name, int otherwise) {
    const char *const text = getenv(name);
    return text && *text ? (int)strtol(text, NULL, 10) : otherwise;
}

/* No result may depend on these. The back end is left to the environment. */
static const struct {
    const char *name, *values[6]; /* NULL stands for the default */
} settings[] = {
    {"SKEL_THREADS", {"1", "2", "2", "3", "4", "7"}},
    {"SKEL_ISA", {"auto", "base", "base", "avx2", "avx512"}},
    {"SKEL_DEPTH", {"1", "2", "3", "7"}},
    {"SKEL_LAYOUT", {"auto", "blocks", "blocks"}},
    {"SKEL_TILE_COLS", {"1", "7", "16", "100"}},
    {"SKEL_TILE_ROWS", {"1", "2", "5", "64"}},
    {"SKEL_GRAIN", {"0", "0", "0", "0", "1000"}},
    {"SKEL_GPU_MEMORY", {"auto", "registers", "registers", "shared", "global"}},
    {"SKEL_GPU_TILE_ROWS", {"3", "16", "50"}},
    {"SKEL_GPU_TILE_COLS", {"32", "45", "200"}},
    {"SKEL_GPU_RESIDENT", {"0", "0.00001"}},
    {"SKEL_BUDGET", {"1", "3000", "100000"}},
};

static void randomise_settings(void) {
    for (int k = 0; k < LENGTH(settings); k++) {
        const char *const value = RANDOM_ITEM(settings[k].values);
        skel_configure(settings[k].name, value);
        if (value) note("%s=%s", settings[k].name, value);
    }
}

static void restore_settings(void) {
    for (int k = 0; k < LENGTH(settings); k++) skel_configure(settings[k].name, NULL);
}

static const char *run_round(const test *current, int round) {
    seed_random(current->name, environment_number("TEST_SEED", 0), round);
    begin_round(current->name, round);
    if (current->rounds) randomise_settings();
    current->body();
    restore_settings();
    return end_round();
}

START_TEST(rounds) {
    const test *const current = &tests[_i];
    const int count = 1 + current->rounds * environment_number("TEST_EFFORT", 100) / 100;
    const int only = environment_number("TEST_ROUND", -1);
    const char *failure = NULL;
    if (only >= 0) failure = run_round(current, only);
    for (int round = 0; only < 0 && round < count && !failure; round++)
        failure = run_round(current, round);
    ck_assert_msg(!failure, "%s", failure);
}
END_TEST

static bool begins_suite(int k) {
    return k == 0 || strcmp(tests[k].suite, tests[k - 1].suite) != 0;
}

static SRunner *collect_suites(void) {
    SRunner *const runner = srunner_create(NULL);
    Suite *suite = NULL;
    for (int k = 0; k < test_count; k++) {
        if (begins_suite(k)) {
            suite = suite_create(tests[k].suite);
            srunner_add_suite(runner, suite);
        }
        TCase *const one = tcase_create(tests[k].name);
        tcase_add_loop_test(one, rounds, k, k + 1);
        suite_add_tcase(suite, one);
    }
    return runner;
}

int main(int argc, char **argv) {
    if (getenv("TEST_LIST")) {
        for (int k = 0; k < test_count; k++)
            if (begins_suite(k)) puts(tests[k].suite);
        return EXIT_SUCCESS;
    }
    skel_configure("SKEL_QUIET", "1");
    skel_init(&argc, &argv);
    report_fatal_errors();
    SRunner *const runner = collect_suites();
    srunner_set_fork_status(runner, CK_NOFORK); /* a forked rank cannot use MPI */
    srunner_run_all(runner, skel_rank() == 0 ? CK_ENV : CK_SILENT);
    const int run = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    fflush(stdout);
    skel_finalize();
    return failed || !run ? EXIT_FAILURE : EXIT_SUCCESS;
}
