/* Hand-written MPI+OpenMP loops, compiled for this machine. All are collective. The slabs of one
   call share their shape and halos, and hold floats unless stated. */
#ifndef BENCH_BASELINE_H
#define BENCH_BASELINE_H

#include "slab.h"

/* Slabs without halos. An output may be an input. */
void baseline_map(const slab *out, const slab *x);                /* 0.5 x + 1 */
void baseline_zip(const slab *out, const slab *x, const slab *y); /* 0.5 x + y */
void baseline_map_index(const slab *out);                         /* 0.5 index, below 2^31 */
float baseline_sum(const slab *x);
float baseline_max(const slab *x);
float baseline_dot(const slab *x, const slab *y);
int64_t baseline_argmin(const slab *x);

/* Slabs with a halo of one, which holds the border where no rank lies beyond. */
void baseline_smooth(const slab *out, const slab *u);
void baseline_jacobi(const slab *out, const slab *u);
float baseline_jacobi_residual(const slab *out, const slab *u); /* gives the largest change */
float baseline_steepest(const slab *u); /* the most |right - left| + |below - above| */

/* One generation on a torus of bytes, with the rule compiled in. The halo is one cell; its columns
   must be current in `cells`, and are left so in `out`. */
void baseline_conway(const slab *out, const slab *cells);   /* B3/S23 */
void baseline_highlife(const slab *out, const slab *cells); /* B36/S23 */

/* One call through a pointer for each cell. */
void baseline_pointer_map(const slab *out, const slab *x, float (*function)(float));
float baseline_pointer_fold(const slab *x, float (*join)(float, float), float identity);
void baseline_pointer_stencil(const slab *out, const slab *u,
                              float (*function)(const float *cell, int64_t pitch));

/* cv::GaussianBlur of floats or bytes, with replicated borders. The radius is the slabs' halo_rows.
   Defined only with BENCH_OPENCV. */
void baseline_opencv_blur(const slab *out, const slab *image, double sigma);

#endif
