/* The step of laser.h with one cell in an element, for an odd number of columns and for cells that
   need a store. */
#ifndef DEMOS_LASER_SINGLES_H
#define DEMOS_LASER_SINGLES_H

#include "demos/laser/laser.h"
#include "demos/laser/stores.h"

#define LASER_BLOCK(c) (uint16_t)(LASER_COLUMN(c, -1) + LASER_COLUMN(c, 0) + LASER_COLUMN(c, 1))

/* clang-format off */
SKEL_FN(uint32_t, laser_word_alone, (in(uint32_t, cell), index(i), step(t), param(uint64_t, seed),
                                     param(laser_rule, rule), out(uint8_t, photons)), {
    cell = laser_cell_alone(cell, laser_bits(seed, t, i), rule);
    *photons = (uint8_t)laser_photons(cell, rule);
    return cell;
})

SKEL_FN(uint32_t, laser_word_emission,
        (in(uint32_t, cell), around(uint8_t, photons, 1), param(laser_rule, rule)), {
    return laser_emit(cell, LASER_BLOCK(photons), rule);
})

#define LASER_WITH(T)                                                                              \
    SKEL_FN(uint32_t, T##_alone,                                                                   \
            (in(uint32_t, cell), in(T, store), index(i), step(t), param(uint64_t, seed),           \
             param(laser_rule, rule), out(T, aged), out(uint8_t, photons)), {                      \
        const uint32_t bits = laser_bits(seed, t, i);                                              \
        cell = laser_noise(cell, bits, rule);                                                      \
        cell = laser_age(cell, T##_pass(&store, laser_leaving(cell), rule.tau_c), rule);           \
        *aged = store;                                                                             \
        *photons = (uint8_t)laser_photons(cell, rule);                                             \
        return laser_pump(cell, bits, rule);                                                       \
    })                                                                                             \
    SKEL_FN(uint32_t, T##_emission,                                                                \
            (in(uint32_t, cell), in(T, store), around(uint8_t, photons, 1),                        \
             param(laser_rule, rule), out(T, kept)), {                                             \
        *kept = store;                                                                             \
        return laser_emit(cell, LASER_BLOCK(photons), rule);                                       \
    })

LASER_WITH(laser_register)
LASER_WITH(laser_short_list)
LASER_WITH(laser_long_list)
/* clang-format on */

#endif
