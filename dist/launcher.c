#include "dist/transport.h"
#include <stdlib.h>

int skel_launcher_rank(void) {
    /* Open MPI; anything with PMIx or PMI (MPICH, Intel MPI, Flux); MVAPICH; Cray; Slurm's srun. */
    static const char *const names[] = {
        "OMPI_COMM_WORLD_RANK", "PMIX_RANK",   "PMI_RANK",    "PMI_ID",
        "MV2_COMM_WORLD_RANK",  "PALS_RANKID", "ALPS_APP_PE", "SLURM_PROCID"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        const char *rank = getenv(names[k]);
        if (rank) return (int)strtol(rank, NULL, 10);
    }
    return -1;
}
