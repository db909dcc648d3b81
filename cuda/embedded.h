/* The files that kernels are compiled from, as they were when the library was built. */
#ifndef SKEL_CUDA_EMBEDDED_H
#define SKEL_CUDA_EMBEDDED_H

extern const int skel_embedded_count;
extern const char *const skel_embedded_names[], *const skel_embedded_texts[];

#endif
