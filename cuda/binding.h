/* Putting a pass into the arguments of a stencil kernel. */
#ifndef SKEL_CUDA_BINDING_H
#define SKEL_CUDA_BINDING_H

#include "cuda/kernel.h"

/* Whether the arguments of one launch have room for what is bound to the stages and borders. */
bool skel_binding_fits(const skel_pass *pass);

/* Sets all but the regions, tiles, windows and the place of a probe, and lists the functions in the
 * recipe. */
void skel_bind_pass(skel_gpu *gpu, const skel_pass *pass, skel_sweep_arguments *args,
                    skel_recipe *recipe);

#endif
