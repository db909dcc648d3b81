/* A cell as one word, and what can happen to it. From the top, the word holds

     - the life left to the excitation;
     - the number of photons;
     - slots of two bits, which move down one place a step.

   A photon enters the top slot and expires on leaving the bottom one. A slot takes at most two: one
   emitted, and one from the next step's noise. If there is no room for a slot per step of a
   photon's life, photons are taken out before they reach the bottom, and put back when they are
   nearly due (waiting.h). */
#ifndef DEMOS_LASER_CELL_H
#define DEMOS_LASER_CELL_H

#include <skel.h>

/* clang-format off */
SKEL_CODE(
/* The parameters, in the form that the word needs. */
typedef struct {
    /* One draw, below 2^31, decides both noise and pumping. The noise has the lowest values, and
       the pump's overlap them by as much as makes the two independent. */
    uint32_t noise_odds, pump_odds, pump_from;
    uint32_t slot_mask, count_mask, count_shift;
    uint32_t photon;       /* one more in the count and in the top slot */
    uint32_t full;         /* the count at the limit */
    uint32_t tick, pumped; /* an excitation's life of one step, and of tau_a */
    uint32_t threshold;
} laser_rule;

SKEL_INLINE uint32_t laser_photons(uint32_t cell, laser_rule rule) {
    return (cell & rule.count_mask) >> rule.count_shift;
}

SKEL_INLINE bool laser_is_inverted(uint32_t cell, laser_rule rule) { return cell >= 2 * rule.tick; }

SKEL_INLINE bool laser_has_room(uint32_t cell, laser_rule rule) {
    return (cell & rule.count_mask) != rule.full;
}

SKEL_INLINE uint32_t laser_noise(uint32_t cell, uint32_t bits, laser_rule rule) {
    const bool is_hit = bits >> 1 < rule.noise_odds;
    return (is_hit & laser_has_room(cell, rule)) ? cell + rule.photon : cell;
}

SKEL_INLINE uint32_t laser_age(uint32_t cell, laser_rule rule) {
    const uint32_t rest = (cell & ~rule.slot_mask) - ((cell & 3) << rule.count_shift);
    const uint32_t aged = rest | (cell & rule.slot_mask) >> 2;
    return aged >= rule.tick ? aged - rule.tick : aged;
}

SKEL_INLINE uint32_t laser_pump(uint32_t cell, uint32_t bits, laser_rule rule) {
    const bool is_hit = (bits >> 1) - rule.pump_from < rule.pump_odds;
    return (is_hit & (cell < rule.tick)) ? cell + rule.pumped : cell;
}

/* An excitation that has its whole life left was pumped in this step, and cannot emit yet. */
SKEL_INLINE uint32_t laser_emit(uint32_t cell, uint32_t photons_near, laser_rule rule) {
    const bool is_lit = photons_near > rule.threshold;
    const bool is_ready = cell - rule.tick < rule.pumped - rule.tick;
    const bool emits = is_lit & is_ready & laser_has_room(cell, rule);
    return emits ? (cell & (rule.tick - 1)) + rule.photon : cell;
}
)
/* clang-format on */

#endif
