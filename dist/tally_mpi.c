/* Noticing at skel_finalize that another rank waits for this one. A rank that is blocked in MPI
   cannot be asked, so each keeps a tally in the node's shared memory: how many messages and
   collective operations it has begun with each other rank there. In a correct program, the two
   tallies of a pair end equal. */
#include "dist/error.h"
#include "dist/transport_mpi.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    _Atomic int64_t has_finished, rank;
    _Atomic int64_t with[]; /* by rank on the node */
} tally;

static MPI_Comm node;
static MPI_Win window;
static tally *mine; /* NULL if there is no shared memory, or no rank to share it with */

void skel_tally_enrol(skel_comm *comm) {
    if (!mine) return;
    MPI_Group team, neighbours;
    MPI_Comm_group(comm->work, &team);
    MPI_Comm_group(node, &neighbours);
    const int ranks = comm->ranks;
    comm->on_node = skel_allocate(2 * (size_t)ranks, sizeof *comm->on_node);
    comm->neighbours = comm->on_node + ranks;
    for (int rank = 0; rank < ranks; rank++) comm->neighbours[rank] = rank;
    MPI_Group_translate_ranks(team, ranks, comm->neighbours, neighbours, comm->on_node);
    for (int rank = 0; rank < ranks; rank++)
        if (comm->on_node[rank] != MPI_UNDEFINED)
            comm->neighbours[comm->neighbour_count++] = comm->on_node[rank];
    MPI_Group_free(&team);
    MPI_Group_free(&neighbours);
}

/* This rank is the only writer, so there is no need for a locked instruction. */
static void count_with(int neighbour) {
    _Atomic int64_t *count = &mine->with[neighbour];
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

void skel_tally_collective(const skel_comm *comm) {
    for (int k = 0; mine && k < comm->neighbour_count; k++) count_with(comm->neighbours[k]);
}

void skel_tally_message(const skel_comm *comm, int peer) {
    if (mine && comm->on_node[peer] != MPI_UNDEFINED) count_with(comm->on_node[peer]);
}

void skel_tally_begin(skel_comm *comm) {
    int rank, ranks;
    MPI_Comm_rank(comm->work, &rank);
    MPI_Comm_split_type(comm->work, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_set_errhandler(node, MPI_ERRORS_RETURN);
    MPI_Comm_size(node, &ranks);
    /* With a gap, so that no two ranks write to one cache line. */
    const size_t bytes = sizeof *mine + (size_t)ranks * sizeof *mine->with + 128;
    int ok = ranks > 1 && MPI_Win_allocate_shared((MPI_Aint)bytes, 1, MPI_INFO_NULL, node, &mine,
                                                  &window) == MPI_SUCCESS;
    if (ok) {
        mine->has_finished = false;
        mine->rank = rank;
        for (int k = 0; k < ranks; k++) mine->with[k] = 0;
    }
    MPI_Allreduce(MPI_IN_PLACE, &ok, 1, MPI_INT, MPI_MIN, node);
    if (!ok) {
        mine = NULL;
        MPI_Comm_free(&node);
    }
    skel_tally_enrol(comm);
}

static bool all_have_finished(void) {
    int me, ranks, unit, found;
    MPI_Comm_rank(node, &me);
    MPI_Comm_size(node, &ranks);
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, node, &found, MPI_STATUS_IGNORE); /* for progress */
    bool all = true;
    for (int k = 0; k < ranks; k++) {
        const tally *theirs;
        MPI_Win_shared_query(window, k, &(MPI_Aint){0}, &unit, &theirs);
        all &= theirs->has_finished != 0;
        if (theirs->with[me] > mine->with[k])
            skel_fail("rank %ld has made a collective call that this rank has not; SKEL_DEBUG=1 "
                      "names it",
                      (int64_t)theirs->rank);
    }
    return all;
}

void skel_tally_end(void) {
    if (mine && skel_launch_is_running()) {
        mine->has_finished = true;
        while (!all_have_finished()) usleep(100);
        MPI_Win_free(&window);
        MPI_Comm_free(&node);
    }
    mine = NULL;
}
