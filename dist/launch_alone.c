/* The launch in a build without MPI: every process is on its own. */
#include "dist/claim.h"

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
    skel_exit_failing();
}

bool skel_launch_is_running(void) { return false; }

/* There are no other ranks to disagree with. */
void skel_tally_begin(skel_comm *comm SKEL_UNUSED) {}
void skel_tally_end(void) {}
void skel_claims_begin(skel_comm *comm SKEL_UNUSED) {}
void skel_claims_end(void) {}
void skel_compare_claims(skel_comm *comm SKEL_UNUSED, skel_claim *claim SKEL_UNUSED,
                         const char *step SKEL_UNUSED) {}
