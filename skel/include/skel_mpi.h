/* For programs that use MPI themselves. The library works on duplicates of the communicators that
   it is given, and makes its MPI calls from the calling thread only. */
#ifndef SKEL_MPI_H
#define SKEL_MPI_H

#include "skel.h"
#include <mpi.h>

/* Collective on `comm`. In place of skel_init, after MPI_Init: the default team is `comm`. */
#define skel_init_comm(comm) skel_init_comm_at(SKEL_SITE("skel_init_comm"), comm)

/* Collective on `comm`. A further team, for skel_team_use. */
#define skel_team_from_comm(comm) skel_team_from_comm_at(SKEL_SITE("skel_team_from_comm"), comm)

SKEL_API void skel_init_comm_at(const skel_site *site, MPI_Comm comm);
SKEL_API skel_team *skel_team_from_comm_at(const skel_site *site, MPI_Comm comm);

#endif
