/* Scans, filters and expansions. Threads add up a tile each, share their sums, and then write the
   tile's results while it is still in cache. */
#include "irregular.h"

#include <mpi.h>
#include <omp.h>

enum { TILE = 1 << 16, LEAST_FOR_THREADS = 1 << 13 };

typedef struct {
    void *to;
    const void *from;
    const int32_t *counts;
    float (*join)(float, float);
    bool (*keeps)(float);
    const int32_t *keys;
    int32_t *to_keys;
    int64_t first, total; /* the global index of this rank's first element; the elements of all */
} operands;

/* Sums are passed as doubles, which hold every float and every count. */
typedef double tile_sum(operands o, int64_t begin, int64_t end);
typedef double tile_writer(operands o, int64_t begin, int64_t end, double before);

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

/* Returns `before` plus the sum of all tiles. */
static double in_tiles(operands o, int64_t n, tile_sum *sum, tile_writer *write, double before) {
    const int threads = omp_get_max_threads();
    if (threads == 1 || n < LEAST_FOR_THREADS) return write(o, 0, n, before);
    const int64_t tile = smaller(TILE, (n + threads - 1) / threads);
    double sums[2][threads]; /* used in turn, so that a round needs one barrier */
#pragma omp parallel firstprivate(o)
    {
        const int me = omp_get_thread_num();
        double carry = before;
        for (int64_t first = 0, turn = 0; first < n; first += threads * tile, turn ^= 1) {
            const int64_t begin = smaller(first + me * tile, n), end = smaller(begin + tile, n);
            sums[turn][me] = sum(o, begin, end);
#pragma omp barrier
            for (int t = 0; t < threads; t++) {
                if (t == me) write(o, begin, end, carry);
                carry += sums[turn][t];
            }
        }
#pragma omp master
        before = carry;
    }
    return before;
}

static double sum_of_earlier_ranks(const slab *x, double own) {
    double earlier = 0;
    if (x->ranks > 1) MPI_Exscan(&own, &earlier, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return x->rank ? earlier : 0;
}

static void scan(operands o, const slab *x, tile_sum *sum, tile_writer *write) {
    const int64_t n = slab_cells(x);
    double own = 0;
    if (x->rank < x->ranks - 1) {
#pragma omp parallel for reduction(+ : own)
        for (int64_t begin = 0; begin < n; begin += TILE)
            own += sum(o, begin, smaller(begin + TILE, n));
    }
    in_tiles(o, n, sum, write, sum_of_earlier_ranks(x, own));
}

static void compact(slab *out, operands o, const slab *x, tile_sum *count, tile_writer *write) {
    const double written = in_tiles(o, slab_cells(x), count, write, 0);
    out->layout.rows = (int64_t)written;
    out->layout.first_row = (int64_t)sum_of_earlier_ranks(x, written);
}

/* clang accepts these, but reports that it cannot vectorise the loop. */
#ifdef __clang__
#define VECTOR_SCAN
#define SCAN_STEP
#else
#define VECTOR_SCAN _Pragma("omp simd reduction(inscan, + : sum)")
#define SCAN_STEP _Pragma("omp scan inclusive(sum)")
#endif

/* clang-format off */
#define DEFINE_SCAN(name, T)                                                                       \
    static double sum_##name(operands o, int64_t begin, int64_t end) {                             \
        const T *const from = o.from;                                                              \
        T sum = 0;                                                                                 \
        _Pragma("omp simd reduction(+ : sum)")                                                     \
        for (int64_t i = begin; i < end; i++) sum += from[i];                                      \
        return sum;                                                                                \
    }                                                                                              \
    static double write_##name(operands o, int64_t begin, int64_t end, double before) {            \
        const T *const from = (const T *)o.from + begin;                                           \
        T *const to = (T *)o.to + begin, sum = (T)before;                                          \
        VECTOR_SCAN for (int64_t i = 0; i < end - begin; i++) {                                    \
            sum += from[i];                                                                        \
            SCAN_STEP to[i] = sum;                                                                 \
        }                                                                                          \
        return sum;                                                                                \
    }                                                                                              \
    void baseline_scan_##name(const slab *out, const slab *x) {                                    \
        scan((operands){.to = out->cells, .from = x->cells}, x, sum_##name, write_##name);         \
    }
DEFINE_SCAN(floats, float)
DEFINE_SCAN(integers, int32_t)
/* clang-format on */

static double sum_through_pointer(operands o, int64_t begin, int64_t end) {
    const float *const from = o.from;
    float sum = 0;
    for (int64_t i = begin; i < end; i++) sum = o.join(sum, from[i]);
    return sum;
}

static double scan_through_pointer(operands o, int64_t begin, int64_t end, double before) {
    const float *const from = o.from;
    float *const to = o.to, sum = (float)before;
    for (int64_t i = begin; i < end; i++) to[i] = sum = o.join(sum, from[i]);
    return sum;
}

void baseline_pointer_scan(const slab *out, const slab *x, float (*join)(float, float)) {
    scan((operands){out->cells, x->cells, .join = join}, x, sum_through_pointer,
         scan_through_pointer);
}

static inline double count_kept(operands o, int64_t begin, int64_t end, bool (*keeps)(float)) {
    const float *const from = o.from;
    int count = 0;
    for (int64_t i = begin; i < end; i++) count += keeps(from[i]);
    return count;
}

/* Without branches. It ends on an element that is kept, so as not to write into the next tile's. */
static inline double copy_kept(operands o, int64_t begin, int64_t end, double before,
                               bool (*keeps)(float)) {
    const float *const from = o.from;
    float *const to = o.to;
    int64_t next = (int64_t)before;
    while (end > begin && !keeps(from[end - 1])) end--;
    for (int64_t i = begin; i < end; i++) {
        const float x = from[i];
        to[next] = x;
        next += keeps(x);
    }
    return (double)next;
}

static bool is_positive(float x) { return x > 0; }

static double count_positive(operands o, int64_t begin, int64_t end) {
    return count_kept(o, begin, end, is_positive);
}

static double copy_positive(operands o, int64_t begin, int64_t end, double before) {
    return copy_kept(o, begin, end, before, is_positive);
}

void baseline_filter(slab *out, const slab *x) {
    compact(out, (operands){.to = out->cells, .from = x->cells}, x, count_positive, copy_positive);
}

static double list_positive(operands o, int64_t begin, int64_t end, double before) {
    const float *const from = o.from;
    int64_t *const to = o.to, next = (int64_t)before;
    while (end > begin && !is_positive(from[end - 1])) end--;
    for (int64_t i = begin; i < end; i++) {
        to[next] = o.first + i;
        next += is_positive(from[i]);
    }
    return (double)next;
}

void baseline_where(slab *out, const slab *x) {
    compact(out, (operands){out->cells, x->cells, .first = slab_first_index(x)}, x, count_positive,
            list_positive);
}

static double count_through_pointer(operands o, int64_t begin, int64_t end) {
    return count_kept(o, begin, end, o.keeps);
}

static double copy_through_pointer(operands o, int64_t begin, int64_t end, double before) {
    return copy_kept(o, begin, end, before, o.keeps);
}

void baseline_pointer_filter(slab *out, const slab *x, bool (*keeps)(float)) {
    compact(out, (operands){out->cells, x->cells, .keeps = keeps}, x, count_through_pointer,
            copy_through_pointer);
}

static double count_outputs(operands o, int64_t begin, int64_t end) {
    return sum_integers((operands){.from = o.counts}, begin, end);
}

static double write_outputs(operands o, int64_t begin, int64_t end, double before) {
    const float *const from = o.from;
    float *const to = o.to;
    int64_t next = (int64_t)before;
    for (int64_t i = begin; i < end; i++)
        for (int j = 0; j < o.counts[i]; j++) to[next++] = from[i] + (float)j;
    return (double)next;
}

void baseline_expand(slab *out, const slab *counts, const slab *x) {
    compact(out, (operands){out->cells, x->cells, .counts = counts->cells}, x, count_outputs,
            write_outputs);
}

static double count_runs(operands o, int64_t begin, int64_t end) {
    const bool has_first = o.first + begin == 0 && end > begin;
    int count = has_first;
    for (int64_t i = o.first + begin + has_first; i < o.first + end; i++)
        count += o.keys[i] != o.keys[i - 1];
    return count;
}

static double write_runs(operands o, int64_t begin, int64_t end, double before) {
    const float *const from = o.from;
    float *const to = o.to;
    int64_t next = (int64_t)before, i = o.first + begin;
    while (i > 0 && i < o.total && o.keys[i] == o.keys[i - 1]) i++;
    while (i < o.first + end) {
        const int32_t key = o.to_keys[next] = o.keys[i];
        float sum = 0;
        for (; i < o.total && o.keys[i] == key; i++) sum += from[i];
        to[next++] = sum;
    }
    return (double)next;
}

void baseline_sum_runs(slab *out, const slab *out_keys, const slab *all_keys, const slab *all_x,
                       const slab *part) {
    const operands o = {out->cells,      all_x->cells,           .keys = all_keys->cells,
                        out_keys->cells, slab_first_index(part), slab_cells(all_x)};
    compact(out, o, part, count_runs, write_runs);
}
