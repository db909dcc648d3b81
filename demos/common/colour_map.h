/* False-colour pictures of scalar fields. */
#ifndef DEMOS_COLOUR_MAP_H
#define DEMOS_COLOUR_MAP_H

#include <skel.h>

/* Collective. Saves a matrix of float as a PNG, from near black at `low` through violet, red and
   orange to pale yellow at `high`. Lightness rises all the way, so the order survives in grey. */
void colour_map_save(const char *path, skel_data *field, float low, float high);

#endif
