#include "dist/move.h"

#include "dist/loan.h"
#include "dist/shuffle.h"
#include <stdlib.h>
#include <string.h>

static void copy_own_rows(skel_data *to, skel_data *from, skel_range rows, int64_t shift) {
    skel_parts parts;
    skel_data_parts(to, false, &parts);
    for (const skel_part *part = parts.at; part < parts.at + parts.count; part++) {
        const skel_range there = skel_overlap(part->rows, skel_shifted(rows, shift));
        if (skel_length(there) == 0) continue;
        skel_loan loan = skel_data_lend(to, (skel_part){part->device, there}, SKEL_OVERWRITE);
        skel_data_copy_out(from, (skel_part){part->device, skel_shifted(there, -shift)},
                           loan.cells);
        skel_loan_return(&loan);
    }
}

/* Rows on their way to or from another rank. They stop over on the host if a GPU may have them. */
typedef struct {
    skel_range rows;
    skel_memory stopover;
} parcel;

static skel_message pack(skel_data *data, parcel *p, int peer, bool outgoing) {
    const size_t size = (size_t)(skel_length(p->rows) * data->row_bytes);
    if (!data->shares)
        return (skel_message){
            peer, outgoing,
            skel_data_host_rows(data, p->rows, outgoing ? SKEL_READ : SKEL_OVERWRITE), size};
    p->stopover = skel_memory_borrow(NULL, size, 1);
    if (outgoing)
        skel_data_copy_out(data, (skel_part){data->team->devices->host, p->rows},
                           p->stopover.bytes);
    return (skel_message){peer, outgoing, p->stopover.bytes, size};
}

void skel_data_fetch(skel_data *to, skel_data *from, const skel_range *wanted, int64_t shift) {
    const skel_team *team = from->team;
    parcel *parcels = skel_allocate(2 * (size_t)team->ranks, sizeof *parcels);
    skel_message *messages = skel_allocate(2 * (size_t)team->ranks, sizeof *messages);
    int count = 0;
    for (int peer = 0; peer < team->ranks; peer++)
        for (int outgoing = !to; outgoing < 2 && peer != team->rank; outgoing++) {
            parcels[count].rows =
                outgoing
                    ? skel_overlap(wanted[peer], from->local)
                    : skel_shifted(skel_overlap(wanted[team->rank], skel_rows_of_rank(from, peer)),
                                   shift);
            if (skel_length(parcels[count].rows) == 0) continue;
            messages[count] = pack(outgoing ? from : to, &parcels[count], peer, outgoing);
            count++;
        }
    skel_traffic *traffic = team->transport->post(team->comm, messages, count);
    if (to) copy_own_rows(to, from, skel_overlap(wanted[team->rank], from->local), shift);
    team->transport->complete(traffic);
    for (int k = 0; k < count; k++) {
        if (parcels[k].stopover.bytes && !messages[k].outgoing)
            skel_data_copy_in(to, (skel_part){team->devices->host, parcels[k].rows},
                              parcels[k].stopover.bytes);
        skel_memory_hand_back(&parcels[k].stopover);
    }
    free(messages);
    free(parcels);
}

void skel_data_move(skel_data *to, skel_data *from, int64_t shift) {
    skel_range *wanted = skel_allocate((size_t)to->team->ranks, sizeof *wanted);
    for (int rank = 0; rank < to->team->ranks; rank++)
        wanted[rank] = skel_shifted(skel_rows_of_rank(to, rank), -shift);
    skel_data_fetch(to, from, wanted, shift);
    free(wanted);
}

/* GPUs keep their rows unless the granule changes, and a single device has them all anyway. */
static bool keeps_its_cuts(const skel_data *data, const skel_split *split) {
    const skel_devices *devices = data->team->devices;
    const bool has_cuts = devices->gpu_count > 1 || (devices->gpu_count && devices->cpu_share > 0);
    const skel_range rows = skel_split_rows(split, data->team->rank);
    return rows.begin == data->local.begin && rows.end == data->local.end &&
           (!has_cuts || split->granule == data->split.granule);
}

void skel_data_resplit(skel_data *data, const skel_split *given) {
    const skel_team *team = data->team;
    skel_split in_rows = *given, *split = &in_rows;
    in_rows.is_in_blocks = false;
    in_rows.wants_blocks &= data->shape.dims > 1;
    skel_data_lay_out(data, false);
    skel_range *wanted = skel_allocate((size_t)team->ranks, sizeof *wanted);
    for (int rank = 0; rank < team->ranks; rank++) wanted[rank] = skel_split_rows(split, rank);
    skel_data moved = {0};
    if (!keeps_its_cuts(data, split)) moved = skel_temp(data->team, data->type, data->shape, split);
    skel_data_fetch(moved.alive ? &moved : NULL, data, wanted, 0);
    free(wanted);
    if (moved.alive) {
        skel_data_replace(data, &moved);
        return;
    }
    const skel_split copy = skel_split_copy(team, split);
    skel_split_free(&data->split);
    data->split = copy;
    skel_data_drop_copies(data); /* as the ranks whose rows change do */
}

static void unify_splits(skel_data *const *list, int count) {
    const skel_data *newest = list[0];
    bool differ = false;
    for (int k = 1; k < count; k++) {
        differ |= list[k]->split.age != newest->split.age;
        if (list[k]->split.age > newest->split.age) newest = list[k];
    }
    if (!differ) return;
    int64_t unit = 1;
    for (int k = 0; k < count; k++) unit = skel_common_unit(unit, list[k]->split.unit);
    const bool is_new = unit != newest->split.unit;
    for (int k = 0; k < count; k++)
        if (list[k]->views && (is_new || list[k]->split.age != newest->split.age))
            skel_fail("the containers are split differently, and one that must move is still "
                      "borrowed by a view; call skel_view_end first");
    skel_split split =
        is_new ? skel_split_at(newest->team, newest->shape.dims, newest->split.bounds, unit)
               : skel_split_copy(newest->team, &newest->split);
    split.wants_blocks = newest->split.wants_blocks;
    for (int k = 0; k < count; k++)
        if (list[k]->split.age != split.age) skel_data_resplit(list[k], &split);
    skel_split_free(&split);
}

void skel_data_align_in(skel_data *const *list, int count, bool takes_blocks) {
    unify_splits(list, count);
    if (list[0]->team->ranks == 1) return;
    for (int k = 0; k < count; k++) takes_blocks &= list[k]->split.wants_blocks;
    for (int k = 0; k < count; k++) skel_data_lay_out(list[k], takes_blocks);
}
