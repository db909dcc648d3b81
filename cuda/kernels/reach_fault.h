/* Where a kernel in the debug mode reports a read beyond a radius. For the host and the GPU. */
#ifndef SKEL_CUDA_KERNELS_REACH_FAULT_H
#define SKEL_CUDA_KERNELS_REACH_FAULT_H

typedef struct {
    unsigned axes; /* 0 until there is a fault; 2 leaves out the first of each list */
    long offset[3], radius[3];
} skel_reach_fault;

#endif
