#include "slab.h"

#include <assert.h>
#include <mpi.h>
#include <skel.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CACHE_LINE = 64,
    PAGE = 4096,
    HUGE_PAGE = 2 << 20,
    LONG_ROW = 1024 /* bytes; padding a shorter row costs more traffic than alignment saves */
};

static size_t round_up(size_t value, size_t unit) { return (value + unit - 1) / unit * unit; }

static size_t pitch_bytes(slab_layout layout) {
    const size_t bytes = (size_t)(layout.cols + 2 * layout.halo_cols) * layout.cell_size;
    return layout.halo_cols == 0 || bytes < LONG_ROW ? bytes : round_up(bytes, CACHE_LINE);
}

static void touch(char *cells, size_t bytes) {
#pragma omp parallel for
    for (size_t at = 0; at < bytes; at += PAGE) cells[at] = 0;
}

slab slab_new(slab_layout layout) {
    const size_t row_bytes = pitch_bytes(layout), owned_bytes = (size_t)layout.rows * row_bytes;
    const size_t halo_bytes =
        (size_t)layout.halo_rows * row_bytes + (size_t)layout.halo_cols * layout.cell_size;
    const size_t lead = round_up(halo_bytes, PAGE) + (size_t)layout.page_offset;
    const size_t used_bytes = lead + owned_bytes + halo_bytes;

    slab grid = {.layout = layout, .pitch = (int64_t)(row_bytes / layout.cell_size)};
    MPI_Comm_rank(MPI_COMM_WORLD, &grid.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &grid.ranks);
    grid.mapped_bytes = round_up(used_bytes, HUGE_PAGE) + HUGE_PAGE;
    grid.mapping =
        mmap(NULL, grid.mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    skel_require(grid.mapping != MAP_FAILED, "no memory for a baseline of %zu bytes", used_bytes);
    assert(grid.mapping != MAP_FAILED);
    madvise(grid.mapping, grid.mapped_bytes, MADV_HUGEPAGE);
    grid.cells = (char *)grid.mapping + -(uintptr_t)grid.mapping % HUGE_PAGE + lead;
    touch(grid.cells, owned_bytes);
    return grid;
}

void slab_free(slab *grid) {
    if (grid->mapping) munmap(grid->mapping, grid->mapped_bytes);
    *grid = (slab){0};
}

static void *row_with_halo(const slab *grid, int64_t local_row) {
    return (char *)slab_row(grid, local_row) -
           (size_t)grid->layout.halo_cols * grid->layout.cell_size;
}

static int neighbour(const slab *grid, int direction, bool wrap) {
    const int rank = grid->rank + direction;
    if (wrap) return (rank + grid->ranks) % grid->ranks;
    return rank >= 0 && rank < grid->ranks ? rank : MPI_PROC_NULL;
}

void slab_exchange(const slab *grid, bool wrap) {
    const int64_t rows = grid->layout.rows, depth = grid->layout.halo_rows;
    const int bytes = (int)(depth * grid->pitch * (int64_t)grid->layout.cell_size);
    void *const top_halo = row_with_halo(grid, -depth), *const top = row_with_halo(grid, 0);
    void *const bottom = row_with_halo(grid, rows - depth);
    void *const bottom_halo = row_with_halo(grid, rows);
    if (grid->ranks == 1) {
        if (!wrap) return;
        memcpy(top_halo, bottom, (size_t)bytes);
        memcpy(bottom_halo, top, (size_t)bytes);
        return;
    }
    enum { UPWARDS, DOWNWARDS };
    const int above = neighbour(grid, -1, wrap), below = neighbour(grid, 1, wrap);
    MPI_Request requests[4];
    MPI_Irecv(top_halo, bytes, MPI_BYTE, above, DOWNWARDS, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(bottom_halo, bytes, MPI_BYTE, below, UPWARDS, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(top, bytes, MPI_BYTE, above, UPWARDS, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(bottom, bytes, MPI_BYTE, below, DOWNWARDS, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}
