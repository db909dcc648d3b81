/* A call that is being watched. */
#ifndef SKEL_DIST_CALL_H
#define SKEL_DIST_CALL_H

#include "dist/claim.h"
#include "dist/profile.h"

enum { SKEL_MOST_NOTED = 32 };

typedef struct {
    skel_site site;
    int parts; /* that are open */
    bool has_failed;
    int64_t start[SKEL_METERS], inner[SKEL_METERS]; /* the meters, and the inner calls' share */

    char functions[SKEL_PROFILE_NAME_BYTES];
    struct {
        const skel_data *data; /* only to know it again: a temporary may be gone */
        skel_access access;
    } containers[SKEL_MOST_NOTED];
    int container_count;
    int64_t container_bytes;
    bool counts_own_bytes, has_operator;

    skel_comm *comm; /* set in the debug mode, once the call has proved collective */
    bool has_compared;
    skel_claim claim;
} skel_call;

/* NULL outside any call. */
skel_call *skel_innermost_call(void);

#endif
