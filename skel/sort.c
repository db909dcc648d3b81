/* Sort. With several ranks or GPUs it is a sample sort: each gets the elements between two keys,
   sorts them, and passes on what lies beyond its share. */
#include "skel/sort.h"

#include "dist/loan.h"
#include "dist/move.h"
#include "omp/tasks.h"
#include "skel/checks.h"
#include "skel/deal.h"
#include <skel/irregular.h>
#include <stdlib.h>
#include <string.h>

/* The hands then differ from their mean size by a few per cent. */
enum { SAMPLES_PER_HAND = 1024, MOST_SAMPLES = 1 << 20 };

skel_order skel_order_of(const skel_type *type, bool descending, const char *role) {
    if (!skel_is_real(type->kind))
        skel_fail("%s must be integers, float or double, not %s", role, skel_say_type(type).text);
    const char letter = skel_kinds[type->kind].letter;
    skel_order order = {.sign = (uint64_t)1 << (8 * type->size - 1)};
    order.largest = order.all = 2 * order.sign - 1;
    order.flip = (letter == 'u' ? 0 : order.sign) ^ (descending ? order.all : 0);
    if (letter != 'f') return order;
    order.flip_if_negative = order.sign - 1;
    order.largest = type->size == sizeof(float) ? 0x7f800000 : 0x7ff0000000000000;
    return order;
}

static void permute(skel_data *data, skel_part part, const skel_sort_job *sorted) {
    skel_loan loan = skel_data_lend(data, part, SKEL_MODIFY);
    skel_memory copy =
        skel_memory_borrow(part.device->memory, (size_t)sorted->count * data->type.size, 1);
    part.device->copy(part.device, copy.bytes, loan.cells, copy.size);
    part.device->take(part.device, &(skel_index_job){.to = loan.cells,
                                                     .from = copy.bytes,
                                                     .source_bytes = copy.size,
                                                     .size = data->type.size,
                                                     .indices = sorted->payload,
                                                     .index_size = sorted->payload_size,
                                                     .count = sorted->count});
    skel_memory_hand_back(&copy);
    skel_loan_return(&loan);
}

/* One array of words moves with the keys. Otherwise their positions do, and the arrays follow. */
static void sort_rows(skel_data *const *arrays, int count, skel_order order, skel_part part) {
    if (skel_length(part.rows) < 2) return;
    skel_loan keys = skel_data_lend(arrays[0], part, SKEL_MODIFY), values = {0};
    skel_sort_job job = {.keys = keys.cells,
                         .key_size = arrays[0]->type.size,
                         .order = order,
                         .count = skel_length(part.rows)};
    skel_memory positions = {0};
    const skel_type *second = count > 1 ? &arrays[1]->type : NULL;
    if (count == 2 && (second->size == 4 || second->size == 8) &&
        second->alignment == second->size) {
        values = skel_data_lend(arrays[1], part, SKEL_MODIFY);
        job.payload = values.cells;
        job.payload_size = second->size;
    } else if (count > 1) {
        job.payload_size = job.count <= INT32_MAX ? 4 : 8;
        positions =
            skel_memory_borrow(part.device->memory, (size_t)job.count * job.payload_size, 1);
        job.payload = positions.bytes;
        job.numbers_payload = true;
    }
    part.device->sort(part.device, &job);
    skel_loan_return(&keys);
    skel_loan_return(&values);
    for (int k = 1; k < count && job.numbers_payload; k++) permute(arrays[k], part, &job);
    skel_memory_hand_back(&positions);
}

/* Equal keys are told apart by their rows, so that they too can be shared out. */
typedef struct {
    uint64_t code;
    int64_t row;
} sample;

static int compare_samples(const void *left, const void *right) {
    const sample *a = left, *b = right;
    return a->code != b->code ? (a->code > b->code) - (a->code < b->code)
                              : (a->row > b->row) - (a->row < b->row);
}

typedef struct {
    const char *keys;
    size_t size;
    skel_range rows;
    skel_order order;
    int hand_count;
    sample *firsts; /* of each hand */
    int32_t *hands;
    int64_t task_count;
} dealer;

static sample sample_at(const dealer *d, int64_t row) {
    return (sample){skel_code_of(d->order, skel_word_at(d->keys, d->size, row - d->rows.begin)),
                    row};
}

/* One sample from each of many equal stretches, at a place that no periodic data keeps step with.
 */
static void choose_firsts(dealer *d, const skel_data *keys) {
    const int64_t length = keys->shape.rows;
    const int64_t count =
        skel_clamp(length / 64, skel_lesser(length, d->hand_count),
                   skel_lesser((int64_t)SAMPLES_PER_HAND * d->hand_count, MOST_SAMPLES));
    d->firsts = skel_allocate((size_t)skel_greater(count, d->hand_count), sizeof *d->firsts);
    for (int64_t k = 0; k < count; k++) {
        const skel_range stretch = skel_slice((skel_range){0, length}, k, count, 1);
        const uint64_t jitter = (uint64_t)k * 0x9e3779b97f4a7c15 >> 24;
        const int64_t row = stretch.begin + (int64_t)(jitter % (uint64_t)skel_length(stretch));
        if (skel_has(d->rows, row)) d->firsts[k] = sample_at(d, row);
    }
    keys->team->transport->merge(keys->team->comm, d->firsts, (size_t)count * sizeof *d->firsts);
    qsort(d->firsts, (size_t)count, sizeof *d->firsts, compare_samples);
    if (count >= d->hand_count)
        for (int hand = 0; hand < d->hand_count; hand++)
            d->firsts[hand] = d->firsts[hand * count / d->hand_count];
    for (int64_t hand = count; hand < d->hand_count; hand++)
        d->firsts[hand] = (sample){UINT64_MAX, INT64_MAX};
}

static SKEL_TUNED void find_hands_task(const void *context, int64_t task,
                                       skel_worker worker SKEL_UNUSED) {
    const dealer d = *(const dealer *)context;
    const skel_range rows = skel_slice(d.rows, task, d.task_count, SKEL_CACHE_LINE);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const sample mine = sample_at(&d, row);
        int hand = 0;
        for (int span = d.hand_count; span > 1; span -= span / 2) {
            const sample first = d.firsts[hand + span / 2];
            const bool is_after =
                (mine.code > first.code) | ((mine.code == first.code) & (row >= first.row));
            hand += -(int)is_after & span / 2;
        }
        d.hands[row - d.rows.begin] = hand;
    }
}

static skel_deal deal_by_key(skel_data *keys, skel_order order, int hands_per_rank,
                             int32_t *hands) {
    dealer d = {.keys = skel_data_host_rows(keys, keys->local, SKEL_READ),
                .size = keys->type.size,
                .rows = keys->local,
                .order = order,
                .hand_count = keys->team->ranks * hands_per_rank,
                .hands = hands};
    choose_firsts(&d, keys);
    skel_tasks tasks = {.work = {(uintptr_t)find_hands_task, (double)skel_length(d.rows) + 1},
                        .run = find_hands_task,
                        .context = &d};
    tasks.count = d.task_count = tasks.threads = skel_threads_for(tasks.work);
    skel_run_tasks(&tasks);
    free(d.firsts);
    return skel_deal_begin(keys->team, hands_per_rank, hands, skel_length(d.rows));
}

/* The device that sorts a rank's hand. */
static skel_device *sorter(const skel_devices *devices, skel_data *const *arrays, int count,
                           int hand) {
    bool on_host = devices->gpu_count == 0 || devices->cpu_share == 1;
    for (int k = 0; k < count; k++) on_host |= arrays[k]->is_streamed;
    return on_host ? devices->host : devices->gpus[hand % devices->gpu_count];
}

static void sample_sort(skel_data *const *arrays, int count, skel_order order, int hands_per_rank) {
    skel_team *team = arrays[0]->team;
    skel_memory hands =
        skel_memory_borrow(NULL, (size_t)skel_length(arrays[0]->local) * sizeof(int32_t), 1);
    skel_deal deal = deal_by_key(arrays[0], order, hands_per_rank, (int32_t *)hands.bytes);
    skel_split split = skel_split_by_shares(team, deal.received);
    skel_data dealt[SKEL_MAX_FIELDS], *list[SKEL_MAX_FIELDS];
    for (int k = 0; k < count; k++) {
        dealt[k] = skel_temp_array(team, arrays[k]->type, &split);
        list[k] = &dealt[k];
        skel_deal_out(&deal, skel_data_host_rows(list[k], dealt[k].local, SKEL_OVERWRITE),
                      skel_data_host_rows(arrays[k], arrays[k]->local, SKEL_READ),
                      dealt[k].type.size);
    }
    skel_memory_hand_back(&hands);
    skel_range rows = {0, split.bounds[team->rank]};
    for (int hand = 0; hand < hands_per_rank; hand++) {
        rows = (skel_range){rows.end, rows.end + skel_hand_size(&deal, hand)};
        sort_rows(list, count, order, (skel_part){sorter(team->devices, list, count, hand), rows});
    }
    for (int k = 0; k < count; k++) {
        skel_data_move(arrays[k], list[k], 0);
        skel_temp_discard(list[k]);
    }
    skel_split_free(&split);
    skel_deal_end(&deal);
}

void skel_run_sort(skel_data *const *arrays, int count, skel_order order) {
    const skel_team *team = arrays[0]->team;
    skel_data_align(arrays, count);
    if (count < 1 || arrays[0]->shape.rows < 2) return;
    const int hands_per_rank =
        (int)skel_team_reduce(team, skel_greater(team->devices->gpu_count, 1), SKEL_REDUCE_MAX);
    if (team->ranks * hands_per_rank > 1)
        sample_sort(arrays, count, order, hands_per_rank);
    else
        sort_rows(arrays, count, order,
                  (skel_part){sorter(team->devices, arrays, count, 0), arrays[0]->local});
}

int skel_list_sorted(skel_data *const inputs[SKEL_MAX_FIELDS + 1],
                     skel_data *arrays[SKEL_MAX_FIELDS]) {
    skel_program program;
    skel_program_begin(&program);
    skel_program_add_inputs(&program, inputs);
    skel_check_array(program.model, "the keys");
    return skel_list_resized(skel_several_outputs(inputs), program.model->team, arrays);
}

void skel_sort_at(const skel_site *site, const skel_sorting *call) {
    skel_enter(site);
    skel_data *arrays[SKEL_MAX_FIELDS];
    const int count = skel_list_sorted(SKEL_INPUT_LIST(call), arrays);
    SKEL_NOTE(number, ".descending", call->descending);
    skel_run_sort(arrays, count, skel_order_of(&arrays[0]->type, call->descending, "the keys"));
}
