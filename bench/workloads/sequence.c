#include "sequence.h"

#include "bench/baseline/irregular.h"

#include <mpi.h>
#include <string.h>

static slab slab_made_from(skel_data *data, slab (*make)(const slab *)) {
    slab part = slab_copy_of(data, 0, 0);
    const slab made = make(&part);
    slab_free(&part);
    return made;
}

static slab replica(const slab *part) {
    const slab all = baseline_room_for_all(part);
    baseline_gather_all(&all, part);
    return all;
}

slab slab_room_for(skel_data *data) { return slab_made_from(data, slab_blank_like); }
slab slab_room_for_all(skel_data *data) { return slab_made_from(data, baseline_room_for_all); }
slab slab_replica_of(skel_data *data) { return slab_made_from(data, replica); }

/* The sum of a hash of every 32-bit word with its global place. */
static uint64_t fingerprint(const char *bytes, size_t first_byte, size_t count) {
    uint64_t sum = 0;
    for (size_t at = 0; at < count; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, bytes + at, sizeof word);
        const uint64_t hash = ((first_byte + at + 1) << 32 | word) * 0x9e3779b97f4a7c15u;
        sum += (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9u;
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

bool same_sequence(skel_data *data, const slab *grid) {
    const raw_view view = view_of(data);
    const size_t size = view.cell_size,
                 first = (size_t)(skel_local_rows(data).begin * skel_cols(data));
    const uint64_t ours = fingerprint(view.cells, first * size, view.bytes);
    skel_view_end(data);
    return ours == fingerprint(grid->cells, (size_t)slab_first_index(grid) * size,
                               (size_t)slab_cells(grid) * size);
}

bool same_out_sequence(trial *t) { return same_sequence(t->libskel.out, &t->baseline.out); }

bool same_replicated_out(trial *t) {
    slab once = t->baseline.out;
    if (once.rank > 0) once.layout.rows = 0;
    return same_sequence(t->libskel.out, &once);
}
