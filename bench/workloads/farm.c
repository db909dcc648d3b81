/* The Farm on short tasks of unequal length, against dealing them out in turn. */
#include "data.h"

#include <mpi.h>
#include <string.h>

/* Takes up to about 10 microseconds. */
static void walk(int64_t task, void *result, void *context SKEL_UNUSED) {
    uint64_t state = (uint64_t)task + 1;
    for (int64_t k = task * 7919 % 8192; k >= 0; k--)
        state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9u;
    *(uint64_t *)result = state;
}

/* Here `y` is libskel's buffer. */
static void mirror(trial *t) {
    const slab_layout results = {.rows = t->shape.rows, .cols = 1, .cell_size = sizeof(uint64_t)};
    t->baseline.y = slab_new(results);
    t->baseline.out = slab_new(results);
}

static size_t result_bytes(const trial *t) { return (size_t)t->shape.rows * sizeof(uint64_t); }

static void run_libskel(trial *t) {
    skel_farm((uint64_t *)t->baseline.y.cells, t->shape.rows, walk, .context = NULL);
}

static void run_baseline(trial *t) {
    uint64_t *const results = memset(t->baseline.out.cells, 0, result_bytes(t));
    for (int64_t task = t->baseline.out.rank; task < t->shape.rows; task += t->baseline.out.ranks)
        walk(task, &results[task], NULL);
    MPI_Allreduce(MPI_IN_PLACE, results, (int)t->shape.rows, MPI_UINT64_T, MPI_BOR, MPI_COMM_WORLD);
}

static bool agree(trial *t) {
    return memcmp(t->baseline.y.cells, t->baseline.out.cells, result_bytes(t)) == 0;
}

static const workload farm = {
    {"ktask/s", .per_cell = 1e-3}, create_x, mirror, run_libskel, run_baseline, .agree = agree};

static const bench_case cases[] = {{"farm", &farm, ARRAY(2048), LEVEL}};
REGISTER_CASES(cases, 106)
