/* Pooling and moving cells on the CPU. */
#ifndef SKEL_OMP_REARRANGE_H
#define SKEL_OMP_REARRANGE_H

#include "dist/rearrange.h"

extern const skel_rearranger skel_cpu_rearranger;

void skel_cpu_pool(skel_device *device, const skel_pool_job *job);
void skel_cpu_transpose(skel_device *device, const skel_copy_job *job);

/* A transposition on the calling thread, for cells that are on their way through its cache. */
void skel_transpose_tile(const skel_copy_job *tile);

/* Whether a job's results should stream. */
bool skel_copy_streams(const skel_copy_job *job);

SKEL_INLINE void skel_prefetch_bytes(const char *first, int64_t bytes) {
    for (int64_t at = 0; at < bytes; at += SKEL_CACHE_LINE) SKEL_PREFETCH(first, at);
    SKEL_PREFETCH(first, bytes - 1);
}

#endif
