/* Gathering, scattering and counting by index on the CPU. */
#include "omp/cells.h"
#include "omp/device.h"
#include "omp/tasks.h"
#include <string.h>

/* Far enough ahead to hide a trip to memory. */
enum { INDICES_AHEAD = 128 };

typedef struct {
    skel_index_job job;
    skel_range wanted;
    int64_t task_count;
} moving;

SKEL_INLINE const char *place_of(const skel_index_job *job, size_t size, size_t index_size,
                                 int64_t k) {
    const int64_t index = skel_index_at(job->indices, index_size, k);
    return (index < 0 ? job->others : job->from) + (size_t)(index < 0 ? ~index : index) * size;
}

SKEL_INLINE void take_slice(size_t size, size_t index_size, skel_index_job job, skel_range slice) {
    if (!job.others && job.source_bytes > 0 &&
        job.source_bytes <= (size_t)skel_machine.l3_bytes / 4) {
        _Pragma("GCC unroll 4") for (int64_t k = slice.begin; k < slice.end; k++)
            memcpy(job.to + (size_t)k * size,
                   job.from + (size_t)skel_index_at(job.indices, index_size, k) * size, size);
        return;
    }
    for (int64_t k = slice.begin; k < slice.end; k++) {
        __builtin_prefetch(
            place_of(&job, size, index_size, skel_lesser(k + INDICES_AHEAD, slice.end - 1)));
        memcpy(job.to + (size_t)k * size, place_of(&job, size, index_size, k), size);
    }
}

static SKEL_TUNED void take_task(const void *context, int64_t task,
                                 skel_worker worker SKEL_UNUSED) {
    const moving *m = context;
    const skel_range slice =
        skel_slice((skel_range){0, m->job.count}, task, m->task_count, SKEL_CACHE_LINE);
    if (m->job.index_size == 4) {
        SKEL_BY_SIZE(take_slice, m->job.size, 4, m->job, slice)
    } else {
        SKEL_BY_SIZE(take_slice, m->job.size, 8, m->job, slice)
    }
}

void skel_cpu_take(skel_device *device SKEL_UNUSED, const skel_index_job *job) {
    moving m = {.job = *job};
    skel_tasks tasks = skel_tasks_for(
        (skel_work){(uintptr_t)take_task + job->size, (double)job->count}, take_task, &m);
    m.task_count = tasks.count;
    skel_run_tasks(&tasks);
}

/* First lists those of a batch that are for `mine`, without a branch, and then writes them. */
SKEL_INLINE void put_within(size_t size, skel_index_job job, int64_t first, skel_range mine) {
    enum { BATCH = 2048 };
    int64_t from[BATCH], to[BATCH];
    for (int64_t start = 0; start < job.count; start += BATCH) {
        int count = 0;
        for (int64_t k = start; k < skel_lesser(start + BATCH, job.count); k++) {
            const int64_t index = skel_index_at(job.indices, job.index_size, k);
            from[count] = k;
            to[count] = index - first;
            count += (uint64_t)(index - mine.begin) < (uint64_t)(mine.end - mine.begin);
        }
        for (int k = 0; k < count; k++) {
            __builtin_prefetch(
                job.to + (size_t)to[skel_lesser(k + INDICES_AHEAD, count - 1)] * size, 1);
            memcpy(job.to + (size_t)to[k] * size, job.from + (size_t)from[k] * size, size);
        }
    }
}

SKEL_INLINE void put_in_cache(size_t size, skel_index_job job, skel_range mine) {
    for (int64_t k = 0; k < job.count; k++) {
        const uint64_t place =
            (uint64_t)(skel_index_at(job.indices, job.index_size, k) - mine.begin);
        if (place < (uint64_t)(mine.end - mine.begin))
            memcpy(job.to + place * size, job.from + (size_t)k * size, size);
    }
}

/* A thread owns a slice of the target, and so can keep the order of equal indices. */
static SKEL_TUNED void put_task(const void *context, int64_t task, skel_worker worker SKEL_UNUSED) {
    const moving *m = context;
    SKEL_BY_SIZE(put_within, m->job.size, m->job, m->wanted.begin,
                 skel_slice(m->wanted, task, m->task_count, 1))
}

SKEL_TUNED void skel_cpu_put(skel_device *device SKEL_UNUSED, const skel_index_job *job,
                             skel_range wanted) {
    /* Every thread would read all indices, which costs more than writing to a cache. */
    if (skel_settings.grain &&
        skel_length(wanted) * (int64_t)job->size <= skel_machine.l3_bytes / 4) {
        SKEL_BY_SIZE(put_in_cache, job->size, *job, wanted)
        return;
    }
    moving m = {.job = *job, .wanted = wanted};
    skel_tasks tasks = skel_tasks_for(
        (skel_work){(uintptr_t)put_task + job->size, (double)job->count}, put_task, &m);
    tasks.count = m.task_count = tasks.threads;
    skel_run_tasks(&tasks);
}

/* Each task has a set of counts, with one more for all that is outside. Few bins have several sets
   that take turns, since an increment must wait for the last one of the same count. */
enum { FEW_BINS = 1024, TURNS = 4, VALUES_AT_ONCE = 2048 };

typedef struct {
    skel_evaluator values;
    int64_t bins, turns, task_count;
    int64_t *sets;
} counting;

static int64_t set_length(const counting *c) {
    return skel_round_up((c->bins + 1) * c->turns, SKEL_CACHE_LINE);
}

SKEL_INLINE void count_values(size_t size, int64_t turns, int64_t *restrict set, uint64_t bins,
                              const char *values, int64_t count) {
    int64_t k = 0;
    for (; k + TURNS <= count; k += TURNS) {
        SKEL_UNROLL for (int turn = 0; turn < TURNS; turn++) {
            const uint64_t bin = (uint64_t)skel_index_at(values, size, k + turn);
            set[(int64_t)(bin < bins ? bin : bins) * turns + turn % turns]++;
        }
    }
    for (; k < count; k++) {
        const uint64_t bin = (uint64_t)skel_index_at(values, size, k);
        set[(int64_t)(bin < bins ? bin : bins) * turns]++;
    }
}

static SKEL_TUNED void count_task(const void *context, int64_t task, skel_worker worker) {
    const counting *c = context;
    int64_t *set = memset(c->sets + task * set_length(c), 0, (size_t)set_length(c) * sizeof *set);
    for (skel_range rest = skel_slice(c->values.job->cells, task, c->task_count, 1);
         rest.begin < rest.end; rest.begin += VALUES_AT_ONCE) {
        const int64_t count = skel_lesser(VALUES_AT_ONCE, skel_length(rest));
        const char *values = skel_values_of(
            &c->values, (skel_range){rest.begin, rest.begin + count}, worker.scratch);
        if (c->turns == 1)
            count_values(c->values.value_size, 1, set, (uint64_t)c->bins, values, count);
        else if (c->values.value_size == sizeof(int32_t))
            count_values(sizeof(int32_t), TURNS, set, (uint64_t)c->bins, values, count);
        else
            count_values(sizeof(int64_t), TURNS, set, (uint64_t)c->bins, values, count);
    }
}

void skel_cpu_count_bins(skel_device *device, const skel_map_job *job, size_t size, int64_t *counts,
                         int64_t bins) {
    const int64_t cells = skel_length(job->cells);
    counting c = {.bins = bins, .turns = bins <= FEW_BINS && cells > 16 * bins ? TURNS : 1};
    skel_evaluator_prepare(&c.values, job, size);
    skel_tasks tasks =
        skel_tasks_for((skel_work){13 * c.values.kind, (double)cells}, count_task, &c);
    const int64_t affordable =
        skel_lesser(skel_budget(device) / (int64_t)sizeof *counts, 2 * cells) / set_length(&c);
    tasks.count = c.task_count = tasks.threads = (int)skel_clamp(affordable, 1, tasks.threads);
    tasks.scratch_bytes = VALUES_AT_ONCE * size;
    skel_memory sets =
        skel_memory_borrow(NULL, (size_t)(c.task_count * set_length(&c)) * sizeof *counts, 1);
    c.sets = (int64_t *)sets.bytes;
    skel_run_tasks(&tasks);
    for (int64_t task = 0; task < c.task_count; task++)
        for (int64_t turn = 0; turn < c.turns; turn++) {
            const int64_t *set = c.sets + task * set_length(&c) + turn;
            for (int64_t bin = 0; bin < bins; bin++) counts[bin] += set[bin * c.turns];
        }
    skel_memory_hand_back(&sets);
}
