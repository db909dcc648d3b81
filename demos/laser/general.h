/* The step of laser.h for an odd number of columns, and for cells that hold many photons.

   Cells 2n and 2n + 1 of the whole lattice share two draws. With an odd number of columns, every
   other row begins in the middle of such a pair, and there a right cell's draw is made by the next
   element. So the left cells go first, and the right ones in a stage of their own. A row's last
   element then has no right cell, and that word stays 0. */
#ifndef DEMOS_LASER_GENERAL_H
#define DEMOS_LASER_GENERAL_H

#include "demos/laser/laser.h"

/* clang-format off */
SKEL_CODE(
/* Chooses by the flat index of the first cell in a row. */
SKEL_INLINE uint32_t laser_by_row(int64_t row_start, uint32_t if_even, uint32_t if_odd) {
    return if_even ^ ((if_even ^ if_odd) & -(uint32_t)(row_start & 1));
})

SKEL_FN(uint32_t, laser_left_alone,
        (in(uint32_t, left), in(uint32_t, right), index(i, j), step(t), param(uint64_t, seed),
         param(int64_t, cols), param(laser_rule, rule), out(uint32_t, same_right),
         out(uint32_t, spare_bits), out(uint8_t, left_photons)), {
    const skel_random r = skel_random_for(seed, t, (i * cols >> 1) + j);
    const uint32_t first = skel_random_bits(r, 0), second = skel_random_bits(r, 1);
    left = laser_cell_alone(left, laser_by_row(i * cols, first, second), rule);
    *same_right = right;
    *spare_bits = laser_by_row(i * cols, second, first);
    *left_photons = (uint8_t)laser_photons(left, rule);
    return left;
})

/* Gives the photons of the left cell, of the cell after it, and of the element's last cell. */
SKEL_FN(uint32_t, laser_right_alone,
        (in(uint32_t, left), in(uint32_t, right), around(uint32_t, spare_bits, 0, 1),
         around(uint8_t, photons, 0, 1), index(i, j), param(int64_t, cols), param(laser_rule, rule),
         out(uint32_t, new_right), out(uint8_t, left_photons), out(uint8_t, next_photons),
         out(uint8_t, last_photons)), {
    const uint32_t bits =
        laser_by_row(i * cols, skel_at(spare_bits, 0, 0), skel_at(spare_bits, 0, 1));
    right = laser_cell_alone(right, bits, rule);
    const uint8_t before = skel_at(photons, 0, 0), own = (uint8_t)laser_photons(right, rule),
                  after = skel_at(photons, 0, 1);
    const bool exists = j != cols >> 1;
    *new_right = exists ? right : 0;
    *left_photons = before;
    *next_photons = exists ? own : after;
    *last_photons = exists ? own : before;
    return left;
})

/* The photons of three cells fit in a byte, but those of nine may not. */
SKEL_FN(uint32_t, laser_general_emission,
        (in(uint32_t, left), in(uint32_t, right), around(uint8_t, left_photons, 1),
         around(uint8_t, next_photons, 1, 0), around(uint8_t, last_photons, 1),
         param(laser_rule, rule), out(uint32_t, new_right)), {
    const uint8_t before = (uint8_t)LASER_COLUMN(last_photons, -1),
                  own = (uint8_t)LASER_COLUMN(left_photons, 0),
                  next = (uint8_t)LASER_COLUMN(next_photons, 0),
                  after = (uint8_t)LASER_COLUMN(left_photons, 1);
    *new_right = laser_emit(right, (uint16_t)(own + next + after), rule);
    return laser_emit(left, (uint16_t)(before + own + next), rule);
})
/* clang-format on */

#endif
