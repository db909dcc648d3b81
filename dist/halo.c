#include "dist/halo.h"

#include <stdlib.h>
#include <string.h>

/* Consecutive rows of one owner that one rank needs. */
typedef struct {
    int owner, reader;
    skel_range rows;
    int64_t place; /* the row of the reader's buffer at which they go */
} run;

struct skel_halo {
    skel_data *data;
    int64_t depth;
    bool wraps;
    skel_memory buffer; /* the rows before, then the rows after */
    run *runs;
    int run_count;
    skel_message *messages;
    skel_traffic *traffic;
};

static skel_range rows_beside(const skel_halo *halo, skel_range own, int piece) {
    const skel_range rows = piece == SKEL_BEFORE ? (skel_range){own.begin - halo->depth, own.begin}
                                                 : (skel_range){own.end, own.end + halo->depth};
    return halo->wraps ? rows : skel_overlap(rows, (skel_range){0, halo->data->shape.rows});
}

/* Counts the runs of `reader` that concern this rank, and stores them if there is a place. */
static void list_runs(skel_halo *halo, int reader) {
    const skel_data *data = halo->data;
    const skel_range own = skel_rows_of_rank(data, reader);
    int64_t place = 0;
    for (int piece = SKEL_BEFORE; piece <= SKEL_AFTER && skel_length(own) > 0; piece++) {
        for (skel_range rest = rows_beside(halo, own, piece); rest.begin < rest.end;) {
            const int64_t row = skel_wrapped(rest.begin, data->shape.rows);
            const int owner = skel_owner_of_row(data, row);
            const int64_t count = skel_lesser(skel_length(rest), data->bounds[owner + 1] - row);
            if (owner == data->team->rank || reader == data->team->rank) {
                if (halo->runs)
                    halo->runs[halo->run_count] = (run){owner, reader, {row, row + count}, place};
                halo->run_count++;
            }
            rest.begin += count;
            place += count;
        }
    }
}

static void list_all_runs(skel_halo *halo) {
    const skel_data *data = halo->data;
    halo->run_count = 0;
    for (int reader = 0; reader < data->team->ranks; reader++) {
        const skel_range reach = skel_widened(skel_rows_of_rank(data, reader), halo->depth);
        const bool crosses_end = reach.begin < 0 || reach.end > data->shape.rows;
        if (crosses_end || skel_length(skel_overlap(reach, data->local)) > 0)
            list_runs(halo, reader);
    }
}

skel_halo *skel_halo_new(skel_data *data, const skel_parts *parts, int64_t depth, bool wraps) {
    if (depth == 0 || parts->count == 0 || skel_length(data->local) == data->shape.rows)
        return NULL;
    skel_halo *halo = skel_allocate(1, sizeof *halo);
    *halo = (skel_halo){.data = data, .depth = depth, .wraps = wraps};
    list_all_runs(halo);
    halo->runs = skel_allocate((size_t)halo->run_count, sizeof *halo->runs);
    halo->messages = skel_allocate((size_t)halo->run_count, sizeof *halo->messages);
    list_all_runs(halo);
    const int64_t rows = skel_length(rows_beside(halo, data->local, SKEL_BEFORE)) +
                         skel_length(rows_beside(halo, data->local, SKEL_AFTER));
    halo->buffer = skel_memory_borrow((size_t)(rows * data->row_bytes), data->team->ranks_on_node);
    return halo;
}

void skel_halo_free(skel_halo *halo) {
    if (!halo) return;
    skel_memory_hand_back(&halo->buffer);
    free(halo->runs);
    free(halo->messages);
    free(halo);
}

void skel_halo_begin(skel_halo *halo) {
    if (!halo) return;
    skel_data *data = halo->data;
    const skel_team *team = data->team;
    int count = 0;
    for (const run *r = halo->runs; r < halo->runs + halo->run_count; r++) {
        const size_t size = (size_t)(skel_length(r->rows) * data->row_bytes);
        char *from = r->owner == team->rank ? skel_data_host_rows(data, r->rows, SKEL_READ) : NULL;
        char *to = r->reader == team->rank ? halo->buffer.bytes + r->place * data->row_bytes : NULL;
        if (from && to)
            memcpy(to, from, size);
        else
            halo->messages[count++] =
                (skel_message){from ? r->reader : r->owner, from, from ? from : to, size};
    }
    halo->traffic = team->transport->post(team->comm, halo->messages, count);
}

void skel_halo_advance(skel_halo *halo) {
    if (halo && halo->traffic) halo->data->team->transport->advance(halo->traffic);
}

void skel_halo_end(skel_halo *halo) {
    if (!halo) return;
    halo->data->team->transport->complete(halo->traffic);
    halo->traffic = NULL;
}

static skel_piece piece_of(const skel_data *data, skel_range rows, const char *cells) {
    const skel_rect rect = skel_rect_of(data->shape, rows);
    return (skel_piece){rect, cells, skel_length(rect.cols)};
}

skel_field skel_field_of(skel_data *data, const skel_halo *halo, const skel_parts *parts, int k) {
    const skel_part part = parts->at[k];
    skel_field field = {{piece_of(data, part.rows, skel_data_cells(data, part, SKEL_READ))}};
    if (!halo) return field;
    const skel_range before = rows_beside(halo, part.rows, SKEL_BEFORE);
    field.piece[SKEL_BEFORE] = piece_of(data, before, halo->buffer.bytes);
    field.piece[SKEL_AFTER] = piece_of(data, rows_beside(halo, part.rows, SKEL_AFTER),
                                       halo->buffer.bytes + skel_length(before) * data->row_bytes);
    return field;
}
