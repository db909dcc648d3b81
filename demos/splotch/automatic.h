/* Chooses settings from the particles. What the user has given stays. Both calls are collective,
   and the store must have turned to the snapshot. */
#ifndef DEMOS_SPLOTCH_AUTOMATIC_H
#define DEMOS_SPLOTCH_AUTOMATIC_H

#include "demos/splotch/store.h"

/* A camera that has nearly all particles of the largest slot in view. */
void automatic_camera(splotch_settings *settings, block_store *store);

/* That, and the slots with their blocks, ranges, palettes and brightness. */
void automatic_picture(splotch_settings *settings, block_store *store);

#endif
