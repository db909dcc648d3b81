/* The MPI transport, for the few files that handle communicators. */
#ifndef SKEL_DIST_TRANSPORT_MPI_H
#define SKEL_DIST_TRANSPORT_MPI_H

#include "dist/transport.h"
#include <mpi.h>

struct skel_comm {
    MPI_Comm work;
    MPI_Comm alarm; /* carries nothing until a rank fails */
};

/* Collective. A group with the ranks of `given`, which stays the caller's. */
skel_group skel_group_of(MPI_Comm given);

bool skel_mpi_is_running(void);

#endif
