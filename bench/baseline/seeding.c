#include "seeding.h"

#include <mpi.h>

void baseline_seeding_start(direct_finder *finder, const seeding_hit *hits, int64_t count) {
    baseline_seeding_free(finder);
    finder->grid = direct_grid_of(&STANDARD_PARAMETERS, hits, count);
    if (!(finder->seeds = calloc((size_t)finder->grid.groups, sizeof *finder->seeds))) abort();
}

void baseline_seeding_free(direct_finder *finder) {
    for (int group = 0; group < finder->grid.groups; group++) free(finder->seeds[group].at);
    free(finder->seeds);
    finder->seeds = NULL;
    direct_grid_free(&finder->grid);
}

void baseline_seeding_run(direct_finder *finder, int stride) {
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const direct_grid *grid = &finder->grid;
#pragma omp parallel for schedule(dynamic)
    for (int group = 0; group < grid->groups; group++) {
        if (group / grid->z_bins % ranks != rank) continue;
        direct_seeds seeds = finder->seeds[group];
        seeds.count = 0;
        direct_seed_group(grid, group, stride, &seeds);
        finder->seeds[group] = seeds;
    }
}
