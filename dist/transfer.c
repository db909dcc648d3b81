/* Moving a container's elements between ranks: to and from rank 0, and one by one. */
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
