/* Windows and copies, as the devices get them. Compiled both as host C and as device code. */
#ifndef SKEL_DIST_REARRANGE_JOBS_H
#define SKEL_DIST_REARRANGE_JOBS_H

#include "dist/order.h"

/* The windows along one axis. */
typedef struct {
    int64_t window, stride, count;
} skel_windows;

/* The cells from the start of the first, of which there must be one, to the end of the last. */
SKEL_INLINE int64_t skel_span_of(skel_windows w) { return (w.count - 1) * w.stride + w.window; }

/* A rectangle of `from` and its place in `to`, which do not overlap. Pitches count elements. */
typedef struct {
    char *to;
    const char *from;
    int64_t size, rows, cols, to_pitch, from_pitch;
    int64_t bytes_in_all; /* of the result that this is a piece of; 0 if it is soon read again */

    /* The rest is not for a transposition. */
    const int64_t *sources; /* if set, row i comes from row sources[i] */
    int64_t turn;           /* each row moves this far to the right, and round, */
    const char *turns;      /* or if these are set, by its own amount */
    uint64_t turn_size;
} skel_copy_job;

/* Of a row or column, from 0 up to its length. */
SKEL_INLINE int64_t skel_turn_of(const skel_copy_job *job, int64_t line, int64_t length) {
    int64_t turn = job->turns ? skel_index_at(job->turns, job->turn_size, line) : job->turn;
    if (turn >= length || turn < -length) turn %= length;
    return turn < 0 ? turn + length : turn;
}

SKEL_INLINE const char *skel_source_row(const skel_copy_job *job, int64_t row) {
    return job->from + (job->sources ? job->sources[row] : row) * job->from_pitch * job->size;
}

#endif
