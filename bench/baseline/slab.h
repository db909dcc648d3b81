/* One rank's rows of a grid, as a hand-written MPI program keeps them. Ranks are those of
   MPI_COMM_WORLD, in order. An array is a grid of one column, and a cube has a plane in each
   row. */
#ifndef BENCH_SLAB_H
#define BENCH_SLAB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_STATE_SLABS = 12 };

typedef struct {
    int64_t first_row, rows, cols; /* owned by this rank */
    size_t cell_size;
    int halo_rows, halo_cols; /* on each side */
    int page_offset;          /* of the first cell, in bytes; a multiple of 64 */
} slab_layout;

typedef struct {
    slab_layout layout;
    int64_t pitch; /* cells from row to row */
    int rank, ranks;
    void *cells; /* the first owned cell */
    void *mapping;
    size_t mapped_bytes;
} slab;

/* Collective. Zeroed, advised to use huge pages, and first touched by the threads that compute. */
slab slab_new(slab_layout layout);

/* Local. A slab that is all zero bytes is ignored. */
void slab_free(slab *grid);

/* Collective. Fills the halo rows, with their halo columns, from the neighbouring ranks. Each rank
   must own at least `halo_rows` rows. */
void slab_exchange(const slab *grid, bool wrap);

static inline void *slab_row(const slab *grid, int64_t local_row) {
    return (char *)grid->cells + local_row * grid->pitch * (int64_t)grid->layout.cell_size;
}

static inline int64_t slab_cells(const slab *grid) { return grid->layout.rows * grid->layout.cols; }

static inline int64_t slab_first_index(const slab *grid) {
    return grid->layout.first_row * grid->layout.cols;
}

static inline void slab_swap(slab *a, slab *b) {
    const slab kept = *a;
    *a = *b;
    *b = kept;
}

#endif
