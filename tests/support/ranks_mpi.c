/* Agreement over MPI. This is a file of its own because skel_init starts MPI, launcher or not,
   when it is called from a file that includes mpi.h. */
#include "ranks.h"
#include <limits.h>
#include <mpi.h>

void share_first_text(char *text, size_t capacity) {
    int started, rank;
    MPI_Initialized(&started);
    if (!started) return;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int first = text[0] ? rank : INT_MAX;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first != INT_MAX) MPI_Bcast(text, (int)capacity, MPI_CHAR, first, MPI_COMM_WORLD);
}
