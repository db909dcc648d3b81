#include "demos/laser/parameters.h"

#include "demos/common/failure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_RUNS = 1000000, MAX_COUNT = 1000000 };

typedef struct {
    laser_axis names;
    double least, most;
    bool is_whole;
} domain;

#define NAMES(option_name, column_name, text)                                                      \
    { .option = option_name, .column = column_name, .label = text }

static const domain DOMAINS[PARAMETERS] = {
    [LAMBDA] = {NAMES("lambda", "lambda", "pumping chance λ"), 0, 1, false},
    [TAU_A] = {NAMES("tau-a", "tau_a", "excitation life τa"), 1, LASER_MAX_TAU_A, true},
    [TAU_C] = {NAMES("tau-c", "tau_c", "photon life τc"), 1, LASER_MAX_TAU_C, true},
    [MAX_PHOTONS] = {NAMES("max-photons", "max_photons", "photon limit M"), 1, MAX_COUNT, true},
    [THRESHOLD] = {NAMES("threshold", "threshold", "threshold δ"), 0, MAX_COUNT, true},
    [NOISE] = {NAMES("noise", "noise", "noise chance"), 0, 1, false}};

/* Returns how many numbers there were between colons, or 0 if any is not allowed. */
static int scan_numbers(const char *text, const domain *allowed, double numbers[3]) {
    for (int k = 0; k < 3; k++) {
        char *rest;
        const double x = numbers[k] = strtod(text, &rest);
        if (rest == text || !(x >= allowed->least && x <= allowed->most)) return 0;
        if (allowed->is_whole && x != floor(x)) return 0;
        if (*rest != ':') return *rest ? 0 : k + 1;
        text = rest + 1;
    }
    return 0;
}

static void add_axis(laser_grid *grid, laser_parameter which, const char *text) {
    const domain *allowed = &DOMAINS[which];
    const char *option = allowed->names.option;
    double numbers[3] = {0, 0, 1};
    const int given = scan_numbers(text, allowed, numbers);
    if (given != 1 && given != 3)
        demo_fail("--%s needs a %snumber from %.0f to %.0f, or FROM:TO:STEP, not '%s'", option,
                  allowed->is_whole ? "whole " : "", allowed->least, allowed->most, text);
    const double span = given == 3 ? numbers[1] - numbers[0] : 0;
    if (span < 0 || numbers[2] == 0)
        demo_fail("--%s needs a range that rises by a step above 0, not '%s'", option, text);

    /* Rounding must not lose the end of 0.1:0.3:0.1. */
    const double count = floor(span / numbers[2] + 1e-9) + 1;
    if (count * (double)grid->runs > MAX_RUNS)
        demo_fail("--%s %s takes the sweep beyond %d runs", option, text, MAX_RUNS);
    laser_axis *axis = &grid->axis[which];
    *axis = allowed->names;
    axis->first = numbers[0];
    axis->increment = numbers[2];
    axis->count = (int64_t)count;
    axis->stride = grid->runs;
    if (axis->count == 1)
        snprintf(axis->values, sizeof axis->values, "%.9g", axis->first);
    else
        snprintf(axis->values, sizeof axis->values, "%.15g:%.15g:%.15g", axis->first,
                 axis->first + axis->increment * (count - 1), axis->increment);
    grid->runs *= axis->count;
    grid->is_sweep |= given == 3;
}

laser_grid grid_parse(const char *const texts[PARAMETERS]) {
    laser_grid grid = {.runs = 1};
    for (laser_parameter k = 0; k < PARAMETERS; k++) add_axis(&grid, k, texts[k]);
    if (laser_capacity(grid_model(&grid, grid.runs - 1)) > LASER_LONG_LIST)
        demo_fail("--max-photons can exceed %d only if --tau-c is at most %d", LASER_LONG_LIST,
                  LASER_LONG_LIST / 2);
    return grid;
}

/* Rounded to the digits that a table shows, so that a run can be repeated from its row. */
double axis_value(const laser_axis *axis, int64_t run) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.9g",
             axis->first + axis->increment * (double)(run / axis->stride % axis->count));
    return strtod(digits, NULL);
}

laser_model grid_model(const laser_grid *grid, int64_t run) {
    const laser_axis *axis = grid->axis;
    return (laser_model){.lambda = axis_value(&axis[LAMBDA], run),
                         .noise = axis_value(&axis[NOISE], run),
                         .tau_a = (uint32_t)axis_value(&axis[TAU_A], run),
                         .tau_c = (uint32_t)axis_value(&axis[TAU_C], run),
                         .max_photons = (uint32_t)axis_value(&axis[MAX_PHOTONS], run),
                         .threshold = (uint32_t)axis_value(&axis[THRESHOLD], run)};
}
