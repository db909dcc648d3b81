/* Where photons age if they live too long for the slots of a cell's word. For each type T,
   T_pass(&store, arrivals, tau_c) adds up to two photons, ages all, and gives how many expired. */
#ifndef DEMOS_LASER_STORES_H
#define DEMOS_LASER_STORES_H

#include "demos/laser/limits.h"

#include <skel.h>

/* clang-format off */
SKEL_CODE(
/* Slots like those of the word. */
typedef uint64_t laser_register;

SKEL_INLINE uint32_t laser_register_pass(laser_register *slots, uint32_t arrivals, uint32_t tau_c) {
    const uint64_t all = *slots | (uint64_t)arrivals << (2 * tau_c - 2);
    *slots = all >> 2;
    return (uint32_t)all & 3;
}

/* A list has four lives in each word, the youngest first. This marks those that are not over. */
SKEL_INLINE uint64_t laser_living(uint64_t lives) {
    return (lives + 0x7fff7fff7fff7fff) >> 15 & 0x0001000100010001;
}
)

#define LASER_LIST(T, words)                                                                       \
    SKEL_CODE(                                                                                     \
    typedef struct { uint64_t lives[words]; } T;                                                   \
                                                                                                   \
    SKEL_INLINE uint32_t T##_pass(T *list, uint32_t arrivals, uint32_t tau_c) {                    \
        const uint32_t shift = 16 * arrivals;                                                      \
        uint64_t carried = (uint64_t)tau_c * 0x10001 >> (32 - shift), expired = 0;                 \
        SKEL_UNROLL for (int k = 0; k < words; k++) {                                              \
            const uint64_t lives = list->lives[k] << shift | carried;                              \
            carried = list->lives[k] >> 32 >> (32 - shift);                                        \
            list->lives[k] = lives - laser_living(lives);                                          \
            expired += laser_living(lives) - laser_living(list->lives[k]);                         \
        }                                                                                          \
        return (uint32_t)(expired * 0x0001000100010001 >> 48);                                     \
    })

LASER_LIST(laser_short_list, 3)
LASER_LIST(laser_long_list, 16)
/* clang-format on */
SKEL_MEMBERS(laser_short_list, lives)
SKEL_MEMBERS(laser_long_list, lives)

_Static_assert(sizeof(laser_short_list) == 2 * LASER_SHORT_LIST &&
                   sizeof(laser_long_list) == 2 * LASER_LONG_LIST,
               "a list has two bytes for each photon");

#endif
