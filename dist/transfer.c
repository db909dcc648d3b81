/* Moving a container's elements between ranks: to and from rank 0, and one by one. */
#include "dist/data.h"

#include "dist/blocks.h"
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

/* Returns the rank that has the element, and says where. */
static int locate(const skel_data *data, int64_t index, int64_t *row, int64_t *col) {
    *row = index / skel_row_cells(data->shape);
    *col = index % skel_row_cells(data->shape);
    if (!data->split.is_in_blocks) return skel_owner_of_row(data, *row);
    const skel_blocking blocking = skel_blocking_for(data->shape, data->team->ranks);
    skel_brick cell;
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
        cell.along[axis] =
            skel_shifted((skel_range){0, 1}, index / skel_pitch_along(blocking.all, axis) %
                                                 blocking.all.along[axis].end);
    for (int rank = 0;; rank++) {
        skel_brick block = skel_block_of(&blocking, rank);
        if (!skel_covers(block.planes, cell.planes) || !skel_covers(block.rows, cell.rows) ||
            !skel_covers(block.cols, cell.cols))
            continue;
        block.along[skel_split_axis(data->shape)] = (skel_range){*row, *row + 1};
        *col = skel_offset_in(block, cell);
        return rank;
    }
}

void skel_data_get(skel_data *data, int64_t index, void *element) {
    const skel_team *team = data->team;
    int64_t row, col;
    const int owner = locate(data, index, &row, &col);
    if (owner == team->rank) skel_data_read_element(data, row, col, element);
    team->transport->broadcast(team->comm, element, data->type.size, owner);
}

void skel_data_set(skel_data *data, int64_t index, const void *element) {
    int64_t row, col;
    if (locate(data, index, &row, &col) == data->team->rank)
        skel_data_write_element(data, row, col, element);
}
