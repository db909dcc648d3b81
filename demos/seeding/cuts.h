/* The experiment's own cuts, which apply if the parameter `atlas` is 1. These are ATLAS's. Any pure
   functions may replace them: the search assumes nothing about what they return. */
#ifndef SEEDING_CUTS_H
#define SEEDING_CUTS_H

#include "demos/seeding/point.h"

SKEL_CODE(
    /* Added to a triplet's weight. */
    SKEL_INLINE float extra_weight(position bottom, position middle SKEL_UNUSED, position top) {
        const float outer = bottom.r > 150 ? 400.0f : 0.0f;
        return top.r < 150 ? 200 : outer;
    }

    /* Whether a triplet of that final weight may become a seed. */
    SKEL_INLINE bool keeps_triplet(float weight, position bottom, position middle SKEL_UNUSED,
                                   position top SKEL_UNUSED) {
        return !(bottom.r > 150 && weight < 380);
    }

    /* Of a middle's triplets only the best few are looked at. The first stays, and this says which
       of the others do. */
    enum {SHORTLIST = 5};
    SKEL_INLINE bool keeps_runner_up(float weight, position bottom) {
        return weight > 200 || bottom.r > 43;
    })

#endif
