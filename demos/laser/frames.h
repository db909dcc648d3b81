/* Pictures of the lattice, numbered from 0 in a folder. */
#ifndef DEMOS_LASER_FRAMES_H
#define DEMOS_LASER_FRAMES_H

#include "demos/laser/lattice.h"

/* Collective. A pixel's index in the palette is twice its photons, plus 1 if it is inverted. */
void frames_save(const char *folder, int64_t number, const laser_lattice *lattice);

#endif
