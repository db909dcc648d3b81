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

/* The same in two steps, after skel_program_add_inputs. */
void skel_fold_program_finish(skel_fold_program *fold, const skel_fn *fn, skel_op op,
                              const skel_type *type);

/* Collective. */
void skel_run_fold(const skel_fold_program *fold, void *result);
void skel_fold_blocks(const skel_fold_program *fold, void *result); /* once they are in blocks */

/* Collective. A temporary of the values that a fold with a stage would fold. */
skel_data skel_store_leaves(const skel_fold_program *fold);

/* Collective. skel_map and skel_map_fold, for the library's own use. */
void skel_map_as(skel_data *out, const skel_fn *fn, skel_data *input);
void skel_fold_as(void *result, skel_kind kind, skel_op op, const skel_mapping *call);

/* Local. */
void skel_fill_with(skel_data *data, const void *element);

#endif
