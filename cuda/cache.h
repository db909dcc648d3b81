/* Compiled kernels on disk. An entry holds its whole source and a checksum and appears atomically,
   so any number of processes may share the folder. Whatever goes wrong here only costs a
   compilation. */
#ifndef SKEL_CUDA_CACHE_H
#define SKEL_CUDA_CACHE_H

#include "cuda/compiler.h"

bool skel_cache_read(const char *source, skel_binary *binary);
void skel_cache_write(const char *source, const skel_binary *binary);

/* Continues a hash, which starts as 0. */
uint64_t skel_cache_hash(uint64_t hash, const void *bytes, size_t size);

#endif
