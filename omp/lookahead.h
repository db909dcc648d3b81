/* Fetching what a wavefront will read next from memory, a little at a time, while it computes in
   cache. Without this a core either computes or waits for memory, but never does both. */
#ifndef SKEL_OMP_LOOKAHEAD_H
#define SKEL_OMP_LOOKAHEAD_H

#include "dist/device.h"

typedef struct {
    const char *row;
    int64_t rows, lines, pitch; /* rows left, cache lines in each, and bytes between them */
} skel_wanted_rows;

typedef struct {
    int count;
    skel_wanted_rows wanted[SKEL_MAX_FIELDS]; /* the last is fetched first */
    int64_t line;                             /* the next to fetch in its first row */
    int64_t burst_cells;                      /* to compute between two bursts */
    int64_t credit;                           /* cells that no burst has gone with yet */
} skel_lookahead;

/* Aims at `rect` in a plane of the first stage's inputs, as far as the part has it, and spreads
   that over the computing of so many cells. */
void skel_lookahead_aim(skel_lookahead *ahead, const skel_pass *pass, int64_t plane, skel_rect rect,
                        int64_t cells);

/* Fetches the share that goes with so many cells. */
void skel_lookahead_fetch(skel_lookahead *ahead, int64_t cells);

#endif
