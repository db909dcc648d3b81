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

void skel_kernel_prepare(skel_kernel *kernel, const skel_stage *stage);

/* Identifies the stage's code, for skel_work. */
uintptr_t skel_kernel_kind(const skel_stage *stage);

/* Completes the block with what is bound to the kernel, and computes it. Unused outputs are NULL.
 */
static inline void skel_kernel_run(const skel_kernel *kernel, skel_block *block,
                                   char *const out[SKEL_MAX_FIELDS]) {
    block->result_address = (uintptr_t)out[0];
    block->bound = kernel->bound;
    block->whole = kernel->whole;
    kernel->loop(block, out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7]);
}

#endif
