/* User functions for random stencil programs. All of them compute the same hash, so one serial
   loop states what each should give:

   starting from the salt, mix in each input's window in row-major order (plus the weight, if there
   are weights), then the place and step, then an entry of the table. Result k > 0 mixes in k. */
#ifndef TESTS_STAGE_H
#define TESTS_STAGE_H

#include "borders.h"

typedef struct {
    skel_kind kind; /* SKEL_UINT8, SKEL_UINT32 or SKEL_DOUBLE */
    int row_radius, col_radius;
} window;

typedef enum { SEES_NO_PLACE, SEES_FLAT_INDEX, SEES_ROW_AND_COL } place_sense;

typedef struct {
    const char *name;
    int input_count, output_count;
    window inputs[SKEL_MAX_FIELDS];
    skel_kind outputs[SKEL_MAX_FIELDS];
    place_sense place;
    uint32_t salt;
    twin *table, *weights;
    skel_fn fn;
} stage;

/* Each lasts until the round ends. `table` serves the functions that read a whole container. */
stage *random_macro_stage(int dims, twin *table);
stage *named_stage(const char *name, twin *table);
stage *random_taps_stage(int dims);

/* Takes the results of `previous` (which may be NULL) and `extra_inputs` more. */
stage *random_pointer_stage(int dims, const stage *previous, int extra_inputs, int outputs);

/* Has a stage that reads a whole container read another. */
void rebind_table(stage *function, twin *table);

/* Neighbours read per cell. */
int stage_cost(const stage *function);

/* A hash as an element of one of the three kinds. */
double hash_as_kind(uint32_t hash, skel_kind kind);

/* One serial sweep over grids shaped as `like`. Replaces the first of `fields` by the results. */
void sweep_stage(const stage *function, double **fields, const twin *like, const edges *rules,
                 int64_t step);

#endif
