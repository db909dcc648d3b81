/* Halos: the rows beyond a part's own that a pass reads, fetched from wherever they are. */
#ifndef SKEL_DIST_HALO_H
#define SKEL_DIST_HALO_H

#include "dist/device.h"

typedef struct skel_halo skel_halo;

/* Local. Plans for `depth` rows on both sides of each part, however many parts those span. NULL,
   which the other functions accept, if nothing is needed. */
skel_halo *skel_halo_new(skel_data *data, const skel_parts *parts, int64_t depth, bool wraps);
void skel_halo_free(skel_halo *halo);

/* Collective, in the same order on all ranks. From begin to end the halos may not be read and the
   container may not be written. `begin` starts the copies off the GPUs, so give those their work
   before `send`, which waits for the copies. `advance` keeps the messages moving. */
void skel_halo_begin(skel_halo *halo);
void skel_halo_send(skel_halo *halo);
void skel_halo_advance(skel_halo *halo);
void skel_halo_end(skel_halo *halo);

/* The container and its halos as part k sees them. */
void skel_describe_field(skel_field *field, skel_data *data, const skel_halo *halo,
                         const skel_parts *parts, int k);

#endif
