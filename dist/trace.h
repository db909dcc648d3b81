/* The trace: one timeline for all ranks, in the Trace Event format. Each rank keeps its latest
   events in memory, and rank 0 writes them all at the end. */
#ifndef SKEL_DIST_TRACE_H
#define SKEL_DIST_TRACE_H

#include "dist/team.h"

/* Its texts must last until the trace is written. Only a call has `call`, `file` and `line`. */
typedef struct {
    const char *name, *call, *file;
    int line;
    int64_t start, end; /* in nanoseconds */
    int64_t bytes;
} skel_trace_event;

/* Local. The rank that `writes` tries the path of SKEL_TRACE, and fails through skel_refuse. */
bool skel_trace_begin(bool writes);

/* Local. Ignored unless a trace has begun. */
void skel_trace_add(skel_trace_event event);
void skel_trace_clear(void);

/* Collective. The file appears whole or not at all. */
void skel_trace_write(skel_team *team);

#endif
