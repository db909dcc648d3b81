#include "dist/shuffle.h"

#include <stdlib.h>

/* Cells that go from a held brick to a wanted one, as each of the two numbers them. */
typedef struct {
    int held, wanted;
    skel_brick from, to;
} parcel;

typedef struct {
    parcel *at;
    int count, capacity;
    size_t bytes;
} parcels;

struct skel_shuffle {
    const skel_team *team;
    size_t size;
    parcels (*with)[2]; /* each rank: incoming, and outgoing */
};

static void add(parcels *list, parcel p, size_t size) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 1;
        list->at = reallocarray(list->at, (size_t)list->capacity, sizeof *list->at);
        if (!list->at) skel_fail("out of memory");
    }
    list->at[list->count++] = p;
    list->bytes += (size_t)skel_volume(p.from) * size;
}

/* Narrows `p` to each repeat of the grid in turn, from this axis on. */
static void add_images(parcels *list, parcel p, int axis, skel_brick all, size_t size) {
    if (axis == SKEL_BRICK_AXES) {
        add(list, p, size);
        return;
    }
    const int64_t extent = all.along[axis].end;
    const skel_range held = p.from.along[axis], wanted = p.to.along[axis];
    for (int64_t shift = wanted.begin - skel_wrapped(wanted.begin, extent); shift < wanted.end;
         shift += extent) {
        p.to.along[axis] = skel_overlap(wanted, skel_shifted(held, shift));
        p.from.along[axis] = skel_shifted(p.to.along[axis], -shift);
        if (skel_length(p.to.along[axis]) > 0) add_images(list, p, axis + 1, all, size);
    }
}

/* Collective. Every rank's bricks, `*each` for each, of which the unused are empty. */
static skel_brick *gather_bricks(const skel_team *team, const skel_lots *lots, int *each) {
    *each = (int)skel_team_reduce(team, lots->count, SKEL_REDUCE_MAX);
    skel_brick *mine = skel_allocate((size_t)*each, sizeof *mine),
               *all = skel_allocate((size_t)*each * (size_t)team->ranks, sizeof *all);
    for (int k = 0; k < lots->count; k++) mine[k] = lots->at[k].brick;
    team->transport->all_gather(team->comm, mine, all, *each * (int)sizeof *mine);
    free(mine);
    return all;
}

skel_shuffle *skel_shuffle_new(const skel_team *team, size_t size, skel_brick all,
                               const skel_lots *held, const skel_lots *wanted) {
    skel_shuffle *shuffle = skel_allocate(1, sizeof *shuffle);
    *shuffle =
        (skel_shuffle){team, size, skel_allocate((size_t)team->ranks, sizeof *shuffle->with)};
    int most_held, most_wanted;
    skel_brick *all_held = gather_bricks(team, held, &most_held),
               *all_wanted = gather_bricks(team, wanted, &most_wanted);
    for (int peer = 0; peer < team->ranks; peer++)
        for (int outgoing = 0; outgoing < 2; outgoing++) {
            const skel_brick *owners = all_held + (outgoing ? team->rank : peer) * most_held,
                             *readers = all_wanted + (outgoing ? peer : team->rank) * most_wanted;
            for (int k = 0; k < most_held * most_wanted; k++) {
                const parcel p = {k / most_wanted, k % most_wanted, owners[k / most_wanted],
                                  readers[k % most_wanted]};
                if (skel_volume(p.from) > 0 && skel_volume(p.to) > 0)
                    add_images(&shuffle->with[peer][outgoing], p, 0, all, size);
            }
        }
    free(all_held);
    free(all_wanted);
    return shuffle;
}

void skel_shuffle_free(skel_shuffle *shuffle) {
    for (int peer = 0; peer < shuffle->team->ranks; peer++)
        for (int outgoing = 0; outgoing < 2; outgoing++) free(shuffle->with[peer][outgoing].at);
    free(shuffle->with);
    free(shuffle);
}

/* Both lots are in one device's memory. */
static void copy_within(skel_lot to, skel_brick there, skel_lot from, skel_brick here,
                        size_t size) {
    skel_brick_copy job = {.to = to.cells + (size_t)skel_offset_in(to.brick, there) * size,
                           .from = from.cells + (size_t)skel_offset_in(from.brick, here) * size,
                           .size = size};
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) {
        job.extent[axis] = skel_length(here.along[axis]);
        job.to_pitch[axis] = skel_pitch_along(to.brick, axis);
        job.from_pitch[axis] = skel_pitch_along(from.brick, axis);
    }
    to.device->copy_brick(to.device, &job);
}

/* Between some cells of a lot and `bytes` in host memory, where they have no gaps. */
static void repack(skel_lot lot, skel_brick cells, char *bytes, size_t size, bool packing) {
    skel_device *device = lot.device;
    skel_memory on_gpu = {0};
    if (skel_is_gpu(device))
        on_gpu = skel_memory_borrow(device->memory, (size_t)skel_volume(cells) * size, 1);
    const skel_lot packed = {cells, device, on_gpu.bytes ? on_gpu.bytes : bytes};
    if (on_gpu.bytes && !packing) skel_copy_now(device, on_gpu.bytes, bytes, on_gpu.size);
    copy_within(packing ? packed : lot, cells, packing ? lot : packed, cells, size);
    if (on_gpu.bytes && packing) skel_copy_now(device, bytes, on_gpu.bytes, on_gpu.size);
    skel_memory_hand_back(&on_gpu);
}

static void repack_all(const parcels *list, const skel_lots *lots, char *bytes, size_t size,
                       bool packing) {
    for (const parcel *p = list->at; p < list->at + list->count;
         bytes += (size_t)skel_volume(p++->from) * size)
        repack(lots->at[packing ? p->held : p->wanted], packing ? p->from : p->to, bytes, size,
               packing);
}

static void copy_own(const skel_shuffle *shuffle, const skel_lots *held, const skel_lots *wanted) {
    const parcels *list = shuffle->with[shuffle->team->rank];
    for (int k = 0; k < list->count; k++) {
        const parcel *p = &list->at[k];
        const skel_lot from = held->at[p->held], to = wanted->at[p->wanted];
        if (from.device == to.device) {
            copy_within(to, p->to, from, p->from, shuffle->size);
            continue;
        }
        skel_memory stopover =
            skel_memory_borrow(NULL, (size_t)skel_volume(p->from) * shuffle->size, 1);
        repack(from, p->from, stopover.bytes, shuffle->size, true);
        repack(to, p->to, stopover.bytes, shuffle->size, false);
        skel_memory_hand_back(&stopover);
    }
}

/* Sends to the ranks that are these distances ahead, and receives from those as far behind. */
static void run_turn(const skel_shuffle *shuffle, const skel_lots *held, const skel_lots *wanted,
                     skel_range distances) {
    const skel_team *team = shuffle->team;
    skel_message *messages = skel_allocate(2 * (size_t)skel_length(distances), sizeof *messages);
    int count = 0;
    size_t total = 0;
    for (int64_t distance = distances.begin; distance < distances.end; distance++)
        for (int outgoing = 0; outgoing < 2; outgoing++) {
            const int peer =
                (int)skel_wrapped(team->rank + (outgoing ? distance : -distance), team->ranks);
            const size_t bytes = shuffle->with[peer][outgoing].bytes;
            if (bytes > 0) messages[count++] = (skel_message){peer, outgoing, NULL, bytes};
            total += (size_t)skel_round_up((int64_t)bytes, SKEL_CACHE_LINE);
        }
    skel_memory buffer = skel_memory_borrow(NULL, total, 1);
    char *next = buffer.bytes;
    for (skel_message *m = messages; m < messages + count;
         next += skel_round_up((int64_t)m++->size, SKEL_CACHE_LINE)) {
        m->bytes = next;
        if (m->outgoing) repack_all(&shuffle->with[m->peer][true], held, next, shuffle->size, true);
    }
    skel_team_exchange(team, messages, count);
    for (const skel_message *m = messages; m < messages + count; m++)
        if (!m->outgoing)
            repack_all(&shuffle->with[m->peer][false], wanted, m->bytes, shuffle->size, false);
    skel_memory_hand_back(&buffer);
    free(messages);
}

void skel_shuffle_run(const skel_shuffle *shuffle, const skel_lots *held, const skel_lots *wanted,
                      bool in_turns) {
    const int ranks = shuffle->team->ranks, each = in_turns ? 1 : ranks - 1;
    copy_own(shuffle, held, wanted);
    for (int distance = 1; distance < ranks; distance += each)
        run_turn(shuffle, held, wanted, (skel_range){distance, distance + each});
}

void skel_list_lots(skel_data *data, const skel_parts *parts, skel_access access, skel_lots *lots) {
    lots->count = parts->count;
    for (int p = 0; p < parts->count; p++)
        lots->at[p] = (skel_lot){skel_data_brick(data, parts->at[p].rows), parts->at[p].device,
                                 skel_data_cells(data, parts->at[p], access)};
}

void skel_data_lay_out(skel_data *data, bool in_blocks) {
    if (data->split.is_in_blocks == in_blocks) return;
    if (data->views)
        skel_fail("a container must move between blocks and rows, but is still borrowed by a view; "
                  "call skel_view_end first");
    skel_split split = data->split;
    split.is_in_blocks = in_blocks;
    skel_data moved = skel_temp(data->team, data->type, data->shape, &split);
    skel_parts parts;
    skel_lots held, wanted;
    skel_data_parts(data, false, &parts);
    skel_list_lots(data, &parts, SKEL_READ, &held);
    skel_data_parts(&moved, false, &parts);
    skel_list_lots(&moved, &parts, SKEL_OVERWRITE, &wanted);
    skel_shuffle *shuffle = skel_shuffle_new(data->team, data->type.size,
                                             skel_whole_brick(data->shape), &held, &wanted);
    skel_shuffle_run(shuffle, &held, &wanted, true);
    skel_shuffle_free(shuffle);
    skel_data_replace(data, &moved);
}
