/* A laser on a torus, in the smallest form that its parameters allow. */
#ifndef DEMOS_LASER_LATTICE_H
#define DEMOS_LASER_LATTICE_H

#include "demos/laser/cell.h"
#include "demos/laser/waiting.h"

typedef struct {
    double lambda, noise; /* chances for a cell in a step */
    uint32_t tau_a, tau_c, max_photons, threshold;
} laser_model;

/* clang-format off */
SKEL_CODE(typedef struct { int64_t photons, inversion; } laser_counts;)
/* clang-format on */
SKEL_MEMBERS(laser_counts, photons, inversion)

typedef struct {
    skel_data *words[2]; /* of the even and the odd columns */
    laser_waiting waiting[2];
    laser_model model;
    int64_t cols;
    laser_rule rule;
    uint64_t seed;
    int64_t steps; /* taken so far */
} laser_lattice;

/* The most photons that a cell can come to hold, which must not exceed LASER_LONG_LIST. */
uint32_t laser_capacity(laser_model model);

/* Collective. A lattice in the ground state, with no photons. */
laser_lattice laser_new(int64_t rows, int64_t cols, laser_model model, uint64_t seed);
void laser_free(laser_lattice *lattice);

/* Local. Lists the containers of the state, the words first, and returns their number. */
enum { LASER_MAX_FIELDS = 2 + 2 * LASER_MAX_REGISTERS };
int laser_fields(const laser_lattice *lattice, skel_data *fields[LASER_MAX_FIELDS]);

/* Collective. Gives every rank the totals after each step. */
void laser_advance(laser_lattice *lattice, int64_t steps, laser_counts series[]);

#endif
