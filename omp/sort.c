/* A stable radix sort on the CPU. One pass over memory deals the items into buckets by their top
   bits, and each bucket is then sorted in cache from its lowest bits up. A bucket that is too large
   for that is dealt again. */
#include "omp/device.h"
#include "omp/items.h"
#include "omp/machine.h"
#include "omp/tasks.h"
#include <stdlib.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, FEW_ITEMS = 24, BATCH = 1024 };

static int bit_length(uint64_t x) { return x ? 64 - __builtin_clzll(x) : 0; }

/* clang-format off */
#define BY_ITEM_SIZE(function, size, ...)                                                          \
    ((size) == 4 ? function(4, __VA_ARGS__) : (size) == 8 ? function(8, __VA_ARGS__) : function(16, __VA_ARGS__))
/* clang-format on */

SKEL_INLINE void insert_each(size_t size, char *items, int64_t count, int low) {
    for (int64_t k = 1; k < count; k++) {
        _Alignas(8) char item[16];
        char *place = items + (size_t)k * size;
        const uint64_t key = skel_item_word(size, memcpy(item, place, size)) >> low;
        for (; place > items && skel_item_word(size, place - size) >> low > key; place -= size)
            memcpy(place, place - size, size);
        memcpy(place, item, size);
    }
}

/* Sorts by two digits of `bits` each from `shift` up, or by one, and returns where the items are.
 */
SKEL_INLINE char *sort_by_digits(size_t size, char *items, char *spare, uint32_t count, int shift,
                                 int bits, int digits) {
    uint32_t next[2][DIGITS];
    const uint32_t mask = (1U << bits) - 1;
    for (int d = 0; d < 2; d++) memset(next[d], 0, (mask + 1) * sizeof **next);
    for (uint32_t k = 0; k < count; k++) {
        const uint64_t word = skel_item_word(size, items + k * size) >> shift;
        next[0][word & mask]++;
        if (digits == 2) next[1][word >> bits & mask]++;
    }
    for (int d = 0; d < digits; d++, shift += bits) {
        uint32_t *const place = next[d];
        if (place[skel_item_word(size, items) >> shift & mask] == count) continue;
        for (uint32_t digit = 0, before = 0; digit <= mask; digit++)
            before += place[digit], place[digit] = before - place[digit];
        _Pragma("GCC unroll 4") for (const char *item = items, *end = items + count * size;
                                     item < end; item += size)
            memcpy(spare + place[skel_item_word(size, item) >> shift & mask]++ * size, item, size);
        char *const sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

static char *sort_in_cache(size_t size, char *items, char *spare, int64_t count, int low, int high);

/* The items are in order from bit `high` up. Sorts those that tie there. */
SKEL_INLINE void sort_ties(size_t size, char *items, char *spare, int64_t count, int low,
                           int high) {
    for (int64_t first = 0, end = 1; end <= count; end++) {
        char *run = items + (size_t)first * size;
        if (end < count &&
            (skel_item_word(size, run) ^ skel_item_word(size, items + (size_t)end * size)) >>
                    high ==
                0)
            continue;
        if (end - first > FEW_ITEMS) {
            const char *sorted = sort_in_cache(size, run, spare, end - first, low, high);
            if (sorted != run) memcpy(run, sorted, (size_t)(end - first) * size);
        } else if (end - first > 1) {
            insert_each(size, run, end - first, low);
        }
        first = end;
    }
}

/* Sorts by the bits from `low` up to `high`, and returns which of the two buffers has the result.
   The top two digits tell nearly all items apart, so the bits below are left to the ties. */
static SKEL_TUNED char *sort_in_cache(size_t size, char *items, char *spare, int64_t count, int low,
                                      int high) {
    if (high == low) return items;
    if (count <= FEW_ITEMS) {
        BY_ITEM_SIZE(insert_each, size, items, count, low);
        return items;
    }
    const int widest = (int)skel_clamp(bit_length((uint64_t)count) - 1, 5, DIGIT_BITS);
    const int digits = high - low > widest ? 2 : 1,
              bits = (int)skel_lesser(skel_divide_up(high - low, digits), widest);
    const int shift = (int)skel_greater(high - digits * bits, low);
    char *sorted =
        digits == 2
            ? BY_ITEM_SIZE(sort_by_digits, size, items, spare, (uint32_t)count, shift, bits, 2)
            : BY_ITEM_SIZE(sort_by_digits, size, items, spare, (uint32_t)count, shift, bits, 1);
    if (shift > low)
        BY_ITEM_SIZE(sort_ties, size, sorted, sorted == items ? spare : items, count, low, shift);
    return sorted;
}

/* The dealing of some of the keys. */
typedef struct {
    skel_item_format format;
    skel_range keys;
    char *items;           /* room for all of the sort's */
    int64_t most_in_cache; /* items */
    int threads, shift;
    int64_t buckets, task_count;
    uint64_t (*bounds)[2]; /* per thread */
    int64_t *places;       /* per thread and bucket: a count, and then where its next item goes */
} dealing;

static skel_range keys_of(const dealing *d, int64_t thread) {
    return skel_slice(d->keys, thread, d->threads, 1);
}

static void bound_task(const void *context, int64_t thread, skel_worker worker SKEL_UNUSED) {
    const dealing *d = context;
    d->bounds[thread][0] = UINT64_MAX;
    skel_bound_codes(&d->format.job, keys_of(d, thread), d->bounds[thread]);
}

SKEL_INLINE void deal_batch(size_t size, bool only_counts, char *restrict to,
                            int64_t *restrict places, const char *items, int64_t count, int shift) {
    _Pragma("GCC unroll 4") for (const char *item = items, *end = items + (size_t)count * size;
                                 item < end; item += size) {
        const size_t place = (size_t)places[skel_item_word(size, item) >> shift]++;
        if (only_counts) continue;
        memcpy(to + place * size, item, size);
        __builtin_prefetch(to + place * size + SKEL_CACHE_LINE, 1, 2);
    }
}

SKEL_INLINE void deal_slice(const dealing *d, int64_t thread, char *batch, bool only_counts) {
    skel_item_format format = d->format;
    format.job.numbers_payload |= only_counts; /* which saves reading it */
    for (skel_range rest = keys_of(d, thread); rest.begin < rest.end; rest.begin += BATCH) {
        const int64_t count = skel_lesser(BATCH, skel_length(rest));
        skel_encode_items(&format, (skel_range){rest.begin, rest.begin + count}, batch);
        BY_ITEM_SIZE(deal_batch, format.size, only_counts, d->items,
                     d->places + thread * d->buckets, batch, count, d->shift);
    }
}

static SKEL_TUNED void count_task(const void *context, int64_t thread, skel_worker worker) {
    deal_slice(context, thread, worker.scratch, true);
}

static SKEL_TUNED void deal_task(const void *context, int64_t thread, skel_worker worker) {
    deal_slice(context, thread, worker.scratch, false);
}

/* After the dealing, the last thread's places are where the buckets end. */
static skel_range bucket_of(const dealing *d, int64_t bucket) {
    const int64_t *ends = d->places + (d->threads - 1) * d->buckets;
    return (skel_range){bucket ? ends[bucket - 1] : d->keys.begin, ends[bucket]};
}

static void finish_task(const void *context, int64_t task, skel_worker worker) {
    const dealing *d = context;
    const skel_item_format *f = &d->format;
    const skel_range buckets = skel_slice((skel_range){0, d->buckets}, task, d->task_count, 1);
    for (int64_t bucket = buckets.begin; bucket < buckets.end; bucket++) {
        const skel_range keys = bucket_of(d, bucket);
        char *items = d->items + (size_t)keys.begin * f->size;
        if (skel_length(keys) <= d->most_in_cache)
            items = sort_in_cache(f->size, items, worker.scratch, skel_length(keys), f->low_bits,
                                  d->shift);
        skel_decode_items(f, keys, items);
    }
}

static void on_each_thread(const dealing *d, void (*run)(const void *, int64_t, skel_worker)) {
    skel_run_tasks(&(skel_tasks){.work = {(uintptr_t)run, (double)skel_length(d->keys)},
                                 .threads = d->threads,
                                 .count = d->threads,
                                 .scratch_bytes = BATCH * d->format.size,
                                 .run = run,
                                 .context = d});
}

/* Sets the format's least code, and returns the bit of the items above which all are equal. */
static int measure(dealing *d) {
    d->bounds = skel_allocate((size_t)d->threads, sizeof *d->bounds);
    on_each_thread(d, bound_task);
    uint64_t least = UINT64_MAX, most = 0;
    for (int thread = 0; thread < d->threads; thread++) {
        if (d->bounds[thread][0] < least) least = d->bounds[thread][0];
        if (d->bounds[thread][1] > most) most = d->bounds[thread][1];
    }
    free(d->bounds);
    d->format.least = least;
    return d->format.low_bits + bit_length(most - least);
}

static void deal(dealing *d) {
    d->places = skel_allocate((size_t)(d->threads * d->buckets), sizeof *d->places);
    on_each_thread(d, count_task);
    for (int64_t bucket = 0, place = d->keys.begin; bucket < d->buckets; bucket++)
        for (int64_t *count = d->places + bucket; count < d->places + d->threads * d->buckets;
             count += d->buckets) {
            place += *count;
            *count = place - *count;
        }
    on_each_thread(d, deal_task);
}

static void sort_alone(const dealing *d, int high) {
    const skel_item_format *f = &d->format;
    const int64_t count = skel_length(d->keys);
    char *items = d->items + (size_t)d->keys.begin * f->size;
    skel_encode_items(f, d->keys, items);
    skel_memory spare =
        skel_memory_borrow(NULL, high > f->low_bits ? (size_t)count * f->size : 0, 1);
    skel_decode_items(f, d->keys,
                      sort_in_cache(f->size, items, spare.bytes, count, f->low_bits, high));
    skel_memory_hand_back(&spare);
}

static void sort_keys(skel_item_format format, skel_range keys, char *items) {
    const int64_t count = skel_length(keys), size = (int64_t)format.size;
    const int64_t cache_bytes = skel_settings.grain ? skel_machine.l2_bytes : 4096;
    dealing d = {
        .format = format, .keys = keys, .items = items, .most_in_cache = cache_bytes / size};
    d.threads = (int)skel_clamp(4 * count / d.most_in_cache, 1, skel_thread_limit());
    const int high = measure(&d), bits = high - format.low_bits;
    if (bits == 0 && !format.job.numbers_payload) return;
    if (bits == 0 || 2 * count <= d.most_in_cache) {
        sort_alone(&d, high);
        return;
    }
    /* Enough to leave two digits, and buckets that are well within the cache. */
    const int wanted = (int)skel_greater(skel_log2_up(32 * count / d.most_in_cache),
                                         bits <= 32 ? bits - 2 * DIGIT_BITS : 0);
    const int dealt = bits <= DIGIT_BITS ? bits : (int)skel_lesser(wanted, DIGIT_BITS);
    d.shift = high - dealt;
    d.buckets = (int64_t)1 << dealt;
    deal(&d);
    d.task_count = skel_lesser(d.buckets, 64 * d.threads);
    skel_run_tasks(&(skel_tasks){.work = {(uintptr_t)finish_task, (double)count},
                                 .threads = d.threads,
                                 .count = d.task_count,
                                 .scratch_bytes = (size_t)cache_bytes,
                                 .run = finish_task,
                                 .context = &d});
    format.job.numbers_payload = false;
    for (int64_t bucket = 0; bucket < d.buckets && dealt < bits; bucket++)
        if (skel_length(bucket_of(&d, bucket)) > d.most_in_cache)
            sort_keys(format, bucket_of(&d, bucket), items);
    free(d.places);
}

void skel_cpu_sort(skel_device *device SKEL_UNUSED, const skel_sort_job *job) {
    if (job->count == 0) return;
    const skel_item_format format = skel_item_format_for(job);
    skel_memory items = skel_memory_borrow(NULL, (size_t)job->count * format.size, 1);
    sort_keys(format, (skel_range){0, job->count}, items.bytes);
    skel_memory_hand_back(&items);
}
