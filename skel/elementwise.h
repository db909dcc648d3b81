/* Running element-wise programs on the devices. Both functions are collective. */
#ifndef SKEL_SKEL_ELEMENTWISE_H
#define SKEL_SKEL_ELEMENTWISE_H

#include "skel/program.h"

/* For a program of one stage that reads no neighbours. */
void skel_run_map(const skel_program *program);

/* The same, perhaps with a widening as its second stage; or a program without a function, whose
   first source is then folded as it is. */
void skel_run_fold(const skel_program *program, const skel_op *op, void *result);

/* Fails unless the program is of that kind. */
void skel_check_foldable(const skel_program *program);

#endif
