#include "namesake.h"

/* clang-format off */
SKEL_CODE(
    typedef struct { int8_t factor; float value; } sample;
    static float weigh(sample s) { return s.factor * s.value + 1; }
)
/* clang-format on */

SKEL_FN(float, from_left, (around(float, u, 1)), { return weigh((sample){3, skel_at(u, -1)}); })

skel_fn namesake_stage(void) { return from_left(); }
