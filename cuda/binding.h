/* Putting a pass into the arguments of a stencil kernel. */
#ifndef SKEL_CUDA_BINDING_H
#define SKEL_CUDA_BINDING_H

#include "cuda/kernel.h"

/* Whether the arguments of one launch have room for what is bound to the stages and borders. */
bool skel_binding_fits(const skel_pass *pass);

typedef struct {
    uint32_t probe_at, inputs_at;
} skel_bound_places;

/* Fills the SKEL_GPU_SWEEP_BYTES of `bound`, which are zeros, and lists the functions in the
 * recipe. */
skel_bound_places skel_bind_stages(skel_gpu *gpu, const skel_pass *pass, unsigned char *bound,
                                   skel_recipe *recipe);

/* Sets all but the regions, tiles, windows and the place of a probe, and lists the functions in the
 * recipe. */
void skel_bind_pass(skel_gpu *gpu, const skel_pass *pass, skel_sweep_arguments *args,
                    skel_recipe *recipe);

#endif
