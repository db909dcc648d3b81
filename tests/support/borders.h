/* Random border rules, and the serial statement of what lies beyond an edge. */
#ifndef TESTS_BORDERS_H
#define TESTS_BORDERS_H

#include "twin.h"

typedef struct {
    skel_border_rule rule;
    uint32_t value; /* the constant, or the salt of the function */
} side;

typedef struct {
    side top, bottom, left, right; /* the rules in force */
    skel_borders options;          /* one way to ask the library for them */
} edges;

/* What all inputs of a call have in common. Border functions yield uint32_t. */
typedef struct {
    int dims;
    bool wrap_rows, wrap_cols, allow_functions;
} topology;

edges random_edges(topology grid);

/* Cell (i, j) of `cells`, which has the shape of `like`, however far outside that is. */
double cell_or_border(const double *cells, const twin *like, const edges *rules, int64_t i,
                      int64_t j, int64_t step);

#endif
