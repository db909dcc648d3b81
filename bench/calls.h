/* libskel's half of the workloads that the CPU and the GPU benchmark share. */
#ifndef BENCH_CALLS_H
#define BENCH_CALLS_H

#include "case.h"
#include "demos/life/board.h"

/* Local. skel_view_read for any of the types that workloads use. */
typedef struct {
    const char *cells;
    size_t cell_size, bytes;
} raw_view;
raw_view view_of(skel_data *data);

skel_data *new_floats(skel_shape shape);
skel_data *new_noise(skel_shape shape, uint64_t seed); /* like the inputs below */

/* Each is a workload's `create`. The inputs hold floats in [-1, 1) that depend on the global index
   alone. Their sums stay small, so that a fold's rounding does not hide a missed block. */
void create_x(trial *t);
void create_x_out(trial *t);
void create_x_y(trial *t);
void create_x_y_out(trial *t);

void map_libskel(trial *t);      /* out = 0.5 x + 1 */
void in_place_libskel(trial *t); /* the same into x */
void zip_libskel(trial *t);      /* out = 0.5 x + y */

/* Each sets the trial's number. */
void fold_x(trial *t, skel_op op);
void sum_libskel(trial *t);
void max_libskel(trial *t);
void dot_libskel(trial *t);

/* The Jacobi demo's function: once into `out` within zeros, or the demo's iteration of `x`. */
void sweep_libskel(trial *t);
void jacobi_libskel(trial *t);

/* The life demo's functions on a torus in `x`, with a bit or a byte per cell. */
void create_words(trial *t);
void create_bytes(trial *t);
life_board board_of(const trial *t);
void evolve(trial *t, skel_fn step);
void words_libskel(trial *t);
void bytes_libskel(trial *t);

/* The blur demo's two forms. The weights are a row in `y` and a column in `z`, or a square in `y`.
 */
double sigma_of(const trial *t);
void create_separable(trial *t);
void create_direct(trial *t);
void separable_libskel(trial *t);
void direct_libskel(trial *t);

/* Each is a workload's `agree`. */
bool same_number(trial *t);
bool close_sum(trial *t);

#endif
