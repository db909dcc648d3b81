/* The checksum: the sum, modulo 2^64, of a hash of every word of every element with its place. A
   sum does not care who adds which terms. */
#include "dist/element.h"
#include "dist/settings.h"
#include "omp/tasks.h"
#include "skel/checks.h"
#include <stdatomic.h>

enum { BATCH_BYTES = 8192 };

/* SplitMix64's increment and finaliser. */
SKEL_INLINE uint64_t hash(uint64_t word, uint64_t place) {
    uint64_t x = word + (place + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

#define SUM_WORDS(Word)                                                                            \
    for (size_t k = 0; k < count; k++) sum += hash(((const Word *)words)[k], first + k)

#define DEFINE_SUM(isa, target, vector_bytes, unused)                                              \
    SKEL_LOOP target uint64_t sum_##isa(const void *words, size_t word_size, size_t count,         \
                                        uint64_t first) {                                          \
        uint64_t sum = 0;                                                                          \
        switch (word_size) {                                                                       \
        case 1: SUM_WORDS(uint8_t); break;                                                         \
        case 2: SUM_WORDS(uint16_t); break;                                                        \
        case 4: SUM_WORDS(uint32_t); break;                                                        \
        default: SUM_WORDS(uint64_t); break;                                                       \
        }                                                                                          \
        return sum;                                                                                \
    }
SKEL_FOR_ISAS(DEFINE_SUM, ~)

static uint64_t (*const sum_words[])(const void *, size_t, size_t, uint64_t) = SKEL_ISA_TABLE(sum);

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
    const size_t word_size = (size_t)skel_lowest_bit((int64_t)s->size | 8),
                 words = s->size / word_size;
    uint64_t sum = 0;
    for (int64_t first = slice.begin; first < slice.end; first += s->batch) {
        const int64_t count = skel_lesser(s->batch, slice.end - first);
        skel_copy_canonically(worker.scratch,
                              s->cells + (size_t)(first - s->elements.begin) * s->size, count,
                              s->size, s->layout);
        sum += sum_words[skel_isa()](worker.scratch, word_size, (size_t)count * words,
                                     (size_t)first * words);
    }
    *s->total += sum;
}

uint64_t skel_checksum_at(const skel_site *site, skel_data *data) {
    skel_enter(site);
    skel_check_container(data, "the container", SKEL_READ);
    const skel_shape shape = data->shape;
    _Atomic uint64_t total = 0;
    summing s = {.layout = skel_layout_of(&data->type),
                 .elements = {data->local.begin * shape.cols, data->local.end * shape.cols},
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

    const uint64_t sum = (uint64_t)skel_team_reduce(data->team, (int64_t)total, SKEL_REDUCE_SUM);
    return hash(hash(hash(sum, (uint64_t)shape.dims), (uint64_t)shape.rows), (uint64_t)shape.cols);
}
