/* The MPI transport, for the few files that handle communicators. */
#ifndef SKEL_DIST_TRANSPORT_MPI_H
#define SKEL_DIST_TRANSPORT_MPI_H

#include "dist/transport.h"
#include <mpi.h>

struct skel_comm {
    int ranks;
    MPI_Comm work;
    MPI_Comm alarm; /* carries nothing until a rank fails, or waits for long in the debug mode */

    /* For the tally: each rank's number on this node, and a list of those that have one. */
    int *on_node, *neighbours, neighbour_count;

    /* For the debug mode. No other communicator of any of its ranks has the same id. */
    int64_t id, comparisons;
    skel_comm *next;
};

enum { SKEL_TAG_FAILURE, SKEL_TAG_PROBE }; /* on `alarm` */

/* Collective. A group with the ranks of `given`, which stays the caller's. */
skel_group skel_group_of(MPI_Comm given);

/* For each new communicator; the second is collective. Either does nothing before its beginning. */
void skel_tally_enrol(skel_comm *comm);
void skel_claims_enrol(skel_comm *comm);
void skel_claims_withdraw(const skel_comm *comm);

void skel_tally_collective(const skel_comm *comm);
void skel_tally_message(const skel_comm *comm, int peer);

#endif
