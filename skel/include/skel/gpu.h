/* GPUs: seeing which there are, and sharing streams and memory with CUDA code such as cuBLAS. A
   program needs none of this to run on them. All calls are local. */
#ifndef SKEL_GPU_H
#define SKEL_GPU_H

#include "container.h"

enum { SKEL_MAX_GPUS = 16 }; /* per rank */

typedef struct {
    int index; /* as in SKEL_DEVICES and cudaSetDevice */
    char name[128];
    unsigned char uuid[16];
    int architecture; /* 90 for sm_90 */
    size_t memory_bytes;
} skel_gpu_info;

/* At any time. Describes up to `capacity` of this node's GPUs, and returns how many there are. If
   none, skel_last_error() says what is missing. */
#define skel_list_gpus(list, capacity)                                                             \
    skel_list_gpus_at(SKEL_SITE("skel_list_gpus"), list, capacity)

/* How many GPUs this rank drives. Below, `gpu` counts those from 0. */
#define skel_gpus() skel_gpus_at(SKEL_SITE("skel_gpus"))
#define skel_gpu_describe(gpu) skel_gpu_describe_at(SKEL_SITE("skel_gpu_describe"), gpu)

/* The stream (a cudaStream_t or CUstream, in the GPU's primary context) on which the library queues
   its work. A stream that the program gives, NULL included, must live until skel_gpu_reset_stream.
 */
struct CUstream_st;
#define skel_gpu_stream(gpu) skel_gpu_stream_at(SKEL_SITE("skel_gpu_stream"), gpu)
#define skel_gpu_set_stream(gpu, stream)                                                           \
    skel_gpu_set_stream_at(SKEL_SITE("skel_gpu_set_stream"), gpu, stream, false)
#define skel_gpu_reset_stream(gpu)                                                                 \
    skel_gpu_set_stream_at(SKEL_SITE("skel_gpu_reset_stream"), gpu, NULL, true)

/* The rows of a container that a GPU holds; there may be none. */
#define skel_gpu_rows(a, gpu) skel_gpu_rows_at(SKEL_SITE("skel_gpu_rows"), a, gpu)

/* Borrows those rows in the GPU's memory until skel_view_end, for work queued on its stream.
   Several GPUs' rows may be borrowed at once, each with its own skel_view_end. */
#define skel_gpu_view_read(T, a, gpu)                                                              \
    ((const T *)skel_gpu_view_at(SKEL_SITE("skel_gpu_view_read"), a, SKEL_TYPE(T), gpu, false))
#define skel_gpu_view_write(T, a, gpu)                                                             \
    ((T *)skel_gpu_view_at(SKEL_SITE("skel_gpu_view_write"), a, SKEL_TYPE(T), gpu, true))

SKEL_API int skel_list_gpus_at(const skel_site *site, skel_gpu_info *list, int capacity);
SKEL_API int skel_gpus_at(const skel_site *site);
SKEL_API skel_gpu_info skel_gpu_describe_at(const skel_site *site, int gpu);
SKEL_API struct CUstream_st *skel_gpu_stream_at(const skel_site *site, int gpu);
SKEL_API void skel_gpu_set_stream_at(const skel_site *site, int gpu, struct CUstream_st *stream,
                                     bool own);
SKEL_API skel_range skel_gpu_rows_at(const skel_site *site, const skel_data *data, int gpu);
SKEL_API void *skel_gpu_view_at(const skel_site *site, skel_data *data, skel_type type, int gpu,
                                bool writes);

#endif
