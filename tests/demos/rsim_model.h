/* Scenes for the rsim demo, its files, and a serial model that tests every ray against every
   triangle and takes one step at a time. */
#ifndef TESTS_DEMOS_RSIM_MODEL_H
#define TESTS_DEMOS_RSIM_MODEL_H

#include "tests/demos/suites.h"

enum { MOST_TRIANGLES = 1280, MOST_STEPS = 600 };

typedef struct {
    int count;
    double corner[MOST_TRIANGLES][3][3];
} triangle_list;

/* Adds the parallelogram with the edges u and v, which faces along u x v, as cuts x cuts x 2. */
void add_quad(triangle_list *list, const double origin[3], const double u[3], const double v[3],
              int cuts);

/* Adds the floor, the ceiling and the walls, in that order. A negative side makes a solid. */
void add_cube(triangle_list *list, const double origin[3], double side, int cuts);

void write_obj(const char *path, const triangle_list *list, double scale);

/* The two text files. */
typedef struct {
    int count, steps;
    double area[MOST_TRIANGLES], row_sum[MOST_TRIANGLES], first_lit[MOST_TRIANGLES];
    double total[MOST_TRIANGLES], distance[MOST_TRIANGLES], power[MOST_STEPS];
} rsim_tables;

rsim_tables read_tables(const char *prefix);

/* Runs the demo, and reads its files. */
PRINTF_AT(2) rsim_tables run_rsim(int ranks, const char *format, ...);

double sum_of(const double *values, int count);

/* The sum of the differences over the sum of the expected values. */
double relative_error(const double *got, const double *expected, int count);

typedef struct {
    double step_length, reflectivity;
    int steps, source, pulse, rays, seed;
} rsim_settings;

/* For a scene whose longest side is 2. Fills b[triangle * steps + step]. */
rsim_tables model_rsim(const triangle_list *list, rsim_settings s, double *b);

#endif
