/* Transposing on the CPU: tile by tile into scratch memory, whose rows are then stored whole. */
#include "omp/cells.h"
#include "omp/rearrange.h"
#include "omp/tasks.h"
#include <string.h>

/* Vectors that every processor has keep up with memory. */
enum { VECTOR_BYTES = 16, MOST_STRANDS = 4 };
typedef unsigned char vector __attribute__((vector_size(VECTOR_BYTES)));

/* Byte k of two vectors' elements of `size` bytes, taken in turn. */
#define ZIPPED(k, size)                                                                            \
    ((k) / (size) % 2 * VECTOR_BYTES + (k) / (2 * (size)) * (size) + (k) % (size))
#define ZIPPED_FOUR(k, s) ZIPPED(k, s), ZIPPED((k) + 1, s), ZIPPED((k) + 2, s), ZIPPED((k) + 3, s)
#define ZIPPED_HALF(k, s)                                                                          \
    ZIPPED_FOUR(k, s), ZIPPED_FOUR((k) + 4, s), ZIPPED_FOUR((k) + 8, s), ZIPPED_FOUR((k) + 12, s)
#ifdef __clang__
#define ZIP(a, b, k, size) __builtin_shufflevector(a, b, ZIPPED_HALF(k, size))
#define INDEPENDENT_TURNS "clang loop unroll(disable)"
#else
#define ZIP(a, b, k, size) __builtin_shuffle(a, b, (vector){ZIPPED_HALF(k, size)})
#define INDEPENDENT_TURNS "GCC ivdep"
#endif
#define ZIP_BY_SIZE(a, b, k, size)                                                                 \
    ((size) == 1   ? ZIP(a, b, k, 1)                                                               \
     : (size) == 2 ? ZIP(a, b, k, 2)                                                               \
     : (size) == 4 ? ZIP(a, b, k, 4)                                                               \
                   : ZIP(a, b, k, 8))

/* A square whose rows are vectors. Zipping its halves as often as its side has bits does it. */
SKEL_INLINE void transpose_square(int64_t size, char *to, int64_t to_pitch, const char *from,
                                  int64_t from_pitch) {
    const int64_t side = VECTOR_BYTES / size;
    vector rows[VECTOR_BYTES], zipped[VECTOR_BYTES];
    SKEL_UNROLL for (int64_t i = 0; i < side; i++)
        memcpy(&rows[i], from + i * from_pitch, VECTOR_BYTES);
    SKEL_UNROLL for (int round = 0; round < __builtin_ctz((unsigned)side); round++) {
        SKEL_UNROLL for (int64_t i = 0; i < side / 2; i++) {
            zipped[2 * i] = ZIP_BY_SIZE(rows[i], rows[i + side / 2], 0, size);
            zipped[2 * i + 1] = ZIP_BY_SIZE(rows[i], rows[i + side / 2], VECTOR_BYTES, size);
        }
        SKEL_UNROLL for (int64_t i = 0; i < side; i++) rows[i] = zipped[i];
    }
    SKEL_UNROLL for (int64_t i = 0; i < side; i++)
        memcpy(to + i * to_pitch, &rows[i], VECTOR_BYTES);
}

/* The last square on each axis may overlap the one before. A tile that belongs to a larger result
   comes from memory, in runs too short for the processor to see the next one coming. */
SKEL_INLINE void transpose_by_squares(int64_t size, skel_copy_job t) {
    const int64_t side = VECTOR_BYTES / size, row_bytes = t.cols * size;
    const int64_t to_pitch = t.to_pitch * size, from_pitch = t.from_pitch * size;
    const int64_t ahead = skel_greater(SKEL_BYTES_AHEAD / row_bytes, side);
    for (int64_t row = 0; row < t.rows; row += side) {
        for (int64_t i = row + ahead; t.bytes_in_all && i < row + ahead + side; i++)
            skel_prefetch_bytes(t.from + i * from_pitch, row_bytes);
        const int64_t i = skel_lesser(row, t.rows - side), last = t.cols - side;
        char *to = t.to + i * size;
        const char *from = t.from + i * from_pitch;
        for (int64_t j = 0; j < last; j += side)
            transpose_square(size, to + j * to_pitch, to_pitch, from + j * size, from_pitch);
        transpose_square(size, to + last * to_pitch, to_pitch, from + last * size, from_pitch);
    }
}

/* Between a braid of a few interleaved strands and those strands apart. Compilers vectorise this.
 */
SKEL_INLINE void braid(int64_t size, int strands, bool undoes, char *restrict to,
                       const char *restrict from, int64_t length, int64_t pitch) {
    _Pragma(INDEPENDENT_TURNS) for (int64_t k = 0; k < length; k++) {
        SKEL_UNROLL for (int strand = 0; strand < strands; strand++) {
            const int64_t apart = strand * pitch + k, braided = k * strands + strand;
            skel_set_word(to, (size_t)size, undoes ? apart : braided,
                          skel_word_at(from, (size_t)size, undoes ? braided : apart));
        }
    }
}

SKEL_INLINE void braid_tile(int64_t size, bool undoes, skel_copy_job t) {
    const int64_t strands = undoes ? t.cols : t.rows, length = undoes ? t.rows : t.cols,
                  pitch = undoes ? t.to_pitch : t.from_pitch;
    if (strands == 2) braid(size, 2, undoes, t.to, t.from, length, pitch);
    if (strands == 3) braid(size, 3, undoes, t.to, t.from, length, pitch);
    if (strands == 4) braid(size, 4, undoes, t.to, t.from, length, pitch);
}

/* clang-format off */
#define BY_WORD_SIZE(function, size, ...)                                                          \
    if ((size) == 4) function(4, __VA_ARGS__);                                                     \
    else if ((size) == 8) function(8, __VA_ARGS__);                                                \
    else if ((size) == 2) function(2, __VA_ARGS__);                                                \
    else function(1, __VA_ARGS__);

#define DEFINE_BRAIDS(isa, target, vector_bytes, unused)                                           \
    SKEL_LOOP target void braid_##isa(const skel_copy_job *t, bool undoes) {                       \
        if (undoes) { BY_WORD_SIZE(braid_tile, t->size, true, *t) }                                \
        else { BY_WORD_SIZE(braid_tile, t->size, false, *t) }                                      \
    }
/* clang-format on */
SKEL_FOR_ISAS(DEFINE_BRAIDS, ~)

static bool is_braid(int64_t strands, int64_t pitch) {
    return strands >= 2 && strands <= MOST_STRANDS && pitch == strands;
}

/* Along the longer side. */
static void transpose_by_lines(const skel_copy_job *t) {
    const int64_t size = t->size, to_pitch = t->to_pitch * size, from_pitch = t->from_pitch * size;
    for (int64_t j = 0; t->rows > t->cols && j < t->cols; j++)
        skel_copy_column(t->to + j * to_pitch, size, t->from + j * size, from_pitch, (size_t)size,
                         t->rows);
    for (int64_t i = 0; t->rows <= t->cols && i < t->rows; i++)
        skel_copy_column(t->to + i * size, to_pitch, t->from + i * from_pitch, size, (size_t)size,
                         t->cols);
}

void skel_transpose_tile(const skel_copy_job *t) {
    static void (*const braids[])(const skel_copy_job *, bool) = SKEL_ISA_TABLE(braid);
    const bool is_word = t->size <= 8 && skel_lowest_bit(t->size) == t->size;
    if ((t->rows == 1 && t->to_pitch == 1) || (t->cols == 1 && t->from_pitch == 1)) {
        memcpy(t->to, t->from, (size_t)(t->rows * t->cols * t->size));
    } else if (is_word && (is_braid(t->cols, t->from_pitch) || is_braid(t->rows, t->to_pitch))) {
        braids[skel_isa()](t, is_braid(t->cols, t->from_pitch));
    } else if (is_word && skel_lesser(t->rows, t->cols) * t->size >= VECTOR_BYTES) {
        BY_WORD_SIZE(transpose_by_squares, t->size, *t)
    } else {
        transpose_by_lines(t);
    }
}

typedef struct {
    const skel_copy_job *job;
    int64_t rows, cols,
        pitch; /* of a tile, and of the scratch; 0 if results are written directly */
    int64_t down, tiles, task_count;
    bool is_in_cache, streams;
} tiling;

static void store_tile(const tiling *t, char *to, const skel_copy_job *tile) {
    const int64_t size = tile->size, pitch = t->job->to_pitch;
    const int64_t together = tile->rows == pitch && tile->rows == t->pitch ? tile->cols : 1;
    for (int64_t j = 0; j < tile->cols; j += together)
        skel_store_bytes(to + j * pitch * size, tile->to + j * t->pitch * size,
                         (size_t)(together * tile->rows * size), t->streams);
}

static void transpose_task(const void *context, int64_t task, skel_worker worker) {
    const tiling *t = context;
    const skel_copy_job *job = t->job;
    const skel_range tiles = skel_slice((skel_range){0, t->tiles}, task, t->task_count, 1);
    for (int64_t k = tiles.begin; k < tiles.end; k++) {
        const int64_t row = k % t->down * t->rows, col = k / t->down * t->cols;
        char *to = job->to + (col * job->to_pitch + row) * job->size;
        const skel_copy_job tile = {.to = t->pitch ? worker.scratch : to,
                                    .from = job->from + (row * job->from_pitch + col) * job->size,
                                    .size = job->size,
                                    .rows = skel_lesser(t->rows, job->rows - row),
                                    .cols = skel_lesser(t->cols, job->cols - col),
                                    .to_pitch = t->pitch ? t->pitch : job->to_pitch,
                                    .from_pitch = job->from_pitch,
                                    .bytes_in_all = t->is_in_cache ? 0 : job->bytes_in_all};
        skel_transpose_tile(&tile);
        if (t->pitch) store_tile(t, to, &tile);
    }
    if (t->streams) skel_finish_streaming();
}

/* Rows that lie a multiple of several cache lines apart share few sets of the cache. */
static bool collides(int64_t pitch_bytes) { return pitch_bytes % (4 * SKEL_CACHE_LINE) == 0; }

/* A square for the L2 cache has long runs on both sides. What is thin or in cache has them anyway,
   or needs none, and keeps to the L1 cache. */
static void choose_tile(tiling *t) {
    enum { THIN_BYTES = 256 };
    const skel_copy_job *job = t->job;
    const int64_t size = job->size;
    const bool is_thin = skel_lesser(job->rows, job->cols) * size <= THIN_BYTES;
    const int64_t bytes =
        is_thin || t->is_in_cache ? skel_machine.l1_bytes / 3 : skel_machine.l2_bytes / 4;
    const int64_t cells = skel_greater(bytes / size, 1), side = 1 << skel_log2_up(cells) / 2;
    t->rows = skel_lesser(skel_highest_bit(skel_greater(side, cells / job->cols)), job->rows);
    t->cols = skel_lesser(skel_highest_bit(skel_greater(side, cells / t->rows)), job->cols);
    t->pitch = t->rows + (collides(t->rows * size) ? SKEL_CACHE_LINE / size : 0);
    const bool stores_scraps = t->rows * size < SKEL_CACHE_LINE && t->rows < job->to_pitch;
    if (stores_scraps || (t->is_in_cache && !collides(job->to_pitch * size))) t->pitch = 0;
    t->down = skel_divide_up(job->rows, t->rows);
    t->tiles = t->down * skel_divide_up(job->cols, t->cols);
}

void skel_cpu_transpose(skel_device *device SKEL_UNUSED, const skel_copy_job *job) {
    tiling t = {job, .streams = skel_copy_streams(job)};
    t.is_in_cache = !t.streams && job->bytes_in_all <= skel_machine.l2_bytes * skel_thread_limit();
    choose_tile(&t);
    skel_tasks tasks = skel_tasks_for((skel_work){(uintptr_t)transpose_task + (uintptr_t)job->size,
                                                  (double)(job->rows * job->cols)},
                                      transpose_task, &t);
    tasks.scratch_bytes = (size_t)(t.cols * t.pitch * job->size);
    t.task_count = tasks.count;
    skel_run_tasks(&tasks);
}
