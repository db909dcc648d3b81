/* Hand-written CUDA and CUB, on one GPU. Work is queued on the stream given to gpu_begin. A failed
   CUDA call ends the program. */
#ifndef BENCH_GPU_BASELINE_H
#define BENCH_GPU_BASELINE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Every baseline has this many variants, which give a thread 1, 2, 4 or 8 vectors or rows. The
   best depends on the GPU and the size, so the benchmark tries them all. */
enum { GPU_VARIANTS = 4, GPU_LARGEST_RADIUS = 10, GPU_SPARES = 3 };

typedef struct gpu_job {
    void *x, *y, *out;       /* from gpu_allocate: rows without gaps, of floats unless stated */
    int64_t rows, cols;      /* of cells; fewer than 2^31 floats */
    void *spare[GPU_SPARES]; /* like x, for sorts */
    int variant;
    float result;         /* of a fold */
    int64_t kept;         /* by a filter */
    float border, bottom; /* Jacobi: what lies beyond the other three sides, and below */
    int radius;           /* blur: 1, 2, 5 or 10 */
    float weights[(2 * GPU_LARGEST_RADIUS + 1) * (2 * GPU_LARGEST_RADIUS + 1)];
} gpu_job;

typedef void gpu_baseline(gpu_job *job);

/* Returns NULL, or why the CUDA runtime cannot use that GPU; nothing else may then be called. */
struct CUstream_st;
const char *gpu_begin(int index, struct CUstream_st *stream);

/* Zeroed, and padded to whole 16-byte vectors. */
void *gpu_allocate(size_t bytes);
void gpu_free(void *bytes);

/* Either side may be the host's; the caller must then wait for the stream. */
void gpu_copy(void *to, const void *from, size_t bytes);

gpu_baseline gpu_map; /* out = 0.5 x + 1 */
gpu_baseline gpu_zip; /* out = 0.5 x + y */

/* Like skel_fold, these wait for their result. */
gpu_baseline gpu_sum, gpu_max, gpu_dot;

/* From x to out. The filter keeps the positive floats, and waits for their count. */
gpu_baseline gpu_scan_floats, gpu_scan_integers, gpu_filter;

/* Each copies x to out and sorts it there. The last takes a copy of y along, in spare[0]. */
gpu_baseline gpu_sort_integers, gpu_sort_floats, gpu_sort_pairs;

/* One step from x to out. Life is Conway's on a torus, whose rows must be whole vectors. */
gpu_baseline gpu_jacobi, gpu_life_bytes, gpu_life_packed;

/* With clamped borders, and rows of whole vectors. The weights are a square in row-major order,
   or a row followed by a column. */
gpu_baseline gpu_blur_direct, gpu_blur_separable;

#ifdef __cplusplus
}
#endif

#endif
