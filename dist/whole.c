/* Copies of all of a container's rows, on every rank and GPU. */
#include "dist/device.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE = SKEL_CACHE_LINE };

/* What has changed in one rank's rows travels as a bit for each piece, and then those pieces. */
typedef struct {
    char *rows; /* in the replica */
    size_t size, pieces, map_bytes;
} stretch;

static stretch stretch_of(const skel_data *data, int rank) {
    const skel_range rows = skel_rows_of_rank(data, rank);
    const size_t size = (size_t)(skel_length(rows) * data->row_bytes),
                 pieces = (size + PIECE - 1) / PIECE;
    return (stretch){data->replica.bytes + rows.begin * data->row_bytes, size, pieces,
                     (pieces + 7) / 8};
}

static size_t piece_bytes(stretch s, size_t k) {
    return k + 1 < s.pieces ? PIECE : s.size - k * PIECE;
}

/* Updates this rank's rows in the replica, and returns the size of the message that says how. */
static size_t note_changes(stretch mine, const char *cells, unsigned char *map) {
    size_t changed = 0;
    for (size_t k = 0; k < mine.pieces; k++) {
        const size_t bytes = piece_bytes(mine, k);
        if (memcmp(mine.rows + k * PIECE, cells + k * PIECE, bytes) == 0) continue;
        memcpy(mine.rows + k * PIECE, cells + k * PIECE, bytes);
        map[k / 8] |= (unsigned char)(1 << k % 8);
        changed += bytes;
    }
    return changed ? mine.map_bytes + changed : 0;
}

static void move_pieces(stretch s, char *message, bool packing) {
    char *next = message + s.map_bytes;
    for (size_t k = 0; k < s.pieces; k++) {
        if (!(message[k / 8] >> k % 8 & 1)) continue;
        char *piece = s.rows + k * PIECE;
        memcpy(packing ? next : piece, packing ? piece : next, piece_bytes(s, k));
        next += piece_bytes(s, k);
    }
}

/* Rank r's message lies from offsets[r] up to offsets[r + 1]. */
static void share_changes(const skel_data *data, const unsigned char *map, const size_t *offsets) {
    const skel_team *team = data->team;
    skel_memory messages = skel_memory_borrow(NULL, offsets[team->ranks], team->ranks_on_node);
    const stretch mine = stretch_of(data, team->rank);
    if (map && offsets[team->rank + 1] > offsets[team->rank])
        move_pieces(mine, memcpy(messages.bytes + offsets[team->rank], map, mine.map_bytes), true);
    team->transport->share(team->comm, messages.bytes, offsets);
    for (int rank = 0; rank < team->ranks; rank++)
        if (rank != team->rank && offsets[rank + 1] > offsets[rank])
            move_pieces(stretch_of(data, rank), messages.bytes + offsets[rank], false);
    skel_memory_hand_back(&messages);
}

void skel_data_make_replica(skel_data *data) {
    if (data->replica.bytes) return;
    const size_t size = (size_t)(data->shape.rows * data->row_bytes);
    if (!skel_agree(data->team,
                    skel_memory_new(&data->replica, NULL, size, data->team->ranks_on_node))) {
        skel_memory_free(&data->replica);
        skel_fail("cannot give every rank a whole copy of %s elements: %s",
                  skel_say_shape(data->shape).text, skel_last_error());
    }
    data->replica_changes = -1;
}

void skel_data_replicate(skel_data *data, bool snapshot) {
    const skel_team *team = data->team;
    data->uses_replica = team->ranks > 1 || snapshot;
    if (!data->uses_replica) return;
    skel_data_make_replica(data);

    /* A view is local, so only one rank may know of a change. */
    const stretch mine = stretch_of(data, team->rank);
    const bool is_stale = data->replica_changes != data->changes;
    unsigned char *map = is_stale ? skel_allocate(mine.map_bytes, 1) : NULL;
    const size_t message =
        map ? note_changes(mine, skel_data_host_rows(data, data->local, SKEL_READ), map) : 0;
    size_t *offsets = skel_allocate((size_t)team->ranks + 1, sizeof *offsets);
    team->transport->all_gather(team->comm, &message, offsets + 1, sizeof message);
    for (int rank = 0; rank < team->ranks; rank++) offsets[rank + 1] += offsets[rank];
    const size_t total = offsets[team->ranks];

    if (total > data->replica.size / 2) { /* then all rows go, without a second buffer */
        for (int rank = 1; rank <= team->ranks; rank++)
            offsets[rank] = (size_t)(data->split.bounds[rank] * data->row_bytes);
        team->transport->share(team->comm, data->replica.bytes, offsets);
    } else if (total > 0 && team->ranks > 1) {
        share_changes(data, map, offsets);
    }
    if (total > 0 || is_stale) data->replica_changes = ++data->changes;
    free(offsets);
    free(map);
}

static const char *whole_on_host(skel_data *data) {
    return data->uses_replica ? data->replica.bytes
                              : skel_data_host_rows(data, data->local, SKEL_READ);
}

static const char *whole_on_gpu(skel_data *data, skel_device *gpu) {
    const size_t size = (size_t)(data->shape.rows * data->row_bytes);
    if (size == 0) return NULL;
    const skel_devices *devices = data->team->devices;
    const int number = skel_gpu_number(devices, gpu);
    if (!data->uses_replica && data->shares && data->shares[number].memory.size == size)
        return skel_data_cells(data, (skel_part){gpu, data->local}, SKEL_READ);
    if (!data->copies)
        data->copies = skel_allocate((size_t)devices->gpu_count, sizeof *data->copies);
    skel_gpu_copy *copy = &data->copies[number];
    const int64_t changes = data->uses_replica ? data->replica_changes : data->changes;
    if (copy->memory.bytes && copy->changes == changes) return copy->memory.bytes;
    if (!copy->memory.bytes && !skel_memory_new(&copy->memory, gpu->memory, size, 1))
        skel_fail("cannot give a GPU a whole copy of %s elements: %s",
                  skel_say_shape(data->shape).text, skel_last_error());
    skel_copy_now(gpu, copy->memory.bytes, whole_on_host(data), size);
    copy->changes = changes;
    return copy->memory.bytes;
}

skel_whole skel_data_whole(skel_data *data, skel_device *device) {
    if (data->stands_for) data = data->stands_for;
    const skel_rect grid = skel_grid_of(data->shape);
    return (skel_whole){.cells =
                            skel_is_gpu(device) ? whole_on_gpu(data, device) : whole_on_host(data),
                        .rows = grid.rows.end,
                        .cols = grid.cols.end};
}
