/* Marking and packing on the CPU. The marks are a bit for each cell, after a running count for each
   block of cells. */
#include "omp/cells.h"
#include "omp/device.h"
#include "omp/tasks.h"
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { WORD = 64, BLOCK = 4096, BLOCK_WORDS = BLOCK / WORD };

typedef struct {
    skel_range cells;
    int64_t blocks, task_count;
    int64_t *before; /* each block, and then in all */
    uint64_t *bits;

    skel_evaluator flags;

    char *to;
    const char *from;
    size_t size;
    bool streams;
} marks;

static marks marks_in(char *memory, skel_range cells) {
    marks m = {.cells = cells,
               .blocks = skel_divide_up(skel_length(cells), BLOCK),
               .before = (int64_t *)memory};
    m.bits = (uint64_t *)m.before + m.blocks + 1;
    return m;
}

static void run_on_blocks(marks *m, skel_tasks tasks, uintptr_t kind) {
    tasks.work = (skel_work){kind, (double)skel_length(m->cells)};
    tasks.threads = (int)skel_lesser(skel_threads_for(tasks.work), m->blocks);
    tasks.count = m->task_count = skel_task_count(tasks.work, tasks.threads);
    tasks.context = m;
    skel_run_tasks(&tasks);
}

static skel_range blocks_of_task(const marks *m, int64_t task) {
    return skel_slice((skel_range){0, m->blocks}, task, m->task_count, 1);
}

static skel_range cells_of_block(const marks *m, int64_t block) {
    return skel_overlap(m->cells,
                        skel_shifted((skel_range){0, BLOCK}, m->cells.begin + block * BLOCK));
}

/* The multiplication gathers the lowest bit of each of eight bytes in the top one. */
SKEL_INLINE uint64_t word_of_base(const char *flags) {
    uint64_t word = 0, eight;
    for (int k = 0; k < WORD; k += 8) {
        memcpy(&eight, flags + k, sizeof eight);
        word |= eight * 0x0102040810204080 >> 56 << k;
    }
    return word;
}

/* Returns the end of what it has packed. It may write up to a vector beyond that. */
SKEL_INLINE char *pack_word_base(char *to, const char *from, uint64_t word, size_t size) {
    for (; word; word &= word - 1, to += size)
        memcpy(to, from + (size_t)__builtin_ctzll(word) * size, size);
    return to;
}

#ifdef __x86_64__
#define word_of_avx2 word_of_base
#define pack_word_avx2 pack_word_base
#ifndef __clang_analyzer__
SKEL_INLINE SKEL_TARGET_AVX512 uint64_t word_of_avx512(const char *flags) {
    return _mm512_cmpneq_epi8_mask(_mm512_load_si512(flags), _mm512_setzero_si512());
}

/* A masked load reads no cell past the last. */
SKEL_INLINE SKEL_TARGET_AVX512 char *pack_word_avx512(char *to, const char *from, uint64_t word,
                                                      size_t size) {
    if (size != 4 && size != 8) return pack_word_base(to, from, word, size);
    for (size_t k = 0; k < size; k++, from += 64, word >>= 64 / size) {
        const __mmask16 mask = size == 4 ? (__mmask16)word : (__mmask8)word;
        SKEL_PREFETCH(from, SKEL_BYTES_AHEAD);
        _mm512_storeu_si512(
            to, size == 4 ? _mm512_maskz_compress_epi32(mask, _mm512_maskz_loadu_epi32(mask, from))
                          : _mm512_maskz_compress_epi64(
                                (__mmask8)mask, _mm512_maskz_loadu_epi64((__mmask8)mask, from)));
        to += (size_t)__builtin_popcount(mask) * size;
    }
    return to;
}
#endif
#endif

/* clang-format off */
#define DEFINE_LOOPS(isa, target, vector_bytes, unused)                                            \
    SKEL_LOOP target int64_t note_##isa(uint64_t *bits, const char *flags, int64_t words) {        \
        int64_t count = 0;                                                                         \
        for (int64_t k = 0; k < words; k++)                                                        \
            count += __builtin_popcountll(bits[k] = word_of_##isa(flags + k * WORD));              \
        return count;                                                                              \
    }                                                                                              \
    SKEL_INLINE target void pack_sized_##isa(size_t size, char *to, const char *from,              \
                                             const uint64_t *bits, int64_t words) {                \
        for (int64_t k = 0; k < words; k++)                                                        \
            to = pack_word_##isa(to, from + (size_t)k * WORD * size, bits[k], size);               \
    }                                                                                              \
    SKEL_LOOP target void pack_##isa(size_t size, char *to, const char *from, const uint64_t *bits, \
                                     int64_t words) {                                              \
        SKEL_BY_SIZE(pack_sized_##isa, size, to, from, bits, words)                                \
    }
/* clang-format on */
SKEL_FOR_ISAS(DEFINE_LOOPS, ~)

static int64_t (*const note[])(uint64_t *, const char *, int64_t) = SKEL_ISA_TABLE(note);
static void (*const pack[])(size_t, char *, const char *, const uint64_t *,
                            int64_t) = SKEL_ISA_TABLE(pack);

static void mark_task(const void *context, int64_t task, skel_worker worker) {
    const marks *m = context;
    const skel_range blocks = blocks_of_task(m, task);
    for (int64_t block = blocks.begin; block < blocks.end; block++) {
        const skel_range cells = cells_of_block(m, block);
        const char *flags = skel_values_of(&m->flags, cells, worker.scratch);
        memset(worker.scratch + skel_length(cells), 0, (size_t)-skel_length(cells) % WORD);
        m->before[block + 1] = note[skel_isa()](m->bits + block * BLOCK_WORDS, flags,
                                                skel_divide_up(skel_length(cells), WORD));
    }
}

int64_t skel_cpu_mark(skel_device *device SKEL_UNUSED, const skel_map_job *job,
                      skel_memory *memory) {
    const int64_t blocks = skel_divide_up(skel_length(job->cells), BLOCK);
    *memory =
        skel_memory_borrow(NULL, (size_t)(blocks + 1 + blocks * BLOCK_WORDS) * sizeof(uint64_t), 1);
    marks m = marks_in(memory->bytes, job->cells);
    skel_evaluator_prepare(&m.flags, job, sizeof(bool));
    run_on_blocks(&m, (skel_tasks){.run = mark_task, .scratch_bytes = BLOCK}, 7 * m.flags.kind);
    m.before[0] = 0;
    for (int64_t block = 0; block < blocks; block++) m.before[block + 1] += m.before[block];
    return m.before[blocks];
}

static void list_cells(int64_t *to, int64_t first, const uint64_t *bits, int64_t words) {
    for (int64_t k = 0; k < words; k++)
        for (uint64_t word = bits[k]; word; word &= word - 1)
            *to++ = first + k * WORD + __builtin_ctzll(word);
}

/* Small elements are packed in the scratch, which takes the vectors that run over. */
static bool is_buffered(const marks *m) { return m->from && m->size <= sizeof(int64_t); }

static void compact_task(const void *context, int64_t task, skel_worker worker) {
    const marks *m = context;
    const skel_range blocks = blocks_of_task(m, task);
    for (int64_t block = blocks.begin; block < blocks.end; block++) {
        const size_t kept = (size_t)(m->before[block + 1] - m->before[block]);
        if (kept == 0) continue;
        const skel_range cells = cells_of_block(m, block);
        const int64_t words = skel_divide_up(skel_length(cells), WORD);
        const uint64_t *bits = m->bits + block * BLOCK_WORDS;
        char *to = m->to + (size_t)m->before[block] * m->size;
        if (!m->from)
            list_cells((int64_t *)to, cells.begin, bits, words);
        else
            pack[skel_isa()](m->size, is_buffered(m) ? worker.scratch : to,
                             m->from + (size_t)block * BLOCK * m->size, bits, words);
        if (is_buffered(m)) skel_store_bytes(to, worker.scratch, kept * m->size, m->streams);
    }
    if (m->streams) skel_finish_streaming();
}

void skel_cpu_compact(skel_device *device SKEL_UNUSED, const skel_memory *memory, skel_range cells,
                      char *to, const char *from, size_t size) {
    marks m = marks_in(memory->bytes, cells);
    m.to = to;
    m.from = from;
    m.size = size;
    m.streams =
        skel_is_worth_streaming((double)m.before[m.blocks] * (double)size / skel_thread_limit());
    run_on_blocks(&m,
                  (skel_tasks){.run = compact_task,
                               .scratch_bytes = BLOCK * sizeof(int64_t) + SKEL_CACHE_LINE},
                  (uintptr_t)compact_task + size);
}
