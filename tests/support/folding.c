#include "folding.h"
#include "affine.h"
#include <math.h>

static double add_wrapping(double a, double b) { return (int32_t)((int64_t)a + (int64_t)b); }

folding tangling(void) {
    return (folding){"tangle", tangle, SKEL_UINT32, SKEL_UINT32, tangle_serially, 99};
}

folding random_folding(void) {
    static uint32_t no_salt;
    static const uint32_t identity = 98;
    skel_op pointer = skel_pointer_op(uint32_t, tangle_through_pointer, &no_salt, 0);
    pointer.identity = &identity; /* to outlive this block */
    const folding choices[] = {
        tangling(),
        tangling(),
        {"pointer", pointer, SKEL_UINT32, SKEL_UINT32, tangle_serially, identity},
        {"float sum", skel_sum, SKEL_FLOAT, SKEL_FLOAT, add_floats, 0},
        {"float sum in double", skel_sum, SKEL_FLOAT, SKEL_DOUBLE, add_doubles, 0},
        {"wrapping sum", skel_sum, SKEL_INT32, SKEL_INT32, add_wrapping, 0},
        {"widened sum", skel_sum, SKEL_INT32, SKEL_INT64, add_doubles, 0},
        {"maximum", skel_max, SKEL_FLOAT, SKEL_FLOAT, fmax, -INFINITY},
    };
    const folding chosen = RANDOM_ITEM(choices);
    note("%s", chosen.name);
    return chosen;
}
