/* The halos of a container in blocks: a frame round each part, with its edges and corners. */
#ifndef SKEL_DIST_FRAME_H
#define SKEL_DIST_FRAME_H

#include "dist/device.h"

typedef struct skel_frame skel_frame;

/* Collective. NULL, which the other functions accept, if all depths are 0. */
skel_frame *skel_frame_new(skel_data *data, const skel_parts *parts,
                           const int64_t depth[SKEL_BRICK_AXES], const bool wraps[SKEL_BRICK_AXES]);
void skel_frame_free(skel_frame *frame);

/* Collective. */
void skel_frame_exchange(skel_frame *frame);

/* Adds the frame of part k to a field that has its own piece. */
void skel_frame_describe(const skel_frame *frame, int k, skel_field *field);

#endif
