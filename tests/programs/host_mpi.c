/* A program that owns MPI and lends the library a part of its ranks. */
#include <skel_mpi.h>

SKEL_FN(int, rotate, (around(int, u, 1)), { return skel_at(u, 1); })

static void check_team(MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    skel_require(skel_rank() == rank && skel_ranks() == ranks, "the team is not the communicator");

    /* This receive would swallow a halo if the library sent on the program's communicator. */
    int stray = 0, received;
    MPI_Request pending;
    MPI_Irecv(&stray, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &pending);
    skel_data *const ring = skel_array(int, 10);
    skel_set(ring, 0, 1);
    skel_iterate(ring, rotate(), 3, .border = SKEL_WRAP);
    skel_require(skel_argmax(ring) == 7, "the ring did not turn by three");
    MPI_Test(&pending, &received, MPI_STATUS_IGNORE);
    skel_require(!received, "a message of the library reached the program");
    MPI_Cancel(&pending);
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    int provided, rank, ended;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm part; /* in reverse order, and without rank 1, which never calls the library */
    MPI_Comm_split(MPI_COMM_WORLD, rank == 1 ? MPI_UNDEFINED : 0, -rank, &part);
    if (part != MPI_COMM_NULL) {
        skel_init_comm(part);
        check_team(part);
        skel_team_use(skel_team_from_comm(MPI_COMM_SELF));
        check_team(MPI_COMM_SELF);
        skel_finalize();
    }
    MPI_Finalized(&ended);
    if (ended) return 1;
    if (part != MPI_COMM_NULL) MPI_Comm_free(&part);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
