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

static char *host_element(skel_data *data, int64_t row, int64_t col, skel_access access) {
    return skel_data_host_rows(data, (skel_range){row, row + 1}, access) +
           col * (int64_t)data->type.size;
}

void skel_data_get(skel_data *data, int64_t row, int64_t col, void *element) {
    const skel_team *team = data->team;
    const int owner = skel_owner_of_row(data, row);
    if (owner == team->rank)
        memcpy(element, host_element(data, row, col, SKEL_READ), data->type.size);
    team->transport->broadcast(team->comm, element, data->type.size, owner);
}

void skel_data_set(skel_data *data, int64_t row, int64_t col, const void *element) {
    if (skel_has(data->local, row))
        memcpy(host_element(data, row, col, SKEL_MODIFY), element, data->type.size);
}

void skel_data_replicate(skel_data *data, bool snapshot) {
    skel_team *team = data->team;
    if (team->ranks == 1 && !snapshot) {
        data->whole = skel_data_host_rows(data, data->local, SKEL_READ);
        return;
    }
    if (!data->replica.bytes) {
        const size_t size = (size_t)(data->shape.rows * data->row_bytes);
        if (!skel_agree(team, skel_memory_new(&data->replica, size, team->ranks_on_node)))
            skel_fail("cannot give every rank a whole copy of %s elements: %s",
                      skel_say_shape(data->shape).text, skel_last_error());
        data->replica_stale = true;
    }
    data->whole = data->replica.bytes;
    /* A view is local, so only one rank may know of a change. */
    if (!skel_team_reduce(team, data->replica_stale, SKEL_REDUCE_MAX)) return;
    for (int rank = 0; rank < team->ranks; rank++) {
        const skel_range rows = skel_rows_of_rank(data, rank);
        char *place = data->replica.bytes + rows.begin * data->row_bytes;
        const size_t size = (size_t)(skel_length(rows) * data->row_bytes);
        if (rank == team->rank) memcpy(place, skel_data_host_rows(data, rows, SKEL_READ), size);
        team->transport->broadcast(team->comm, place, size, rank);
    }
    data->replica_stale = false;
}

skel_whole skel_data_whole(skel_data *data, skel_device *device SKEL_UNUSED) {
    const skel_rect grid = skel_grid_of(data->shape);
    return (skel_whole){data->whole, grid.rows.end, grid.cols.end};
}
