/* The finished picture: its bytes, its colour bars and its files. */
#ifndef DEMOS_SPLOTCH_IMAGE_H
#define DEMOS_SPLOTCH_IMAGE_H

#include "demos/splotch/palette.h"

/* Collective. A new matrix of uint32_t, with red in the lowest byte, then green and blue. Each of
   the `bar_count` palettes that is not empty gets a bar, from the bottom up. */
skel_data *image_develop(skel_data *picture, const splotch_palette bars[], int bar_count);

/* Collective. `pictype` is a value of that key. The sides must be under 65536. */
void image_save(skel_data *image, const char *path, int pictype);

#endif
