/* A synthetic cosmic web in a box of side 100: gas in haloes, in the filaments between them and in
   the voids, and stars in the haloes' cores. */
#ifndef DEMOS_SPLOTCH_WEB_H
#define DEMOS_SPLOTCH_WEB_H

#include "demos/splotch/render.h"

#define WEB_SIDE 100

/* Collective. The arrays are the caller's to free. The gas has smoothing lengths as sizes, its
   internal energy as colour, and its density over that of the voids as intensity. Like a real
   snapshot's, it is in a coarse spatial order. The stars have only their age, as colour. */
splotch_particles web_gas(int64_t count);
splotch_particles web_stars(int64_t count);

#endif
