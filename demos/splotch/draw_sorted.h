/* Drawing the particles of all slots together, each in its turn. */
#ifndef DEMOS_SPLOTCH_DRAW_SORTED_H
#define DEMOS_SPLOTCH_DRAW_SORTED_H

#include "demos/splotch/render_project.h"

/* Collective. Particles with equal turns are drawn by slot, and then as they were read. */
void splotch_draw_sorted(skel_data *picture, const splotch_projection slots[], int slot_count,
                         skel_brush brush);

#endif
