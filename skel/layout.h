/* Choosing blocks for one call on containers that are in rows. */
#ifndef SKEL_SKEL_LAYOUT_H
#define SKEL_SKEL_LAYOUT_H

#include "skel/program.h"

/* Collective. Has the program run in blocks if the halos that this saves over `steps` steps are
   worth the two moves, and returns whether it did so. */
bool skel_borrow_blocks(const skel_program *program, int64_t steps);

/* Collective. After that has returned true. */
void skel_return_to_rows(const skel_program *program);

#endif
