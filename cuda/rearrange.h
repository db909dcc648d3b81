/* Pooling and moving cells on a GPU. */
#ifndef SKEL_CUDA_REARRANGE_H
#define SKEL_CUDA_REARRANGE_H

#include "dist/rearrange.h"

extern const skel_rearranger skel_gpu_rearranger;

#endif
