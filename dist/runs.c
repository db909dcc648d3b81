/* Moving many runs of rows at once, and bringing rows to every rank. */
#include "dist/loan.h"
#include "dist/rearrange.h"
#include <stdlib.h>
#include <string.h>

/* Below this, a message or a device's copy for each run costs more than packing them on the host.
 */
enum { SHORT_RUN_BYTES = 16 << 10, FEW_RUNS = 8 };

typedef struct {
    const skel_row_run *runs;
    int64_t count;
    bool bundles; /* all that two ranks exchange is one message */
} run_list;

/* One direction of a rank's traffic. The rows pass through `stopover`, peer by peer, if they are
   bundled or a GPU may have them. */
typedef struct {
    const run_list *list;
    skel_data *mine;
    const skel_data *theirs;
    bool outgoing;
    int64_t *starts, *next; /* per peer, in bytes; `starts` ends with the total */
    skel_memory stopover;
    skel_message *messages;
    int message_count;
} traffic;

typedef void piece_visitor(traffic *t, int peer, skel_range rows);

/* A piece is what a run has for one other rank, or from one. Both ranks see it in the same order.
 */
static void for_each_piece(traffic *t, piece_visitor *visit) {
    const skel_team *team = t->mine->team;
    memcpy(t->next, t->starts, (size_t)team->ranks * sizeof *t->next);
    for (const skel_row_run *run = t->list->runs; run < t->list->runs + t->list->count; run++) {
        const int64_t across = t->outgoing ? run->shift : -run->shift;
        skel_range rest =
            skel_overlap(t->mine->local, skel_shifted(run->rows, t->outgoing ? 0 : run->shift));
        while (rest.begin < rest.end) {
            const int peer = skel_owner_of_row(t->theirs, rest.begin + across);
            const skel_range rows =
                skel_overlap(rest, skel_shifted(skel_rows_of_rank(t->theirs, peer), -across));
            rest.begin = rows.end;
            if (peer == team->rank) continue;
            visit(t, peer, rows);
            t->next[peer] += skel_length(rows) * t->mine->row_bytes;
        }
    }
}

static char *on_host(const traffic *t, skel_range rows) {
    return skel_data_host_rows(t->mine, rows, t->outgoing ? SKEL_READ : SKEL_OVERWRITE);
}

static void count_piece(traffic *t, int peer SKEL_UNUSED, skel_range rows SKEL_UNUSED) {
    t->message_count += !t->list->bundles;
}

static void address_piece(traffic *t, int peer, skel_range rows) {
    t->messages[t->message_count++] = (skel_message){
        peer, t->outgoing, t->stopover.bytes ? t->stopover.bytes + t->next[peer] : on_host(t, rows),
        (size_t)(skel_length(rows) * t->mine->row_bytes)};
}

static void carry_piece(traffic *t, int peer, skel_range rows) {
    char *place = t->stopover.bytes + t->next[peer];
    const skel_part part = {t->mine->team->devices->host, rows};
    if (t->list->bundles)
        memcpy(t->outgoing ? place : on_host(t, rows), t->outgoing ? on_host(t, rows) : place,
               (size_t)(skel_length(rows) * t->mine->row_bytes));
    else if (t->outgoing)
        skel_data_copy_out(t->mine, part, place);
    else
        skel_data_copy_in(t->mine, part, place);
}

static skel_traffic *begin_traffic(traffic *t) {
    const skel_team *team = t->mine->team;
    const int ranks = team->ranks;
    t->starts = skel_allocate(2 * (size_t)ranks + 1, sizeof *t->starts);
    t->next = t->starts + ranks + 1;
    for_each_piece(t, count_piece);
    for (int peer = 0; peer < ranks; peer++) t->starts[peer + 1] = t->starts[peer] + t->next[peer];
    t->messages = skel_allocate((size_t)t->message_count + (size_t)ranks, sizeof *t->messages);
    t->message_count = 0;
    if (t->starts[ranks] > 0 && (t->list->bundles || t->mine->shares))
        t->stopover = skel_memory_borrow(NULL, (size_t)t->starts[ranks], 1);
    if (t->stopover.bytes && t->outgoing) for_each_piece(t, carry_piece);
    if (!t->list->bundles) for_each_piece(t, address_piece);
    for (int peer = 0; t->list->bundles && peer < ranks; peer++)
        if (t->starts[peer + 1] > t->starts[peer])
            t->messages[t->message_count++] =
                (skel_message){peer, t->outgoing, t->stopover.bytes + t->starts[peer],
                               (size_t)(t->starts[peer + 1] - t->starts[peer])};
    return team->transport->post(team->comm, t->messages, t->message_count);
}

static void end_traffic(traffic *t) {
    if (t->stopover.bytes && !t->outgoing) for_each_piece(t, carry_piece);
    skel_memory_hand_back(&t->stopover);
    free(t->messages);
    free(t->starts);
}

static void copy_on_device(skel_data *to, skel_data *from, skel_part part, int64_t shift) {
    skel_loan source =
        skel_data_lend(from, (skel_part){part.device, skel_shifted(part.rows, -shift)}, SKEL_READ);
    skel_loan target = skel_data_lend(to, part, SKEL_OVERWRITE);
    skel_copy_job job = skel_copy_job_for(to, 1, skel_length(skel_cells_of(to, part.rows)));
    job.to = target.cells;
    job.from = source.cells;
    part.device->rearranger->copy_rows(part.device, &job);
    skel_loan_return(&target);
    skel_loan_return(&source);
}

static void copy_own_runs(skel_data *to, skel_data *from, const run_list *list) {
    skel_parts parts;
    skel_data_parts(to, list->bundles, &parts);
    for (const skel_part *part = parts.at; part < parts.at + parts.count; part++)
        for (const skel_row_run *run = list->runs; run < list->runs + list->count; run++) {
            const skel_range rows = skel_overlap(
                part->rows, skel_shifted(skel_overlap(run->rows, from->local), run->shift));
            if (skel_length(rows) == 0) continue;
            if (list->bundles)
                memcpy(skel_data_host_rows(to, rows, SKEL_OVERWRITE),
                       skel_data_host_rows(from, skel_shifted(rows, -run->shift), SKEL_READ),
                       (size_t)(skel_length(rows) * to->row_bytes));
            else
                copy_on_device(to, from, (skel_part){part->device, rows}, run->shift);
        }
}

void skel_data_move_runs(skel_data *to, skel_data *from, const skel_row_run *runs, int64_t count) {
    const run_list list = {
        runs, count, count > FEW_RUNS && to->shape.rows * to->row_bytes / count < SHORT_RUN_BYTES};
    traffic in = {&list, to, from, .outgoing = false}, out = {&list, from, to, .outgoing = true};
    skel_traffic *arriving = begin_traffic(&in), *leaving = begin_traffic(&out);
    copy_own_runs(to, from, &list);
    to->team->transport->complete(arriving);
    to->team->transport->complete(leaving);
    end_traffic(&in);
    end_traffic(&out);
}

/* They may be in their place already. */
static void copy_own_rows(skel_data *data, skel_range rows, char *place) {
    skel_device *host = data->team->devices->host;
    if (data->shares || skel_length(rows) == 0) {
        skel_data_copy_out(data, (skel_part){host, rows}, place);
        return;
    }
    skel_copy_job job = skel_copy_job_for(data, 1, skel_length(skel_cells_of(data, rows)));
    job.to = place;
    job.from = skel_data_host_rows(data, rows, SKEL_READ);
    if (job.to != job.from) host->rearranger->copy_rows(host, &job);
}

void skel_data_all_gather(skel_data *data, skel_range rows, char *buffer) {
    const skel_team *team = data->team;
    const size_t bytes = (size_t)(skel_length(rows) * data->row_bytes);
    if (bytes == 0) return;
    size_t *offsets = skel_allocate((size_t)team->ranks + 1, sizeof *offsets);
    for (int rank = 1; rank <= team->ranks; rank++)
        offsets[rank] =
            (size_t)(skel_clamp(data->split.bounds[rank] - rows.begin, 0, skel_length(rows)) *
                     data->row_bytes);
    copy_own_rows(data, skel_overlap(rows, data->local), buffer + offsets[team->rank]);
    const int owner = skel_owner_of_row(data, rows.begin);
    if (offsets[owner + 1] == bytes)
        team->transport->broadcast(team->comm, buffer, bytes, owner);
    else
        team->transport->share(team->comm, buffer, offsets);
    free(offsets);
}
