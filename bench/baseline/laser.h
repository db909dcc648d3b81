/* The laser automaton by hand, in two ways, with the demo's default parameters. All calls are
   collective. Each way has random numbers of its own, so results agree only statistically. */
#ifndef BENCH_BASELINE_LASER_H
#define BENCH_BASELINE_LASER_H

#include "slab.h"

#include <mpi.h>

enum { TAU_A = 180, TAU_C = 10, MAX_PHOTONS = 10, THRESHOLD = 1, LASER_SEED = 10003 };
#define LASER_LAMBDA 0.0125
#define LASER_NOISE 3.4375e-4

typedef struct {
    int64_t photons, inversion;
} laser_totals;

/* The state is slabs, which start as zeros: those below, and others as the way needs. */
enum { EXCITATION, COUNT, FIRST_OWN_SLAB, LASER_SLABS = FIRST_OWN_SLAB + TAU_C };
_Static_assert((int)LASER_SLABS <= (int)MAX_STATE_SLABS, "a trial holds the state");

/* `share` gives this rank's rows and the columns. */
static inline slab laser_slab(slab_layout share, size_t cell_size, int halo, int number) {
    share.cell_size = cell_size;
    share.halo_rows = share.halo_cols = halo;
    share.page_offset = 320 * number; /* so that the slabs fall on different cache sets */
    return slab_new(share);
}

static inline void laser_wrap_row(uint8_t *row, int64_t cols) {
    row[-1] = row[cols - 1];
    row[cols] = row[0];
}

static inline laser_totals laser_over_ranks(int64_t photons, int64_t inversion) {
    int64_t sums[] = {photons, inversion};
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return (laser_totals){sums[0], sums[1]};
}

/* The model as its authors compute it: a list of lives and a PCG32 stream in each cell. */
void baseline_direct_laser_start(slab state[], slab_layout share, uint8_t tau_c);
laser_totals baseline_direct_laser_step(const slab state[], int64_t rows, int64_t noise_photons);

/* Vector loops over bytes, with a stateless hash and a plane of photons for each step of expiry. */
void baseline_vector_laser_start(slab state[], slab_layout share);
laser_totals baseline_vector_laser_step(const slab state[], int64_t step);

#endif
