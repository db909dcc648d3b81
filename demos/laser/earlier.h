/* Checkpoints in their earlier form, which had a cell in each element unless the columns were even
   and the words sufficed. Its words had all of a photon's slots or just one, and beside them was a
   store: a register of 32 slots, or else a list of lives. */
#ifndef DEMOS_LASER_EARLIER_H
#define DEMOS_LASER_EARLIER_H

#include "demos/laser/lattice.h"

/* Collective. Whether the file holds such a state that fits the lattice. */
bool earlier_is_in(const char *path, const laser_lattice *lattice);

/* Collective. Puts that state into a new lattice, whose `steps` have been restored. */
void earlier_restore(const char *path, laser_lattice *lattice);

#endif
