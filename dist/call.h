/* A call that is being watched. */
#ifndef SKEL_DIST_CALL_H
#define SKEL_DIST_CALL_H

#include "dist/claim.h"
#include "dist/profile.h"

enum { SKEL_MOST_NOTED = 32 };

typedef struct {
    skel_site site;
    int64_t start[SKEL_METERS], inner[SKEL_METERS]; /* the meters, and the inner calls' share */
    skel_comm *comm; /* set in the debug mode, once the call has proved collective */
    int parts;       /* that are open */
    bool has_failed, has_compared, has_operator, counts_own_bytes;

    char functions[SKEL_PROFILE_NAME_BYTES];
    struct {
        const skel_data *data; /* only to know it again: a temporary may be gone */
        skel_access access;
    } containers[SKEL_MOST_NOTED];
    int64_t container_bytes;
    int container_count;
    skel_claim claim;
} skel_call;

static inline bool skel_call_is_at(const skel_call *c, const skel_site *site) {
    return c->site.call == site->call && c->site.line == site->line && c->site.file == site->file;
}

/* NULL outside any call. */
skel_call *skel_innermost_call(void);

#endif
