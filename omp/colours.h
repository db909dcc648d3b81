/* Red-black updates on the CPU: a row is computed in full, and then half of it is taken back. */
#ifndef SKEL_OMP_COLOURS_H
#define SKEL_OMP_COLOURS_H

#include "omp/kernel.h"

/* As skel_kernel_run, for a stage with a colour. It uses the block up. */
void skel_kernel_run_coloured(const skel_kernel *kernel, skel_block *block);

#endif
