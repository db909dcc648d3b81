#include "omp/colours.h"

#include <string.h>

/* Whole vectors are read and written, with a mask that picks the old cells. */
#define DEFINE_RESTORE(isa, target, vector_bytes, unused)                                          \
    SKEL_LOOP target size_t restore_##isa(char *to, const char *from, size_t bytes,                \
                                          const char *mask) {                                      \
        typedef long long vector                                                                   \
            __attribute__((vector_size(vector_bytes), may_alias, aligned(1)));                     \
        const vector old = *(const vector *)mask;                                                  \
        size_t at = 0;                                                                             \
        for (; at + (vector_bytes) <= bytes; at += (vector_bytes))                                 \
            *(vector *)(to + at) =                                                                 \
                (*(vector *)(to + at) & ~old) | (*(const vector *)(from + at) & old);              \
        return at;                                                                                 \
    }
SKEL_FOR_ISAS(DEFINE_RESTORE, ~)

/* For sizes of 1, 2, 4 and 8: ones in the bytes of every other cell, from the first. */
static char masks[4][2 * SKEL_CACHE_LINE];

__attribute__((constructor)) static void make_masks(void) {
    for (int power = 0; power < 4; power++)
        for (int at = 0; at < 2 * SKEL_CACHE_LINE; at++)
            masks[power][at] = (char)((at >> power & 1) - 1);
}

/* Copies every other cell, from cell `first`, which is 0 or 1. */
static void restore(char *to, const char *from, int64_t cells, size_t size, int64_t first) {
    static size_t (*const loops[])(char *, const char *, size_t, const char *) =
        SKEL_ISA_TABLE(restore);
    if (size <= 8 && size == (size_t)skel_lowest_bit((int64_t)size))
        first += (int64_t)(loops[skel_isa()](to, from, (size_t)cells * size,
                                             masks[__builtin_ctzll(size)] + (size_t)first * size) /
                           size);
    const int64_t pitch = 2 * (int64_t)size;
    if (first < cells)
        skel_copy_column(to + (size_t)first * size, pitch, from + (size_t)first * size, pitch, size,
                         (cells - first + 1) / 2);
}

/* A row at a time, since the next row of results may replace this row of inputs. */
void skel_kernel_run_coloured(const skel_kernel *kernel, skel_block *block) {
    const skel_stage *stage = kernel->stage;
    const int64_t end = block->row + block->rows;
    block->streams = false;
    for (block->rows = 1; block->row < end; block->row++) {
        skel_kernel_run(kernel, block);
        const int64_t first_kept =
            (block->plane + block->row + block->col + (stage->colour == SKEL_RED)) & 1;
        for (int k = 0; k < stage->output_count; k++) {
            restore(block->out[k], block->in[k], block->cols, stage->output[k]->size, first_kept);
            block->out[k] =
                (char *)block->out[k] + block->out_pitch[k] * (int64_t)stage->output[k]->size;
        }
        for (int k = 0; k < stage->input_count; k++)
            block->in[k] = (const char *)block->in[k] +
                           block->in_pitch[k] * (int64_t)stage->input[k].type->size;
    }
}
