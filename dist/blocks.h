/* The block layout: a matrix or cube cut along several axes, with one block for each rank. It
   depends only on the shape and the number of ranks. */
#ifndef SKEL_DIST_BLOCKS_H
#define SKEL_DIST_BLOCKS_H

#include "dist/geometry.h"

typedef struct {
    skel_brick all;
    int64_t cuts[SKEL_BRICK_AXES]; /* into how many each axis is cut */
    int64_t col_granule;           /* columns are cut at multiples of this power of two */
} skel_blocking;

/* The one with the fewest cells at its cuts. */
skel_blocking skel_blocking_for(skel_shape shape, int ranks);
skel_brick skel_block_of(const skel_blocking *blocking, int rank);

/* The cells beside all cuts, on one side of each. */
double skel_cut_cells(const skel_blocking *blocking);

#endif
