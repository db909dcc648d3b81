/* A struct element with padding, an array member and a nested member. */
#ifndef TESTS_PARTICLE_H
#define TESTS_PARTICLE_H

#include <skel.h>

/* clang-format off */
SKEL_CODE(
    typedef struct {
        uint8_t tag;
        double mass;
        float position[2];
        struct { int16_t x; } spin;
    } particle;
)
/* clang-format on */
SKEL_MEMBERS(particle, tag, mass, position, spin.x)

/* Local. Gives each element values that follow from its index, and `padding` in every gap. */
void fill_particles(skel_data *data, int padding);

/* Local. Expects the values of fill_particles. */
void expect_particles(skel_data *data);

#endif
