/* Moving rows from one split to another. All calls are collective. */
#ifndef SKEL_DIST_MOVE_H
#define SKEL_DIST_MOVE_H

#include "dist/data.h"

/* Every rank r gets the rows wanted[r] of `from`, which it puts `shift` rows further on in `to`. A
   rank that wants none, or only its own, may pass NULL and then gets nothing. */
void skel_data_fetch(skel_data *to, skel_data *from, const skel_range *wanted, int64_t shift);

/* to[i + shift] = from[i], wherever both exist. */
void skel_data_move(skel_data *to, skel_data *from, int64_t shift);

/* Leaves the container in rows. */
void skel_data_resplit(skel_data *data, const skel_split *given);

/* Gives containers with equally many rows the newest of their splits, or one near it that keeps
   all of their rules. They end in rows, unless that split wants blocks and `takes_blocks`. */
void skel_data_align_in(skel_data *const *list, int count, bool takes_blocks);

static inline void skel_data_align(skel_data *const *list, int count) {
    skel_data_align_in(list, count, false);
}

#endif
