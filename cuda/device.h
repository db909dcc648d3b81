/* NVIDIA GPUs as devices. Their libraries are opened at run time, and only when they are wanted. */
#ifndef SKEL_CUDA_DEVICE_H
#define SKEL_CUDA_DEVICE_H

#include "dist/device.h"
#include <skel/gpu.h>

/* Local. All GPUs of this node. If the result is 0, or -1 for a driver that cannot be used,
   skel_refuse says why. */
int skel_cuda_list(skel_gpu_info *list, int capacity);

/* Local. Whether kernels can be compiled; if not, skel_refuse says what is missing. */
bool skel_cuda_can_compile(void);

/* Local. A GPU by its position in the list. All its memory must be freed before it is closed. */
skel_device *skel_cuda_open(int index);
void skel_cuda_close(skel_device *device);
skel_gpu_info skel_cuda_describe(skel_device *device);

/* The stream on which the device works. It waits for the old one before it takes a new one. */
struct CUstream_st *skel_cuda_stream(skel_device *device);
void skel_cuda_set_stream(skel_device *device, struct CUstream_st *stream, bool own);

/* Compiles every user function of the program for each architecture of a list such as
   "sm_80,sm_90", and reports on standard output. False if any does not compile or spills registers.
 */
bool skel_cuda_check(const char *architectures);

#endif
