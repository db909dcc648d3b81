/* A stage made ready to run on blocks of cells. */
#ifndef SKEL_OMP_KERNEL_H
#define SKEL_OMP_KERNEL_H

#include "dist/device.h"

typedef struct {
    const skel_stage *stage;
    skel_loop *loop;
    skel_loop *half_loop; /* for a stencil's rows of fewer than `group` cells */
    int64_t group;        /* the cells that fill a cache line of the narrowest field */
    const void *bound;
    skel_whole whole[SKEL_MAX_WHOLES];
} skel_kernel;

/* Leaves out the containers that go with the rows. */
void skel_kernel_prepare(skel_kernel *kernel, const skel_stage *stage);

/* Identifies the stage's code, for skel_work. */
uintptr_t skel_kernel_kind(const skel_stage *stage);

/* Completes the block with what is bound to the kernel, and computes it. */
static inline void skel_kernel_run(const skel_kernel *kernel, skel_block *block) {
    block->bound = kernel->bound;
    block->whole = kernel->whole;
    (block->may_repeat && block->cols < kernel->group ? kernel->half_loop : kernel->loop)(block);
}

/* Moves the block down, keeping its size. */
static inline void skel_block_skip_rows(skel_block *block, const skel_stage *stage, int64_t rows) {
    block->row += rows;
    for (int k = 0; k < stage->input_count; k++)
        block->in[k] = (const char *)block->in[k] +
                       rows * block->in_pitch[k] * (int64_t)stage->input[k].type->size;
    for (int k = 0; k < stage->output_count; k++)
        block->out[k] =
            (char *)block->out[k] + rows * block->out_pitch[k] * (int64_t)stage->output[k]->size;
}

/* Whether a block should stream when each thread writes this much. If so, other threads see the
   results only after skel_finish_streaming. */
bool skel_is_worth_streaming(double bytes_per_thread);
void skel_finish_streaming(void);

/* memcpy, which may stream. */
void skel_store_bytes(char *to, const char *from, size_t bytes, bool streams);

#endif
