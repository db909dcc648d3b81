/* The series of skel_iterate: a fold of every step's state, taken by the devices during their
   passes. Each rank keeps a tree per step, and the ranks join those only when room runs out. */
#ifndef SKEL_SKEL_SERIES_H
#define SKEL_SKEL_SERIES_H

#include "skel/elementwise.h"

typedef struct {
    skel_fold_program fold;
    bool is_fused;    /* or else, on cubes and blocks, each step is a pass and is then folded */
    bool is_residual; /* see skel_probe; the ranks then join at once */
    char *results;    /* for the steps that are not yet joined */
    skel_tree tree;
    int64_t capacity, pending; /* steps whose trees fit, and are there */
    skel_memory trees, scratch;
    skel_probe probes[SKEL_MAX_PARTS];
    skel_memory partials[SKEL_MAX_PARTS], values[SKEL_MAX_PARTS];
} skel_recorder;

/* Checks the series against the iteration, which it may confine to the CPU. */
void skel_recorder_check(skel_recorder *recorder, skel_program *iteration,
                         const skel_series_spec *series, int64_t steps);

/* Sets the probe of each part. Returns the most steps a pass whose values are worth the memory. */
int64_t skel_recorder_plan(skel_recorder *recorder, const skel_parts *parts, const skel_pass *pass);

/* The rest is collective. */
void skel_recorder_begin(skel_recorder *recorder, const skel_parts *parts, int64_t depth);
/* In place of all the above, for a recorder with only its fold set. Returns whether the passes can
   take that as a residual; if not, there is nothing to collect. */
bool skel_recorder_begin_residual(skel_recorder *recorder, const skel_parts *parts,
                                  const skel_pass *pass);
void skel_recorder_collect(skel_recorder *recorder, const skel_parts *parts, const skel_pass *pass);
void skel_recorder_end(skel_recorder *recorder, const skel_parts *parts);

#endif
