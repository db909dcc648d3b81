/* Where photons wait if they live longer than a cell's word has slots.

   The lattice runs in stretches of fewer steps than that. After each, the photons that arrived in
   it leave the word for a ring of registers, which has a slot for each further step of their life,
   and those that expire in the next stretch enter the word's bottom slots. So a step costs the same
   for any length of life. Where the ring would take too much memory, it has just two registers, and
   each of its turns ends with an exchange with a list of lives. */
#ifndef DEMOS_LASER_WAITING_H
#define DEMOS_LASER_WAITING_H

#include "demos/laser/limits.h"

#include <skel.h>

/* clang-format off */
SKEL_CODE(
/* Four lives in each word, the youngest first. */
typedef struct { uint64_t lives[3]; } laser_short_list;
typedef struct { uint64_t lives[16]; } laser_long_list;
)
/* clang-format on */
SKEL_MEMBERS(laser_short_list, lives)
SKEL_MEMBERS(laser_long_list, lives)

_Static_assert(sizeof(laser_short_list) == 2 * LASER_SHORT_LIST &&
                   sizeof(laser_long_list) == 2 * LASER_LONG_LIST,
               "a list has two bytes for each photon");

/* Containers that are not needed are NULL. */
typedef struct {
    skel_data *registers[LASER_MAX_REGISTERS], *lists;
    uint32_t word_slots, ring_slots, stretch, tau_c, capacity;
} laser_waiting;

/* Collective. For cells with `word_slots` slots and at most `capacity` photons. */
laser_waiting waiting_new(skel_data *words, uint32_t word_slots, uint32_t tau_c, uint32_t capacity);

/* Local. How many steps may be taken, beginning with `step`, before an exchange is due. */
int64_t waiting_leeway(const laser_waiting *waiting, int64_t step);

/* Collective. The exchange that is due before `step`. */
void waiting_exchange(const laser_waiting *waiting, skel_data *words, int64_t step);

#endif
