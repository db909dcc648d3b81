/* The laser automaton, serially and phase by phase, and the series that the demo writes. */
#ifndef TESTS_DEMOS_LASER_MODEL_H
#define TESTS_DEMOS_LASER_MODEL_H

#include <stdint.h>

enum { MAX_STEPS = 4000, MAX_LASER_CELLS = 4096 };

typedef struct {
    int rows, cols, steps;
    double lambda;
    int tau_a, tau_c, max_photons, threshold;
    double noise;
} laser;

/* Counts after each step. */
typedef struct {
    double photons[MAX_STEPS], inversion[MAX_STEPS];
} series;

typedef struct {
    series totals;
    int last_frame[MAX_LASER_CELLS]; /* twice the photons, plus 1 if inverted */
    int most_photons;                /* that any cell held */
} simulation;

simulation simulate(const laser *job, uint64_t seed);

/* Asserts the header and the number of steps. Further columns are ignored. */
series read_series(const char *path, int steps, double cells);

#endif
