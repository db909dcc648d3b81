/* Results that libskel and a baseline may split over the ranks in different ways. */
#ifndef BENCH_SEQUENCE_H
#define BENCH_SEQUENCE_H

#include "data.h"

/* Collective. A blank slab for cells like those of `data`: this rank's, or all of them. */
slab slab_room_for(skel_data *data);
slab slab_room_for_all(skel_data *data);

/* Collective. All the cells of `data`, on every rank. */
slab slab_replica_of(skel_data *data);

/* Collective. Whether the ranks' cells, taken in order, have the same bits. */
bool same_sequence(skel_data *data, const slab *grid);

/* Each is a workload's `agree`. In the second, every rank's baseline has the whole result. */
bool same_out_sequence(trial *t);
bool same_replicated_out(trial *t);

#endif
