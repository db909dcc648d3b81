/* Red-black updates on the CPU: every cell is computed, and half of the results are kept. */
#ifndef SKEL_OMP_COLOURS_H
#define SKEL_OMP_COLOURS_H

#include "omp/kernel.h"

/* As skel_kernel_run, for a stage with a colour. */
void skel_kernel_run_coloured(const skel_kernel *kernel, skel_block *block);

#endif
