/* Broadcasting and permuting partitions, and gathering on every rank. */
#include "dist/rearrange.h"
#include "skel/result.h"
#include <skel/rearrange.h>
#include <stdlib.h>

static void check_partitions(const skel_data *out, const skel_data *in, int64_t count) {
    skel_check_alike(out, "the output", in, "the input");
    SKEL_NOTE(number, "count", count);
    if (count < 1 || in->shape.rows % count)
        skel_fail("%ld %s do not make %ld equal partitions", in->shape.rows,
                  in->shape.dims == 1 ? "elements" : "rows", count);
}

static skel_range partition_of(const skel_data *data, int64_t count, int64_t k) {
    const int64_t rows = data->shape.rows / count;
    return (skel_range){k * rows, (k + 1) * rows};
}

static void pick_on_one_device(skel_data *to, skel_data *from, skel_part all, int64_t count,
                               const int64_t *sources) {
    skel_memory table = {0};
    if (skel_is_gpu(all.device))
        table = skel_upload(all.device, sources, (size_t)count * sizeof *sources);
    skel_copy_job job = skel_copy_job_for(to, count, skel_cell_count(to) / count);
    job.from = skel_data_cells(from, all, SKEL_READ);
    job.to = skel_data_cells(to, all, SKEL_OVERWRITE);
    job.sources = table.bytes ? (const int64_t *)table.bytes : sources;
    all.device->rearranger->copy_rows(all.device, &job);
    skel_memory_hand_back(&table);
}

/* Partition k of the output becomes partition sources[k] of the input. */
static void pick_partitions(skel_data *out, skel_data *in, int64_t count, const int64_t *sources) {
    skel_data temp, *const to = skel_result_begin(out, out == in, in->shape, &temp);
    skel_device *device = skel_sole_device(to, in);
    if (device) {
        pick_on_one_device(to, in, (skel_part){device, in->local}, count, sources);
    } else {
        skel_memory memory = skel_memory_borrow(NULL, (size_t)count * sizeof(skel_row_run), 1);
        skel_row_run *runs = (skel_row_run *)memory.bytes;
        for (int64_t k = 0, rows = in->shape.rows / count; k < count; k++)
            runs[k] = (skel_row_run){skel_shifted((skel_range){0, rows}, sources[k] * rows),
                                     (k - sources[k]) * rows};
        skel_data_move_runs(to, in, runs, count);
        skel_memory_hand_back(&memory);
    }
    skel_result_end(out, to);
}

/* Row i of the part becomes row i % `period` of the pattern, which is on the part's device. */
static void repeat_rows(skel_data *out, skel_part part, const char *pattern, int64_t period) {
    char *cells = skel_data_cells(out, part, SKEL_OVERWRITE);
    for (skel_range rest = part.rows; rest.begin < rest.end;) {
        const int64_t first = rest.begin % period,
                      rows = skel_lesser(period - first, skel_length(rest));
        skel_copy_job job = skel_copy_job_for(out, first ? 1 : skel_length(rest) / rows,
                                              skel_cells_of(out, (skel_range){0, rows}).end);
        job.to = cells + (rest.begin - part.rows.begin) * out->row_bytes;
        job.from = pattern + first * out->row_bytes;
        job.from_pitch = 0;
        part.device->rearranger->copy_rows(part.device, &job);
        rest.begin += job.rows * rows;
    }
}

/* Every rank gets the partition once, and repeats it. `out` may be `in`. */
static void broadcast_and_repeat(skel_data *out, skel_data *in, skel_range source) {
    const int64_t period = skel_length(source);
    const bool holds_one = out->local.begin % period == 0 && skel_length(out->local) == period;
    if (holds_one && !out->shares && !in->shares) {
        skel_data_all_gather(in, source, skel_data_host_rows(out, out->local, SKEL_MODIFY));
        return;
    }
    skel_memory pattern = skel_memory_borrow(NULL, (size_t)(period * in->row_bytes), 1);
    skel_data_all_gather(in, source, pattern.bytes);
    skel_parts parts;
    skel_data_parts(out, false, &parts);
    for (int p = parts.count - 1; p >= 0; p--) {
        skel_memory on_gpu = {0};
        if (skel_is_gpu(parts.at[p].device))
            on_gpu = skel_upload(parts.at[p].device, pattern.bytes, pattern.size);
        repeat_rows(out, parts.at[p], on_gpu.bytes ? on_gpu.bytes : pattern.bytes, period);
        skel_memory_hand_back(&on_gpu);
    }
    skel_memory_hand_back(&pattern);
}

/* A rank's copy of the partition must not exceed its share, and should be little of the work,
   unless it is the rank's whole result. */
static bool is_worth_repeating(int64_t count, int ranks) {
    return ranks == 1 ? count >= 64 : count == ranks || count > skel_greater(ranks, 8);
}

void skel_broadcast_partition_at(const skel_site *site, skel_data *out, skel_data *in,
                                 int64_t count, int64_t source) {
    skel_enter(site);
    skel_check_move(out, in);
    check_partitions(out, in, count);
    SKEL_NOTE(number, "source", source);
    if (source < 0 || source >= count)
        skel_fail("there is no partition %ld among %ld", source, count);
    if (skel_cell_count(in) == 0) return;
    if (is_worth_repeating(count, in->team->ranks)) {
        broadcast_and_repeat(out, in, partition_of(in, count, source));
        return;
    }
    int64_t *sources = skel_allocate((size_t)count, sizeof *sources);
    skel_repeat(sources, &source, sizeof source, count);
    pick_partitions(out, in, count, sources);
    free(sources);
}

/* In memory that is to be handed back. */
static skel_memory inverse_of(const int64_t *targets, int64_t count) {
    skel_memory memory = skel_memory_borrow(NULL, (size_t)count * sizeof(int64_t), 1);
    int64_t *sources = (int64_t *)memory.bytes;
    skel_repeat(sources, &(int64_t){-1}, sizeof *sources, count);
    for (int64_t k = 0; k < count; k++) {
        const int64_t target = targets[k];
        const bool exists = target >= 0 && target < count;
        const int64_t rival = exists ? sources[target] : -1;
        if (!exists || rival >= 0) skel_memory_hand_back(&memory);
        if (!exists) skel_fail("partition %ld goes to %ld, but there are %ld", k, target, count);
        if (rival >= 0) skel_fail("partitions %ld and %ld both go to %ld", rival, k, target);
        sources[target] = k;
    }
    return memory;
}

static int64_t hash_of(const int64_t *numbers, int64_t count) {
    uint64_t hash = 0;
    for (int64_t k = 0; k < count; k++) hash = hash * 1000003 + (uint64_t)numbers[k];
    return (int64_t)hash;
}

void skel_permute_partitions_at(const skel_site *site, skel_data *out, skel_data *in, int64_t count,
                                size_t capacity, const int64_t *targets) {
    skel_enter(site);
    skel_check_move(out, in);
    check_partitions(out, in, count);
    skel_check_room(targets, capacity, count, sizeof *targets, "the list of targets");
    SKEL_NOTE(number, "hash of the targets", hash_of(targets, count));
    skel_memory sources = inverse_of(targets, count);
    if (skel_cell_count(in) > 0) pick_partitions(out, in, count, (const int64_t *)sources.bytes);
    skel_memory_hand_back(&sources);
}

void skel_all_gather_at(const skel_site *site, skel_data *data, skel_buffer facts, void *buffer) {
    SKEL_ENTER_WITH(site, data, SKEL_READ);
    skel_check_buffer_type(data, facts);
    skel_check_room(buffer, facts.capacity, skel_cell_count(data), data->type.size, "the buffer");
    skel_data_all_gather(data, (skel_range){0, data->shape.rows}, buffer);
}
