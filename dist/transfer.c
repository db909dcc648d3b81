/* Moving a container's elements between ranks: to and from rank 0, one by one, and to everyone. */
#include "dist/data.h"

#include <stdlib.h>
#include <string.h>

static void move_rows(skel_data *data, skel_range rows, char *buffer, bool gathering) {
    const skel_team *team = data->team;
    const skel_range mine = skel_overlap(rows, data->local);
    const size_t my_size = (size_t)(skel_length(mine) * data->row_bytes);
    char *cells =
        my_size ? skel_data_host_rows(data, mine, gathering ? SKEL_READ : SKEL_OVERWRITE) : NULL;
    if (team->rank > 0) {
        skel_team_exchange(team, &(skel_message){0, gathering, cells, my_size}, 1);
        return;
    }
    skel_message *messages = skel_allocate((size_t)team->ranks, sizeof *messages);
    int count = 0;
    for (int rank = 1; rank < team->ranks; rank++) {
        const skel_range theirs = skel_overlap(rows, skel_rows_of_rank(data, rank));
        const size_t size = (size_t)(skel_length(theirs) * data->row_bytes);
        if (size)
            messages[count++] = (skel_message){
                rank, !gathering, buffer + (theirs.begin - rows.begin) * data->row_bytes, size};
    }
    skel_traffic *traffic = team->transport->post(team->comm, messages, count);
    if (cells) memmove(gathering ? buffer : cells, gathering ? cells : buffer, my_size);
    team->transport->complete(traffic);
    free(messages);
}

void skel_data_scatter(skel_data *data, skel_range rows, const void *buffer) {
    move_rows(data, rows, (char *)buffer, false);
}

void skel_data_gather(skel_data *data, skel_range rows, void *buffer) {
    move_rows(data, rows, buffer, true);
}

void skel_data_get(skel_data *data, int64_t row, int64_t col, void *element) {
    const skel_team *team = data->team;
    const int owner = skel_owner_of_row(data, row);
    if (owner == team->rank) skel_data_read_element(data, row, col, element);
    team->transport->broadcast(team->comm, element, data->type.size, owner);
}

void skel_data_replicate(skel_data *data, bool snapshot) {
    skel_team *team = data->team;
    data->uses_replica = team->ranks > 1 || snapshot;
    if (!data->uses_replica) return;
    if (!data->replica.bytes) {
        const size_t size = (size_t)(data->shape.rows * data->row_bytes);
        if (!skel_agree(team, skel_memory_new(&data->replica, NULL, size, team->ranks_on_node))) {
            skel_memory_free(&data->replica);
            skel_fail("cannot give every rank a whole copy of %s elements: %s",
                      skel_say_shape(data->shape).text, skel_last_error());
        }
        data->replica_changes = -1;
    }
    /* A view is local, so only one rank may know of a change. */
    if (!skel_team_reduce(team, data->replica_changes != data->changes, SKEL_REDUCE_MAX)) return;
    for (int rank = 0; rank < team->ranks; rank++) {
        const skel_range rows = skel_rows_of_rank(data, rank);
        char *place = data->replica.bytes + rows.begin * data->row_bytes;
        const size_t size = (size_t)(skel_length(rows) * data->row_bytes);
        if (rank == team->rank) memcpy(place, skel_data_host_rows(data, rows, SKEL_READ), size);
        team->transport->broadcast(team->comm, place, size, rank);
    }
    data->replica_changes = ++data->changes;
}
