/* Teams on communicators that the program gives. */
#include "dist/transport_mpi.h"
#include "skel/checks.h"
#include "skel/start.h"
#include <skel_mpi.h>

void skel_init_comm_at(const skel_site *site, MPI_Comm comm) {
    skel_enter_stopped(site);
    skel_start(skel_group_of(comm));
}

skel_team *skel_team_from_comm_at(const skel_site *site, MPI_Comm comm) {
    skel_enter(site);
    return skel_team_new(skel_group_of(comm));
}
