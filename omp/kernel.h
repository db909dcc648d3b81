/* A stage made ready to run on blocks of cells. */
#ifndef SKEL_OMP_KERNEL_H
#define SKEL_OMP_KERNEL_H

#include "dist/device.h"

typedef struct {
    const skel_stage *stage;
    skel_loop *loop;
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
    kernel->loop(block);
}

/* Whether a block should stream when each thread writes this much. If so, other threads see the
   results only after skel_finish_streaming. */
bool skel_is_worth_streaming(double bytes_per_thread);
void skel_finish_streaming(void);

/* memcpy, which may stream. */
void skel_store_bytes(char *to, const char *from, size_t bytes, bool streams);

#endif
