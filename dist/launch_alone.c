/* The launch in a build without MPI: every process is on its own. */
#include "dist/error.h"
#include "dist/transport.h"
#include <stdlib.h>

skel_group skel_join_launch(int *argc SKEL_UNUSED, char ***argv SKEL_UNUSED,
                            bool wants_mpi SKEL_UNUSED) {
    if (skel_launcher_rank() == 1)
        skel_notice("this libskel was built with MPI=0, so every process runs the whole program");
    return skel_lone_rank;
}

void skel_leave_launch(void) {}

bool skel_mpi_reaches_gpus(void) { return false; }

bool skel_leads_launch(void) { return true; }

void skel_end_launch(skel_comm *comm SKEL_UNUSED, skel_failure failure SKEL_UNUSED) {
    exit(EXIT_FAILURE);
}
