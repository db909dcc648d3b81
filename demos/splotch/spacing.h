/* Sizes and densities for particles that have none, from the distances to their neighbours. */
#ifndef DEMOS_SPLOTCH_SPACING_H
#define DEMOS_SPLOTCH_SPACING_H

#include <skel.h>

/* Collective. A new array with an estimate of the radius that holds 32 neighbours. */
skel_data *spacing_of(skel_data *const position[3]);

/* Collective. A new array of number densities, in units of the least of them. */
skel_data *density_of(skel_data *spacing);

#endif
