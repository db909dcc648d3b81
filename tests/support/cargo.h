/* Like a twin, for skeletons that only move elements: random bytes, in elements of many sizes. */
#ifndef TESTS_CARGO_H
#define TESTS_CARGO_H

#include "twin.h"

typedef struct {
    skel_data *data;
    skel_type type;
    int64_t count;
    char *bytes; /* of all elements, on every rank */
} cargo;

/* Collective. Both last until the round ends, and are split somehow. The second has the element
   type of `model`. */
cargo *random_cargo(skel_shape shape);
cargo *cargo_like(const cargo *model, skel_shape shape);

/* Local. From now on expects `to` to hold what `from` has at each of the `count` places. */
void pick_cargo(cargo *to, const cargo *from, const int64_t *places, int64_t count);

/* Local. Expects the number of elements, and this rank's bytes. */
#define expect_cargo(load) expect_cargo_at(HERE, #load, load)
void expect_cargo_at(const skel_site *site, const char *what, const cargo *load);

/* The containers of seven loads as the arguments of a call. Absent ones are NULL. */
#define CARGO_DATA(loads)                                                                          \
    data_of(loads[0]), data_of(loads[1]), data_of(loads[2]), data_of(loads[3]), data_of(loads[4]), \
        data_of(loads[5]), data_of(loads[6])
static inline skel_data *data_of(const cargo *load) { return load ? load->data : NULL; }

#endif
