/* The last step of a baseline's fold. */
#ifndef BENCH_REDUCE_H
#define BENCH_REDUCE_H

#include "slab.h"

#include <mpi.h>

/* Collective. A single rank makes no MPI call, so that short loops are timed without one. */
static inline float reduce_over_ranks(const slab *grid, float value, MPI_Op op) {
    if (grid->ranks > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_FLOAT, op, MPI_COMM_WORLD);
    return value;
}

#endif
