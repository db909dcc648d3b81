/* Where a container's rows are cut between ranks and between devices. */
#ifndef SKEL_DIST_SPLIT_H
#define SKEL_DIST_SPLIT_H

#include "dist/geometry.h"
#include "dist/team.h"

typedef struct {
    int64_t *bounds; /* rank r has the rows from bounds[r] up to bounds[r + 1] */
    int64_t granule; /* a rank's rows are cut among its devices at multiples of this */
    int64_t unit;    /* every cut must be at a multiple of this */
    int64_t age;     /* higher if made later; splits of one team, length and age are equal */

    /* In blocks, the bounds say where the rows will return to. */
    bool wants_blocks, is_in_blocks;
} skel_split;

/* All of these are for skel_split_free, and all ranks must make them in the same order. */
skel_split skel_even_split(const skel_team *team, skel_shape shape);
skel_split skel_split_copy(const skel_team *team, const skel_split *split);

/* The newest split: at `bounds`, each moved to the nearest multiple of `unit`. */
skel_split skel_split_at(skel_team *team, int dims, const int64_t *bounds, int64_t unit);

/* Collective. Of an array of which this rank has `count` elements. */
skel_split skel_split_by_shares(skel_team *team, int64_t count);

void skel_split_free(skel_split *split);

static inline skel_range skel_split_rows(const skel_split *split, int rank) {
    return (skel_range){split->bounds[rank], split->bounds[rank + 1]};
}

/* The least common multiple, or a number above any container's rows. */
int64_t skel_common_unit(int64_t a, int64_t b);

#endif
