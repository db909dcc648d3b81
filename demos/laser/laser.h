/* The laser automaton of Cagigas-Muñiz et al., Electronics 9(2):189 (2020). A step is a chain of
   two functions: all that a cell does alone, then emission, which looks at the neighbours. */
#ifndef DEMOS_LASER_H
#define DEMOS_LASER_H

#include "demos/laser/cell.h"

#define LASER_COLUMN(c, dj) (skel_at(c, -1, dj) + skel_at(c, 0, dj) + skel_at(c, 1, dj))

/* clang-format off */
SKEL_CODE(
SKEL_INLINE uint32_t laser_cell_alone(uint32_t cell, uint32_t bits, laser_rule rule) {
    cell = laser_noise(cell, bits, rule);
    cell = laser_age(cell, rule);
    return laser_pump(cell, bits, rule);
})

/* An element is two cells side by side, as two draws cost no more than one. */
SKEL_FN(uint32_t, laser_pair_alone,
        (in(uint32_t, left), in(uint32_t, right), random(r), param(laser_rule, rule),
         out(uint32_t, new_right), out(uint8_t, left_photons), out(uint8_t, right_photons)), {
    const uint32_t new_left = laser_cell_alone(left, skel_random_bits(r, 0), rule);
    *new_right = laser_cell_alone(right, skel_random_bits(r, 1), rule);
    *left_photons = (uint8_t)laser_photons(new_left, rule);
    *right_photons = (uint8_t)laser_photons(*new_right, rule);
    return new_left;
})

/* For cells of up to LASER_FEW_PHOTONS. */
SKEL_FN(uint32_t, laser_pair_emission,
        (in(uint32_t, left), in(uint32_t, right), around(uint8_t, left_photons, 1),
         around(uint8_t, right_photons, 1), param(laser_rule, rule), out(uint32_t, new_right)), {
    const uint8_t both = (uint8_t)(LASER_COLUMN(left_photons, 0) + LASER_COLUMN(right_photons, 0));
    *new_right = laser_emit(right, (uint8_t)(both + LASER_COLUMN(left_photons, 1)), rule);
    return laser_emit(left, (uint8_t)(both + LASER_COLUMN(right_photons, -1)), rule);
})
/* clang-format on */

#endif
