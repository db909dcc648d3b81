/* Watching the program's calls, for the profile, the trace and the debug mode. All of it is for the
   calling thread, and does nothing unless one of the three is on; only the meters always run. */
#ifndef SKEL_DIST_WATCH_H
#define SKEL_DIST_WATCH_H

#include "dist/data.h"
#include <skel/border.h>
#include <skel/operator.h>

extern bool skel_is_watching;

/* This rank's running totals. A call is charged with what they grow by while it is the innermost.
 */
enum {
    SKEL_METER_CALLS,
    SKEL_METER_TIME, /* in nanoseconds */
    SKEL_METER_WAIT, /* the part of it that went to communication */
    SKEL_METER_CELL_BYTES,
    SKEL_METER_HALO_BYTES,
    SKEL_METER_MESSAGES,
    SKEL_METER_MESSAGE_BYTES,
    SKEL_METER_COLLECTIVES,
    SKEL_METER_COLLECTIVE_BYTES,
    SKEL_METER_GPU_BYTES, /* between the host and GPUs */
    SKEL_METERS
};

extern int64_t skel_meters[SKEL_METERS];

/* Collective on the default team. Ending fails if a rank is seen to be in another call, and then
   prints the profile and writes the trace. */
void skel_watch_begin(skel_team *team);
void skel_watch_end(skel_team *team);

/* Calls nest, since a task or a batch makes calls of its own. The number that opening gives is for
   closing, and is never 0. A call at the site of the innermost one counts as a part of it. */
int skel_open_call(const skel_site *site);
void skel_close_call(int number);

/* From any thread. An error handler may jump out of the call in progress, which is then over. */
void skel_watch_failure(void);

static inline void skel_leave_call(const int *number) {
    if (*number) skel_close_call(*number);
}

/* The rest of the enclosing block is a call. */
#define SKEL_WATCH_CALL(site)                                                                      \
    __attribute__((cleanup(skel_leave_call), unused)) const int skel_call_number =                 \
        skel_is_watching ? skel_open_call(site) : 0

/* What the innermost call is given, as in SKEL_NOTE(number, "steps", 5). The debug mode compares it
   across ranks. A call is taken to be collective if it communicates, or notes a container with an
   access that is not local. Its last note must be one that it always makes. */
#define SKEL_NOTE(what, ...) (skel_is_watching ? skel_note_##what(__VA_ARGS__) : (void)0)
void skel_note_container(const skel_data *data, skel_access access);
void skel_note_function(const skel_fn *fn);
void skel_note_operator(const skel_op *op);
void skel_note_number(const char *name, int64_t number);
void skel_note_value(const char *name, const skel_type *type, const void *bytes);
void skel_note_layout(skel_shape shape, const skel_type *type);
void skel_note_border(const char *side, const skel_border *border);

/* Adds to the bytes of cells that the call reads and writes on this rank. Without this, they are
   those of the containers that it has noted. */
void skel_note_cell_bytes(int64_t bytes);

/* A stretch of a call that the trace shows. `name` is a literal, or NULL if nothing is watched. */
typedef struct {
    const char *name;
    int64_t start, bytes;
    bool is_communication;
} skel_span;

skel_span skel_open_span(const char *name, int64_t bytes);

/* Of communication. `step` describes a collective operation, and is NULL for messages. In the debug
   mode the ranks first compare their calls, so `comm` is NULL where some may not take part. */
skel_span skel_open_talk(skel_comm *comm, const char *name, int64_t bytes, const char *step);
void skel_close_span(const skel_span *span);

static inline void skel_leave_span(const skel_span *span) {
    if (span->name) skel_close_span(span);
}

/* The rest of the enclosing block is a span, opened by `opening`. */
#define SKEL_WATCH_SPAN(opening)                                                                   \
    __attribute__((cleanup(skel_leave_span), unused)) const skel_span skel_open_one =              \
        skel_is_watching ? opening : (skel_span) {                                                 \
        0                                                                                          \
    }

/* No call may go on comparing on a communicator that has been released. */
void skel_watch_forget(const skel_comm *comm);

#endif
