/* Seeded random choices. Every rank must draw the same series. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include "harness.h"

#define RANDOM_ITEM(array) ((array)[random_between(0, LENGTH(array) - 1)])

void seed_random(const char *name, int seed, int round);
uint32_t random_bits(void);

/* Both ends are included. */
int random_between(int low, int high);
bool one_in(int n);

/* 1 for an array or 2 for a matrix. */
int random_dims(void);

/* Favours the awkward: empty, one row, one column, fewer rows than ranks, wider than a tile. */
skel_shape random_shape(int dims, int64_t most_cells);

/* An array or a matrix of a size that suits a cheap function. */
skel_shape any_shape(void);

/* Likewise, but shorter, and often of no element, one, or about one for each rank. */
skel_shape any_array(void);
skel_shape array_or_matrix(void);

/* Collective. Half of the time, gives the container an uneven split, often with idle ranks or
   devices. It draws equally many numbers for any count of ranks. Returns the container. */
skel_data *split_somehow(skel_data *data);

#endif
