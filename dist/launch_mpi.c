/* Starting and ending MPI. */
#include "dist/error.h"
#include "dist/transport_mpi.h"
#include <stdlib.h>
#include <unistd.h>

static bool started_here;

static bool has_ended(void) {
    int ended;
    MPI_Finalized(&ended);
    return ended;
}

bool skel_launch_is_running(void) {
    int started;
    MPI_Initialized(&started);
    return started && !has_ended();
}

/* Without a launcher, starting MPI would take a third of a second and give one rank. */
skel_group skel_join_launch(int *argc, char ***argv, bool wants_mpi) {
    if (has_ended()) skel_fail("MPI has been finalized and cannot start again");
    if (!skel_launch_is_running()) {
        const int launched_as = skel_launcher_rank(); /* MPI may set it anew */
        if (!wants_mpi && launched_as < 0) return skel_lone_rank;
        int provided;
        MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
        started_here = true;
        int ranks;
        MPI_Comm_size(MPI_COMM_WORLD, &ranks);
        if (ranks == 1 && launched_as == 1)
            skel_notice("the launcher is not that of the MPI which libskel was built with, so "
                        "every process runs the whole program");
    }
    return skel_group_of(MPI_COMM_WORLD);
}

void skel_leave_launch(void) {
    if (started_here && skel_launch_is_running()) MPI_Finalize();
    started_here = false;
}

/* An extension of Open MPI, and of MPICH since version 4. */
__attribute__((weak, visibility("default"))) int MPIX_Query_cuda_support(void); /* NOLINT */

bool skel_mpi_reaches_gpus(void) {
    return skel_launch_is_running() && MPIX_Query_cuda_support && MPIX_Query_cuda_support();
}

bool skel_leads_launch(void) { return skel_launcher_rank() <= 0; }

void skel_end_launch(skel_comm *comm, skel_failure failure) {
    int launched = 0, failed = 1;
    const bool running = skel_launch_is_running();
    if (running) MPI_Comm_size(MPI_COMM_WORLD, &launched);
    if (running && comm) failed = comm->ranks;
    if (failure.everyone && failed == launched) {
        MPI_Finalize();
        skel_exit_failing();
    }
    /* The launcher stops all ranks when one ends, so the one with the message goes first. */
    if (!failure.speaks) sleep(3);
    if (running) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    skel_exit_failing();
}
