#include "omp/colours.h"

/* Whether the stage's loop can keep the other colour itself; see skel_block. */
static bool keeps_in_vectors(const skel_kernel *kernel, int64_t cols) {
    const skel_stage *stage = kernel->stage;
    for (int k = 0; k < stage->output_count; k++)
        if (8 % stage->output[k]->size) return false;
    return stage->fn->form == SKEL_FN_MACRO && !stage->is_taps &&
           kernel->loop != stage->fn->info->checked_loop && skel_reads_neighbours(stage->radius) &&
           2 * cols >= kernel->group;
}

/* A row at a time, since the next row of results may replace this row of inputs. */
static void compute_and_restore(const skel_kernel *kernel, skel_block block) {
    const skel_stage *stage = kernel->stage;
    const int64_t rows = block.rows;
    block.rows = 1;
    block.streams = false;
    for (int64_t i = 0; i < rows; i++, skel_block_skip_rows(&block, stage, 1)) {
        skel_kernel_run(kernel, &block);
        const int64_t first = (block.first_kept + i) & 1;
        for (int k = 0; k < stage->output_count; k++) {
            const int64_t size = (int64_t)stage->output[k]->size;
            skel_copy_column((char *)block.out[k] + first * size, 2 * size,
                             (const char *)block.in[k] + first * size, 2 * size, (size_t)size,
                             (block.cols - first + 1) / 2);
        }
    }
}

void skel_kernel_run_coloured(const skel_kernel *kernel, skel_block *block) {
    block->first_kept =
        ((block->plane + block->row + block->col) & 1) != (kernel->stage->colour == SKEL_RED);
    block->is_coloured = keeps_in_vectors(kernel, block->cols);
    if (block->is_coloured)
        skel_kernel_run(kernel, block);
    else
        compute_and_restore(kernel, *block);
}
