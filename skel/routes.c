#include "skel/routes.h"

#include "skel/checks.h"
#include "skel/ready_made.h"
#include "skel/sort.h"
#include <stdlib.h>

void skel_check_indices(skel_data *indices, const skel_data *container) {
    skel_check_container(indices, "the container of indices", SKEL_READ);
    skel_check_same_team(indices, container);
    skel_check_index_type(&indices->type, "the indices");
    const int64_t bad = skel_first_outside(indices, (double)skel_cell_count(container));
    if (bad >= 0)
        skel_fail(
            "the index at position %ld is %.0f, which is outside the container's %ld elements", bad,
            skel_number_at(indices, bad), skel_cell_count(container));
}

/* Sets the slots, and lists the indices that other ranks have, each once. Returns how many. */
static int64_t list_wanted(skel_routes *routes, skel_range own, skel_data *indices) {
    const size_t size = indices->type.size;
    const int64_t count = skel_length(skel_cells_of(indices, indices->local));
    const char *given = skel_data_host_rows(indices, indices->local, SKEL_READ);
    char *slots = skel_data_host_rows(&routes->slots, indices->local, SKEL_OVERWRITE);
    int64_t foreign = 0, distinct = 0;
    for (int64_t k = 0; k < count; k++) foreign += !skel_has(own, skel_index_at(given, size, k));
    int64_t *wanted = routes->wanted = skel_allocate((size_t)foreign + 1, sizeof *wanted);
    int64_t *positions = skel_allocate((size_t)foreign + 1, sizeof *positions);
    for (int64_t k = 0, next = 0; k < count; k++) {
        const int64_t index = wanted[next] = skel_index_at(given, size, k);
        skel_set_word(slots, size, k, (uint64_t)(index - own.begin));
        positions[next] = k;
        next += (index < own.begin) | (index >= own.end);
    }
    skel_device *host = indices->team->devices->host;
    host->sort(host,
               &(skel_sort_job){.keys = (char *)wanted,
                                .payload = (char *)positions,
                                .key_size = sizeof *wanted,
                                .payload_size = sizeof *positions,
                                .order = skel_order_of(&skel_kinds[SKEL_INT64].type, false, ""),
                                .count = foreign});
    for (int64_t k = 0; k < foreign; k++) {
        if (distinct == 0 || wanted[k] != wanted[distinct - 1]) wanted[distinct++] = wanted[k];
        skel_set_word(slots, size, positions[k], ~(uint64_t)(distinct - 1));
    }
    free(positions);
    return distinct;
}

/* Sends each rank its stretch of `outgoing`, and gets each one's stretch of `incoming`. */
static void swap_stretches(const skel_team *team, void *outgoing, const int64_t *out_starts,
                           void *incoming, const int64_t *in_starts, size_t size) {
    skel_message *messages = skel_allocate(2 * (size_t)team->ranks, sizeof *messages);
    int count = 0;
    for (int rank = 0; rank < team->ranks; rank++)
        for (int sends = 0; sends < 2; sends++) {
            const int64_t *start = (sends ? out_starts : in_starts) + rank;
            if (start[1] > start[0])
                messages[count++] = (skel_message){
                    rank, sends, (char *)(sends ? outgoing : incoming) + (size_t)start[0] * size,
                    (size_t)(start[1] - start[0]) * size};
        }
    skel_team_exchange(team, messages, count);
    free(messages);
}

skel_routes skel_routes_new(const skel_data *source, skel_data *indices) {
    const skel_team *team = source->team;
    const size_t ranks = (size_t)team->ranks;
    skel_routes routes = {.source_age = source->split.age,
                          .index_age = indices->split.age,
                          .wanted_of = skel_allocate(ranks + 1, sizeof(int64_t)),
                          .served_to = skel_allocate(ranks + 1, sizeof(int64_t)),
                          .slots = skel_temp_like(indices, indices->type)};
    const skel_range own = skel_cells_of(source, source->local);
    const int64_t distinct = list_wanted(&routes, own, indices);
    int64_t *counts = skel_allocate(ranks, sizeof *counts);
    for (int rank = 0; rank < team->ranks; rank++) {
        const int64_t end = skel_cells_of(source, skel_rows_of_rank(source, rank)).end;
        routes.wanted_of[rank + 1] = skel_count_up_to(routes.wanted, distinct, end - 1);
        counts[rank] = routes.wanted_of[rank + 1] - routes.wanted_of[rank];
    }
    team->transport->all_to_all(team->comm, counts, routes.served_to + 1, sizeof *counts);
    free(counts);
    for (size_t rank = 0; rank < ranks; rank++)
        routes.served_to[rank + 1] += routes.served_to[rank];
    routes.served = skel_allocate((size_t)routes.served_to[ranks], sizeof *routes.served);
    swap_stretches(team, routes.wanted, routes.wanted_of, routes.served, routes.served_to,
                   sizeof(int64_t));
    for (int64_t k = 0; k < routes.served_to[ranks]; k++) routes.served[k] -= own.begin;
    return routes;
}

void skel_routes_free(skel_routes *routes) {
    if (!routes->wanted) return;
    free(routes->wanted);
    free(routes->served);
    free(routes->wanted_of);
    free(routes->served_to);
    skel_temp_discard(&routes->slots);
    routes->wanted = NULL;
}

/* If one GPU has all of the rank's rows, only the elements that are asked for leave it. */
static void collect_served(const skel_routes *routes, skel_data *source,
                           const skel_memory *outbox) {
    skel_parts parts;
    skel_data_parts(source, false, &parts);
    if (parts.count > 1) skel_data_parts(source, true, &parts);
    skel_device *device = parts.at->device;
    skel_index_job job = {.to = outbox->bytes,
                          .from = skel_data_cells(source, *parts.at, SKEL_READ),
                          .size = source->type.size,
                          .indices = (const char *)routes->served,
                          .index_size = sizeof *routes->served,
                          .count = routes->served_to[source->team->ranks]};
    if (!skel_is_gpu(device)) {
        device->take(device, &job);
        return;
    }
    skel_memory indices = skel_upload(device, job.indices, (size_t)job.count * job.index_size),
                taken = skel_memory_borrow(device->memory, outbox->size, 1);
    job.indices = indices.bytes;
    job.to = taken.bytes;
    device->take(device, &job);
    skel_copy_now(device, outbox->bytes, taken.bytes, taken.size);
    skel_memory_hand_back(&indices);
    skel_memory_hand_back(&taken);
}

skel_memory skel_routes_fetch(const skel_routes *routes, skel_data *source) {
    const skel_team *team = source->team;
    const size_t size = source->type.size;
    skel_memory outbox = skel_memory_borrow(NULL, (size_t)routes->served_to[team->ranks] * size, 1),
                inbox = skel_memory_borrow(NULL, (size_t)routes->wanted_of[team->ranks] * size, 1);
    if (outbox.size > 0) collect_served(routes, source, &outbox);
    swap_stretches(team, outbox.bytes, routes->served_to, inbox.bytes, routes->wanted_of, size);
    skel_memory_hand_back(&outbox);
    return inbox;
}
