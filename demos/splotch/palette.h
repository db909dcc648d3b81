/* Palettes: evenly spaced colours, from a file or built in. */
#ifndef DEMOS_SPLOTCH_PALETTE_H
#define DEMOS_SPLOTCH_PALETTE_H

#include "demos/common/lines.h"
#include "demos/splotch/render.h"

typedef struct {
    splotch_colour *colours; /* to be freed, also after a problem */
    int size;
} splotch_palette;

/* Local. A problem is left in `lines`. */
splotch_palette palette_read(line_reader *lines);

/* Local. `name` is a path, or that of a built-in palette such as @fire. Calls demo_fail. */
splotch_palette palette_load(const char *name);

/* Collective. Gives the other ranks a copy of rank 0's. */
void palette_share(splotch_palette *palette);

/* Local. `place` is from 0 to 1. */
splotch_colour palette_at(splotch_palette palette, double place);

#endif
