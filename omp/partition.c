#include "omp/partition.h"

#include "dist/element.h"
#include "omp/tasks.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    const skel_partition *partition;
    char *const *places;
    const char *from;
    size_t size;
} moving;

static skel_range slice_of(const skel_partition *p, int64_t task) {
    return skel_slice((skel_range){0, p->count}, task, p->slice_count, 1);
}

/* Four sets of counts, since an increment must wait for the last one of the same count. */
static void count_task(const void *context, int64_t task, skel_worker worker) {
    const skel_partition *p = context;
    int64_t(*counts)[4] = memset(worker.scratch, 0, (size_t)p->pile_count * sizeof *counts);
    const skel_range slice = slice_of(p, task);
    for (int64_t k = slice.begin; k < slice.end; k++) counts[p->piles[k]][k % 4]++;
    for (int pile = 0; pile < p->pile_count; pile++)
        p->before[(task + 1) * p->pile_count + pile] =
            counts[pile][0] + counts[pile][1] + counts[pile][2] + counts[pile][3];
}

skel_partition skel_partition_begin(const int32_t *piles, int64_t count, int pile_count) {
    skel_partition p = {.piles = piles, .count = count, .pile_count = pile_count};
    skel_tasks tasks = {.work = {(uintptr_t)count_task, (double)count + 1},
                        .scratch_bytes = 4 * (size_t)pile_count * sizeof(int64_t),
                        .run = count_task,
                        .context = &p};
    tasks.count = p.slice_count = tasks.threads = skel_threads_for(tasks.work);
    const int64_t entries = (int64_t)(p.slice_count + 1) * pile_count;
    p.before = skel_allocate((size_t)entries, sizeof *p.before);
    skel_run_tasks(&tasks);
    for (int64_t k = pile_count; k < entries; k++) p.before[k] += p.before[k - pile_count];
    return p;
}

SKEL_INLINE void move_slice(size_t size, char **restrict next, const int32_t *restrict piles,
                            const char *from, skel_range slice) {
    for (int64_t k = slice.begin; k < slice.end; k++) {
        char *to = next[piles[k]];
        next[piles[k]] = to + size;
        memcpy(to, from + (size_t)k * size, size);
    }
}

static SKEL_TUNED void move_task(const void *context, int64_t task, skel_worker worker) {
    const moving *m = context;
    const skel_partition *p = m->partition;
    char **next = (char **)worker.scratch;
    for (int pile = 0; pile < p->pile_count; pile++)
        next[pile] = m->places[pile] + (size_t)p->before[task * p->pile_count + pile] * m->size;
    SKEL_BY_SIZE(move_slice, m->size, next, p->piles, m->from, slice_of(p, task));
}

void skel_partition_move(const skel_partition *partition, char *const *places, const char *from,
                         size_t size) {
    skel_run_tasks(&(skel_tasks){.work = {(uintptr_t)move_task, (double)partition->count + 1},
                                 .threads = partition->slice_count,
                                 .count = partition->slice_count,
                                 .scratch_bytes = (size_t)partition->pile_count * sizeof *places,
                                 .run = move_task,
                                 .context = &(moving){partition, places, from, size}});
}

void skel_partition_end(skel_partition *partition) { free(partition->before); }
