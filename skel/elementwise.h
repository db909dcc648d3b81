/* Running element-wise programs on the devices.  */
#ifndef SKEL_SKEL_ELEMENTWISE_H
#define SKEL_SKEL_ELEMENTWISE_H

#include "skel/program.h"

/* Collective. For a program of one stage that reads no neighbours. */
void skel_run_map(const skel_program *program);

/* A checked fold. Its program has no stage if the first source is folded as it is, and may have a
   widening as a second stage. */
typedef struct {
    skel_op op;
    skel_fn widening;
    skel_program program;
} skel_fold_program;

/* `type` is that of the result. */
void skel_fold_program_set(skel_fold_program *fold, skel_data *const inputs[SKEL_MAX_FIELDS + 1],
                           const skel_fn *fn, skel_op op, const skel_type *type);

/* Collective. */
void skel_run_fold(const skel_fold_program *fold, void *result);

/* Local. The work of a map or fold on one part, with its data brought to the part's device. */
void skel_prepare_job(const skel_program *program, skel_part part, skel_map_job *job);

#endif
