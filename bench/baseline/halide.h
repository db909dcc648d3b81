/* Pipelines in Halide, which compiles each for this machine and for the shape of its slabs. Every
   call is collective. They are defined only with BENCH_HALIDE. */
#ifndef BENCH_BASELINE_HALIDE_H
#define BENCH_BASELINE_HALIDE_H

#include "slab.h"

typedef struct halide_program halide_program;

/* Fused sweeps read beyond the grid by whole vectors and pairs of rows. Their slabs need halos of
   HALIDE_HALO_ROWS and halide_halo_cols, and at least that many rows and HALIDE_LEAST_COLS. */
enum { HALIDE_HALO_ROWS = 16, HALIDE_LEAST_COLS = 16 };
int halide_halo_cols(int64_t cols, size_t cell_size);

/* Jacobi in a plate of `rows` over all ranks. The cells around it hold the same borders. */
halide_program *halide_compile_jacobi(const slab *u, int64_t rows, float bottom, float elsewhere);

/* Conway's life on a torus of bytes. */
halide_program *halide_compile_life(const slab *cells);

/* Advances `state`, with `spare` as its second buffer. */
void halide_iterate(halide_program *program, slab *state, slab *spare, int64_t steps);

/* A Gaussian blur of floats or bytes, with replicated borders and a radius of the slabs' halo_rows.
   Only floats can be blurred directly. Several schedules are tried on them, and the fastest is
   kept. */
halide_program *halide_compile_blur(const slab *out, const slab *image, double sigma, bool direct);
void halide_blur(halide_program *program, const slab *out, const slab *image);

void halide_release(halide_program *program);

#endif
