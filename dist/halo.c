#include "dist/halo.h"

#include "dist/watch.h"
#include <stdlib.h>
#include <string.h>

/* Ranks exchange the rows beside their whole shares, so none needs to know another's devices. Those
   rows are also the outer halos of the first and last part, and arrive there if MPI can reach them.
   All else is copied within the rank. */

/* Consecutive rows of one rank that another needs. */
typedef struct {
    int owner, reader, piece;
    skel_range rows;
    int64_t virtual_row; /* of the first, as the reader sees it */
} run;

/* Memory, and the device that it belongs to. */
typedef struct {
    skel_device *device;
    char *bytes;
} place;

struct skel_halo {
    skel_data *data;
    skel_parts parts;
    int64_t depth;
    bool wraps;
    skel_memory buffers[SKEL_MAX_PARTS]; /* the rows before a part, then the rows after */
    skel_memory inbox, outbox;           /* pinned stopovers, if there are GPUs */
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

static size_t bytes_of(const skel_halo *halo, int64_t rows) {
    return (size_t)(rows * halo->data->row_bytes);
}

static size_t bytes_beside(const skel_halo *halo, skel_range own) {
    return bytes_of(halo, skel_length(rows_beside(halo, own, SKEL_BEFORE)) +
                              skel_length(rows_beside(halo, own, SKEL_AFTER)));
}

/* Counts the runs of `reader` that concern this rank, and stores them if there is a place. */
static void list_runs(skel_halo *halo, int reader) {
    const skel_data *data = halo->data;
    const skel_range own = skel_rows_of_rank(data, reader);
    for (int piece = SKEL_BEFORE; piece <= SKEL_AFTER && skel_length(own) > 0; piece++) {
        for (skel_range rest = rows_beside(halo, own, piece); rest.begin < rest.end;) {
            const int64_t row = skel_wrapped(rest.begin, data->shape.rows);
            const int owner = skel_owner_of_row(data, row);
            const int64_t count =
                skel_lesser(skel_length(rest), data->split.bounds[owner + 1] - row);
            if ((owner == data->team->rank) != (reader == data->team->rank)) {
                if (halo->runs)
                    halo->runs[halo->run_count] =
                        (run){owner, reader, piece, {row, row + count}, rest.begin};
                halo->run_count++;
            }
            rest.begin += count;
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

static void borrow_buffers(skel_halo *halo) {
    const skel_team *team = halo->data->team;
    const skel_space *pinned = halo->parts.at[halo->parts.count - 1].device->pinned;
    for (int p = 0; p < halo->parts.count; p++) {
        const skel_part part = halo->parts.at[p];
        halo->buffers[p] =
            skel_memory_borrow(skel_is_gpu(part.device) ? part.device->memory : pinned,
                               bytes_beside(halo, part.rows), team->ranks_on_node);
    }
    if (!pinned || halo->run_count == 0) return;
    size_t outgoing = 0;
    for (const run *r = halo->runs; r < halo->runs + halo->run_count; r++)
        if (r->owner == team->rank) outgoing += bytes_of(halo, skel_length(r->rows));
    halo->outbox = skel_memory_borrow(pinned, outgoing, 1);
    halo->inbox = skel_memory_borrow(pinned, bytes_beside(halo, halo->data->local), 1);
}

skel_halo *skel_halo_new(skel_data *data, const skel_parts *parts, int64_t depth, bool wraps) {
    if (depth == 0 || parts->count == 0 || skel_length(parts->at->rows) == data->shape.rows)
        return NULL;
    skel_halo *halo = skel_allocate(1, sizeof *halo);
    halo->data = data;
    halo->parts = *parts;
    halo->depth = depth;
    halo->wraps = wraps;
    list_all_runs(halo);
    halo->runs = skel_allocate((size_t)halo->run_count, sizeof *halo->runs);
    halo->messages = skel_allocate((size_t)halo->run_count, sizeof *halo->messages);
    list_all_runs(halo);
    borrow_buffers(halo);
    return halo;
}

void skel_halo_free(skel_halo *halo) {
    if (!halo) return;
    for (int p = 0; p < halo->parts.count; p++) skel_memory_hand_back(&halo->buffers[p]);
    skel_memory_hand_back(&halo->inbox);
    skel_memory_hand_back(&halo->outbox);
    free(halo->runs);
    free(halo->messages);
    free(halo);
}

/* A virtual row in a buffer that has the rows beside `own`. */
static char *row_in(const skel_halo *halo, const skel_memory *buffer, skel_range own, int piece,
                    int64_t row) {
    const skel_range before = rows_beside(halo, own, SKEL_BEFORE);
    return buffer->bytes + bytes_of(halo, piece == SKEL_BEFORE
                                              ? row - before.begin
                                              : skel_length(before) + row - own.end);
}

static place halo_place(const skel_halo *halo, int p, int piece, int64_t row) {
    return (place){halo->parts.at[p].device,
                   row_in(halo, &halo->buffers[p], halo->parts.at[p].rows, piece, row)};
}

static place arrival_place(const skel_halo *halo, int piece, int64_t row) {
    const place direct =
        halo_place(halo, piece == SKEL_BEFORE ? 0 : halo->parts.count - 1, piece, row);
    if (direct.device->is_reached_by_mpi) return direct;
    return (place){halo->data->team->devices->host,
                   row_in(halo, &halo->inbox, halo->data->local, piece, row)};
}

/* Where one of this rank's rows is. `*count` is lowered to the rows that follow it there. */
static place own_place(const skel_halo *halo, int64_t row, int64_t *count) {
    const skel_part *part = halo->parts.at;
    while (row >= part->rows.end) part++;
    *count = skel_lesser(*count, part->rows.end - row);
    return (place){part->device, skel_data_cells(halo->data, *part, SKEL_READ) +
                                     bytes_of(halo, row - part->rows.begin)};
}

static void start_copy(place to, place from, size_t bytes) {
    skel_device *device = skel_is_gpu(to.device) ? to.device : from.device;
    if (to.bytes == from.bytes) return;
    if (skel_is_gpu(device))
        device->transfer(device, to.bytes, from.bytes, bytes);
    else
        memcpy(to.bytes, from.bytes, bytes);
}

static void finish_copies(const skel_halo *halo) {
    for (const skel_part *part = halo->parts.at; part < halo->parts.at + halo->parts.count; part++)
        if (skel_is_gpu(part->device)) part->device->wait_for_transfers(part->device);
}

/* Starts copying into every part's halos: this rank's own rows, or those that have arrived. */
static void fill_halos(const skel_halo *halo, bool arrived) {
    const skel_data *data = halo->data;
    for (int p = 0; p < halo->parts.count; p++)
        for (int piece = SKEL_BEFORE; piece <= SKEL_AFTER; piece++)
            for (skel_range rest = rows_beside(halo, halo->parts.at[p].rows, piece);
                 rest.begin < rest.end;) {
                const int64_t row = skel_wrapped(rest.begin, data->shape.rows);
                const int owner = skel_owner_of_row(data, row);
                int64_t count = skel_lesser(skel_length(rest), data->split.bounds[owner + 1] - row);
                if (arrived == (owner != data->team->rank)) {
                    const place from = arrived ? arrival_place(halo, piece, rest.begin)
                                               : own_place(halo, row, &count);
                    start_copy(halo_place(halo, p, piece, rest.begin), from, bytes_of(halo, count));
                }
                rest.begin += count;
            }
}

/* Returns where MPI can read the rows: where they are, or in the outbox once copies have finished.
 */
static char *prepare_departure(const skel_halo *halo, skel_range rows, size_t outbox_offset) {
    for (int64_t row = rows.begin, count; row < rows.end; row += count) {
        count = rows.end - row;
        const place from = own_place(halo, row, &count);
        if (count == skel_length(rows) && from.device->is_reached_by_mpi) return from.bytes;
        start_copy((place){halo->data->team->devices->host,
                           halo->outbox.bytes + outbox_offset + bytes_of(halo, row - rows.begin)},
                   from, bytes_of(halo, count));
    }
    return halo->outbox.bytes + outbox_offset;
}

void skel_halo_begin(skel_halo *halo) {
    if (!halo) return;
    /* The last pass must be done: it writes the rows and reads the halos. */
    for (const skel_part *part = halo->parts.at; part < halo->parts.at + halo->parts.count; part++)
        if (skel_is_gpu(part->device)) part->device->wait(part->device);
    size_t outgoing = 0;
    for (int k = 0; k < halo->run_count; k++) {
        const run *r = &halo->runs[k];
        const size_t size = bytes_of(halo, skel_length(r->rows));
        if (r->owner != halo->data->team->rank) {
            halo->messages[k] = (skel_message){
                r->owner, false, arrival_place(halo, r->piece, r->virtual_row).bytes, size};
            continue;
        }
        halo->messages[k] =
            (skel_message){r->reader, true, prepare_departure(halo, r->rows, outgoing), size};
        outgoing += size;
    }
    fill_halos(halo, false);
}

void skel_halo_send(skel_halo *halo) {
    if (!halo || halo->run_count == 0) return;
    const skel_team *team = halo->data->team;
    finish_copies(halo);
    const int64_t sent = skel_meters[SKEL_METER_MESSAGE_BYTES];
    halo->traffic = team->transport->post(team->comm, halo->messages, halo->run_count);
    skel_meters[SKEL_METER_HALO_BYTES] += skel_meters[SKEL_METER_MESSAGE_BYTES] - sent;
}

void skel_halo_advance(skel_halo *halo) {
    if (halo && halo->traffic) halo->data->team->transport->advance(halo->traffic);
}

void skel_halo_end(skel_halo *halo) {
    if (!halo) return;
    if (halo->traffic) halo->data->team->transport->complete(halo->traffic);
    halo->traffic = NULL;
    fill_halos(halo, true);
    finish_copies(halo);
}

void skel_describe_field(skel_field *field, skel_data *data, const skel_halo *halo,
                         const skel_parts *parts, int k) {
    const skel_part *part = &parts->at[k];
    field->piece[SKEL_OWN] =
        skel_piece_of(skel_data_brick(data, part->rows), skel_data_cells(data, *part, SKEL_READ));
    field->count = halo ? SKEL_PIECES_IN_ROWS : 1;
    for (int piece = SKEL_BEFORE; piece < field->count; piece++) {
        const skel_range rows = rows_beside(halo, part->rows, piece);
        field->piece[piece] = skel_piece_of(skel_data_brick(data, rows),
                                            halo_place(halo, k, piece, rows.begin).bytes);
    }
}
