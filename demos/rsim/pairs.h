/* What follows from K for a pair of triangles: its form factor, its delay, and whether it is near.
 */
#ifndef RSIM_PAIRS_H
#define RSIM_PAIRS_H

#include "demos/rsim/scene.h"

/* Of all pairs. A near one costs as much in each step as a far one in two whole blocks. */
#define MOST_NEAR_SHARE 0.01

/* clang-format off */
SKEL_CODE(
enum { MAX_BLOCK = 16 };

SKEL_INLINE float form_factor(skel_half k, float weight) {
    return lesser(skel_from_half(k) * weight, 1);
}

/* From a centre to a column, but at most `longest`. */
SKEL_INLINE int32_t delay_to(const float *centre, const facet_strip *s, int k, int32_t longest) {
    const float x = s->centre[0][k] - centre[0], y = s->centre[1][k] - centre[1],
                z = s->centre[2][k] - centre[2];
    const float distance = greater(lesser(sqrtf(x * x + y * y + z * z), (float)longest), 1);
    const int32_t whole_steps = (int32_t)distance;
    return whole_steps + ((float)whole_steps < distance);
}
)
/* clang-format on */

/* The pairs that see each other with a delay of less than a block, as a sparse matrix. */
typedef struct {
    int32_t block;      /* as long as MAX_BLOCK and MOST_NEAR_SHARE allow */
    skel_data *factors; /* F, row after row */
    skel_data *indices; /* of B_j(t - tau) in `recent` */
    skel_data *ends;    /* of the rows */
    skel_plan *plan;    /* for the indices */
} near_pairs;

/* These are collective. `recent` has, for each facet, B of 1 to MAX_BLOCK steps ago. */
near_pairs near_pairs_of(const scene *s, skel_data *kernel, skel_data *recent);
void near_pairs_free(near_pairs *near);

/* Returns an array of float: the sum of each row of F. */
skel_data *form_factor_sums(const scene *s, skel_data *kernel);

#endif
