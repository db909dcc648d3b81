/* The laser demo at 1024 x 1024 against closed forms and against what its authors' program gives.
   The tolerances cover that program's spread between seeds. */
#include "tests/demos/laser_model.h"
#include "tests/demos/suites.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 1000, CELLS = 1024 * 1024, PEAK_REACH = 20 };
static const double NOISE = 3.4375e-4;

static char references[PATH_MAX]; /* empty if there are none */

static series run_regime(const char *regime, const char *options, outcome *result) {
    *result = run_json(1, "laser --output run.csv %s", options);
    const json_value found = member(result, "regime");
    ck_assert_ptr_nonnull(strstr(found.text, regime));
    return read_series("run.csv", STEPS, CELLS);
}

static double late(const double counts[]) {
    double sum = 0;
    for (int t = STEPS / 2; t < STEPS; t++) sum += counts[t];
    return 2 * sum / STEPS / CELLS;
}

static int highest(const double counts[], int first, int end) {
    int best = first;
    for (int t = first; t < end; t++)
        if (counts[t] > counts[best]) best = t;
    return best;
}

static int peak_after(const double counts[], int step) {
    for (int t = step + 1; t + PEAK_REACH < STEPS; t++)
        if (t >= PEAK_REACH && highest(counts, t - PEAK_REACH, t + PEAK_REACH + 1) == t &&
            counts[t] / CELLS > late(counts))
            return t;
    ck_abort_msg("no peak after step %d", step);
}

static double distance(const double a[], const double b[]) {
    double squares = 0;
    for (int t = 0; t < STEPS; t++) squares += pow(a[t] - b[t], 2);
    return sqrt(squares / STEPS) / CELLS;
}

static void expect_near_reference(const series *run, const char *name, double photons,
                                  double inversion) {
    if (!*references) return;
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s.csv", references, name);
    const series reference = read_series(path, STEPS, CELLS);
    ck_assert_double_lt(distance(run->photons, reference.photons), photons);
    ck_assert_double_lt(distance(run->inversion, reference.inversion), inversion);
}

START_TEST(spiking) {
    outcome result;
    const series s = run_regime("spiking", "", &result);
    int peaks[5];
    for (int k = 0; k < 5; k++) peaks[k] = peak_after(s.photons, k ? peaks[k - 1] : 0);
    ck_assert(abs(peaks[0] - 120) <= 3 && abs(peaks[1] - 242) <= 4);
    ck_assert_double_eq_tol(s.photons[peaks[0]] / CELLS, 0.235, 0.015);
    ck_assert_double_eq_tol(s.photons[peaks[1]] / CELLS, 0.195, 0.016);
    ck_assert_double_eq_tol((peaks[4] - peaks[0]) / 4.0, 121, 2.5);
    ck_assert_double_eq_tol(s.inversion[highest(s.inversion, 0, peaks[0])] / CELLS, 0.602, 0.010);
    ck_assert_double_eq_tol(late(s.photons), 0.0777, 0.0010);
    ck_assert_double_eq_tol(late(s.inversion), 0.393, 0.004);
    ck_assert_double_eq_tol(number(&result, "h_photons"), 3.93, 0.06);
    ck_assert_double_eq_tol(number(&result, "h_inversion"), 7.94, 0.12);
    expect_near_reference(&s, "spiking_mean", 0.008, 0.014);
}

START_TEST(constant) {
    outcome result;
    const series s = run_regime("constant", "--lambda 0.192 --tau-a 30", &result);
    int rise = 0;
    while (rise < STEPS && s.photons[rise] / CELLS <= 0.8) rise++;
    ck_assert_int_le(abs(rise - 42), 4);
    ck_assert_double_eq_tol(s.inversion[highest(s.inversion, 0, STEPS)] / CELLS, 0.943, 0.007);
    ck_assert_double_eq_tol(late(s.photons), 10 * 0.192 / 1.192 + 9 * NOISE, 0.0010);
    ck_assert_double_eq_tol(late(s.inversion), 0.192 / 1.192, 0.00010);
    ck_assert_double_lt(number(&result, "h_photons"), 0.1);
    expect_near_reference(&s, "constant_mean", 0.03, 0.01);
}

/* The closed forms leave out the rare emissions, which add under 1 % to the photons. */
START_TEST(dark) {
    outcome result;
    const series s = run_regime("dark", "--lambda 0.002 --tau-a 30 --tau-c 4", &result);
    ck_assert_double_eq_tol(late(s.inversion), 0.002 * 29 / (0.002 * 30 + 1 - 0.002), 0.0002);
    ck_assert_double_eq_tol(late(s.photons), 3 * NOISE, 0.00002);
    expect_near_reference(&s, "dark", 0.0001, 0.0006);
}

SUITE(laser_regimes) {
    Suite *suite = suite_create("laser regimes");
#ifdef TEST_SANITIZED
    puts("skipped: laser at 1024 x 1024, which is too slow with sanitizers");
    return suite;
#endif
    const char *folder = getenv("TEST_LASER_SERIES");
    if (!realpath(folder ? folder : "../shared/data/laser", references)) {
        *references = '\0';
        puts("skipped: laser against its authors' series (TEST_LASER_SERIES names their folder)");
    }
    TCase *tests = add_scratch_case(suite, "laser regimes");
    tcase_add_test(tests, spiking);
    tcase_add_test(tests, constant);
    tcase_add_test(tests, dark);
    return suite;
}
