/* The debug mode's comparison of collective calls. A claim is what one rank says that it is doing.
 */
#ifndef SKEL_DIST_CLAIM_H
#define SKEL_DIST_CLAIM_H

#include "dist/element.h"
#include "dist/transport.h"

/* Text alone, so that it can be sent. The rank and the place are not compared. */
typedef struct {
    int rank; /* in the default team */
    char place[208], call[48], step[64];
    char arguments[700]; /* each is followed by a comma and a space */
} skel_claim;

#define SKEL_STEP_START "its start"
#define SKEL_STEP_END "its end"

void skel_claim_begin(skel_claim *claim, const skel_site *site);

/* Both add an argument, and ignore a NULL claim. A struct is left out: its padding may differ. */
SKEL_PRINTF(2) void skel_claim_add(skel_claim *claim, const char *format, ...);
void skel_claim_add_value(skel_claim *claim, const char *name, const skel_type *type,
                          const void *bytes);

/* Fails unless they agree. Before its end, a call may have noted only the first of its arguments.
 */
void skel_check_claims(const skel_claim *first, const skel_claim *second);

/* Collective on the default team, whose communicator this is. Ending compares the call in progress.
 */
void skel_claims_begin(skel_comm *comm);
void skel_claims_end(void);

/* Collective. Fails if another rank claims something else, or waits for this one elsewhere. */
void skel_compare_claims(skel_comm *comm, skel_claim *claim, const char *step);

#endif
