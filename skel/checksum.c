/* The checksum of a container: the hashes of its elements in canonical form, and of its shape. */
#include "dist/element.h"
#include "dist/hash.h"
#include "omp/tasks.h"
#include "skel/checks.h"
#include <stdatomic.h>

enum { BATCH_BYTES = 8192 };

typedef struct {
    const char *cells;
    skel_range elements;
    size_t size;
    skel_layout layout;
    int64_t batch, task_count;
    _Atomic uint64_t *total;
} summing;

static void sum_task(const void *context, int64_t task, skel_worker worker) {
    const summing *s = context;
    const skel_range slice = skel_slice(s->elements, task, s->task_count, 1);
    uint64_t sum = 0;
    for (int64_t first = slice.begin; first < slice.end; first += s->batch) {
        const int64_t count = skel_lesser(s->batch, slice.end - first);
        skel_copy_canonically(worker.scratch,
                              s->cells + (size_t)(first - s->elements.begin) * s->size, count,
                              s->size, s->layout);
        sum += skel_sum_hashes(worker.scratch, s->size, first, count);
    }
    *s->total += sum;
}

uint64_t skel_checksum_at(const skel_site *site, skel_data *data) {
    skel_enter(site);
    skel_check_container(data, "the container", SKEL_READ);
    const skel_shape shape = data->shape;
    _Atomic uint64_t total = 0;
    summing s = {.layout = skel_layout_of(&data->type),
                 .elements = skel_cells_of(data, data->local),
                 .size = data->type.size,
                 .batch = skel_divide_up(BATCH_BYTES, (int64_t)data->type.size),
                 .total = &total};
    s.cells = skel_data_host_rows(data, data->local, SKEL_READ);
    skel_tasks tasks = {.work = {(uintptr_t)sum_task + s.size, (double)skel_length(s.elements)},
                        .scratch_bytes = (size_t)s.batch * s.size,
                        .run = sum_task,
                        .context = &s};
    tasks.count = s.task_count = tasks.threads = skel_threads_for(tasks.work);
    if (tasks.work.cells > 0) skel_run_tasks(&tasks);

    uint64_t sum = (uint64_t)skel_team_reduce(data->team, (int64_t)total, SKEL_REDUCE_SUM);
    sum = skel_hash(skel_hash(sum, (uint64_t)shape.dims), (uint64_t)shape.rows);
    sum = skel_hash(sum, (uint64_t)shape.cols);
    return shape.dims == 3 ? skel_hash(sum, (uint64_t)shape.layers) : sum;
}
