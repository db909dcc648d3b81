/* Quantiles of large containers, from a sample that is the same on any ranks. All calls are
   collective. */
#ifndef DEMOS_SPLOTCH_SAMPLE_H
#define DEMOS_SPLOTCH_SAMPLE_H

#include <skel.h>

/* A new array with some of the cells, or all if they are few. Containers of one shape give the
   same cells. */
skel_data *sample_of(skel_data *values);

/* Replaces each fraction, from 0 to 1, by that quantile of the finite values above `least`. Returns
   false, and changes nothing, if there are none. */
bool sample_quantiles(skel_data *values, float least, double fractions[], int count);

#endif
