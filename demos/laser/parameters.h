/* The model's parameters as the command line gives them: each a number or a range. */
#ifndef DEMOS_LASER_PARAMETERS_H
#define DEMOS_LASER_PARAMETERS_H

#include "demos/laser/lattice.h"

typedef enum { LAMBDA, TAU_A, TAU_C, MAX_PHOTONS, THRESHOLD, NOISE, PARAMETERS } laser_parameter;

typedef struct {
    const char *option, *column, *label; /* its names on the command line, in tables and in plots */
    double first, increment;
    int64_t count;
    int64_t stride;  /* runs from one value to the next */
    char values[80]; /* as a number or a range, spelled in one way */
} laser_axis;

/* A run for each combination of values. The first parameter changes fastest. */
typedef struct {
    laser_axis axis[PARAMETERS];
    int64_t runs;
    bool is_sweep; /* some parameter was given as a range, if only of one value */
} laser_grid;

/* Collective. Refuses a bad text by the name of its option. */
laser_grid grid_parse(const char *const texts[PARAMETERS]);

/* An axis's value in a run. */
double axis_value(const laser_axis *axis, int64_t run);

laser_model grid_model(const laser_grid *grid, int64_t run);

#endif
