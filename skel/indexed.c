/* Gather and scatter by an array of indices. */
#include "dist/loan.h"
#include "dist/move.h"
#include "skel/checks.h"
#include "skel/deal.h"
#include "skel/plan.h"
#include <stdlib.h>

/* The rank's rows of a container, in memory that no output of the call shares. */
static skel_loan lend_to_read(skel_data *data, skel_device *device, const skel_data *written) {
    const skel_part all = {device, data->local};
    if (data != written) return skel_data_lend(data, all, SKEL_READ);
    skel_loan loan = {.copy = skel_memory_borrow(device->memory, data->host.size, 1)};
    skel_data_copy_out(data, all, loan.copy.bytes);
    loan.cells = loan.copy.bytes;
    return loan;
}

/* `slots` are as in skel_routes, and `fetched` has the wanted elements. */
static void take_here(skel_data *out, skel_data *source, skel_data *slots,
                      const skel_memory *fetched) {
    skel_parts parts;
    skel_data_parts(out, out->is_streamed || source->is_streamed || slots->is_streamed, &parts);
    skel_loan sources[SKEL_MAX_PARTS];
    for (int p = 0; p < parts.count; p++)
        sources[p] = lend_to_read(source, parts.at[p].device, out);
    for (int p = parts.count - 1; p >= 0; p--) {
        const skel_part part = parts.at[p];
        skel_memory others = {0};
        if (skel_is_gpu(part.device) && fetched->size)
            others = skel_upload(part.device, fetched->bytes, fetched->size);
        skel_index_job job = {.from = sources[p].cells,
                              .others = others.bytes ? others.bytes : fetched->bytes,
                              .size = out->type.size,
                              .source_bytes =
                                  (size_t)(skel_length(source->local) * source->row_bytes),
                              .indices = skel_data_cells(slots, part, SKEL_READ),
                              .index_size = slots->type.size,
                              .count = skel_length(skel_cells_of(out, part.rows))};
        job.to = skel_data_cells(out, part, SKEL_OVERWRITE);
        part.device->take(part.device, &job);
        skel_memory_hand_back(&others);
        skel_loan_return(&sources[p]);
    }
}

static void take_by_routes(skel_data *out, skel_data *source, skel_routes *routes) {
    skel_memory fetched = skel_routes_fetch(routes, source);
    take_here(out, source, &routes->slots, &fetched);
    skel_memory_hand_back(&fetched);
}

/* A copy of the source that is hardly longer than a rank's indices costs less than routes. */
static bool is_dense(const skel_data *indices, const skel_data *source) {
    enum { CELLS_PER_INDEX = 4 };
    return skel_cell_count(source) <=
           CELLS_PER_INDEX * (skel_cell_count(indices) / source->team->ranks);
}

static void take_from_copy(skel_data *out, skel_data *source, skel_data *indices) {
    const skel_range all = {0, source->shape.rows};
    skel_range *wanted = skel_allocate((size_t)source->team->ranks, sizeof *wanted);
    skel_repeat(wanted, &all, sizeof all, source->team->ranks);
    skel_data copy = skel_temp_excerpt(source, all);
    skel_data_fetch(&copy, source, wanted, 0);
    take_here(out, &copy, indices, &(skel_memory){0});
    skel_temp_discard(&copy);
    free(wanted);
}

static void prepare_take(skel_data *out, const skel_data *source, skel_data *indices) {
    skel_check_container(out, "the output", SKEL_OVERWRITE);
    skel_check_alike(out, "the output", indices, "the container of indices");
    skel_check_type(out, "the output", &source->type, "the source");
    skel_data_align((skel_data *[]){out, indices}, 2);
}

void skel_take_at(const skel_site *site, skel_data *out, skel_data *source, skel_data *indices) {
    skel_enter(site);
    skel_check_container(source, "the source", SKEL_READ);
    skel_check_indices(indices, source);
    prepare_take(out, source, indices);
    if (out->team->ranks == 1) {
        take_here(out, source, indices, &(skel_memory){0});
        return;
    }
    if (is_dense(indices, source)) {
        take_from_copy(out, source, indices);
        return;
    }
    skel_routes routes = skel_routes_new(source, indices);
    take_by_routes(out, source, &routes);
    skel_routes_free(&routes);
}

void skel_take_planned_at(const skel_site *site, skel_data *out, skel_data *source,
                          skel_plan *plan) {
    skel_enter(site);
    skel_check_plan(plan, source);
    prepare_take(out, source, skel_plan_indices(plan));
    if (out->team->ranks == 1)
        take_here(out, source, skel_plan_indices(plan), &(skel_memory){0});
    else
        take_by_routes(out, source, skel_plan_routes(plan, source));
}

/* Each device looks through all of the rank's pairs of index and value for those of its part. */
static void put_here(skel_data *target, skel_data *indices, skel_data *values) {
    const int64_t count = skel_length(skel_cells_of(indices, indices->local));
    skel_parts parts;
    skel_data_parts(target, indices->is_streamed || values->is_streamed, &parts);
    if (count == 0) return;
    skel_loan where[SKEL_MAX_PARTS], what[SKEL_MAX_PARTS];
    for (int p = 0; p < parts.count; p++) {
        where[p] = lend_to_read(indices, parts.at[p].device, target);
        what[p] = lend_to_read(values, parts.at[p].device, target);
    }
    for (int p = parts.count - 1; p >= 0; p--) {
        const skel_part part = parts.at[p];
        const skel_index_job job = {.to = skel_data_cells(target, part, SKEL_MODIFY),
                                    .from = what[p].cells,
                                    .size = target->type.size,
                                    .indices = where[p].cells,
                                    .index_size = indices->type.size,
                                    .count = count};
        part.device->put(part.device, &job, skel_cells_of(target, part.rows));
        skel_loan_return(&where[p]);
        skel_loan_return(&what[p]);
    }
}

static void put_through_owners(skel_data *target, skel_data *indices, skel_data *values) {
    skel_team *team = target->team;
    const int64_t count = skel_length(skel_cells_of(indices, indices->local));
    const char *given = skel_data_host_rows(indices, indices->local, SKEL_READ);
    skel_memory memory = skel_memory_borrow(NULL, (size_t)count * sizeof(int32_t), 1);
    int32_t *owners = (int32_t *)memory.bytes;
    for (int64_t k = 0; k < count; k++) {
        const int64_t index = skel_index_at(given, indices->type.size, k);
        int owner = 0;
        for (int span = team->ranks; span > 1; span -= span / 2)
            owner += -(int)(index >= target->split.bounds[owner + span / 2] * target->row_cells) &
                     span / 2;
        owners[k] = owner;
    }
    skel_deal deal = skel_deal_begin(team, 1, owners, count);
    skel_split split = skel_split_by_shares(team, deal.received);
    skel_data dealt[2], *const pair[2] = {indices, values};
    for (int k = 0; k < 2; k++) {
        dealt[k] = skel_temp_array(team, pair[k]->type, &split);
        skel_deal_out(&deal, skel_data_host_rows(&dealt[k], dealt[k].local, SKEL_OVERWRITE),
                      skel_data_host_rows(pair[k], pair[k]->local, SKEL_READ), pair[k]->type.size);
    }
    put_here(target, &dealt[0], &dealt[1]);
    for (int k = 0; k < 2; k++) skel_temp_discard(&dealt[k]);
    skel_split_free(&split);
    skel_deal_end(&deal);
    skel_memory_hand_back(&memory);
}

void skel_put_at(const skel_site *site, skel_data *target, skel_data *indices, skel_data *values) {
    skel_enter(site);
    skel_check_container(target, "the target", SKEL_MODIFY);
    skel_check_container(values, "the container of values", SKEL_READ);
    skel_check_indices(indices, target);
    skel_check_alike(indices, "the container of indices", values, "the container of values");
    skel_check_type(target, "the target", &values->type, "a value");
    skel_data_align((skel_data *[]){indices, values}, 2);
    if (target->team->ranks == 1)
        put_here(target, indices, values);
    else
        put_through_owners(target, indices, values);
}
