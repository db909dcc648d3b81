/* Running element-wise programs on the devices.  */
#ifndef SKEL_SKEL_ELEMENTWISE_H
#define SKEL_SKEL_ELEMENTWISE_H

#include "skel/program.h"

/* Collective. For a program of one stage that reads no neighbours. */
void skel_run_map(const skel_program *program);

/* Collective. The same, perhaps with a widening as its second stage; or a program without a
   function, whose first source is then folded as it is. */
void skel_run_fold(const skel_program *program, const skel_op *op, void *result);

/* Local. The work of such a program on one part, with its data brought to the part's device. */
void skel_prepare_job(const skel_program *program, skel_part part, skel_map_job *job);

/* Fails unless the program is of that kind. */
void skel_check_foldable(const skel_program *program);

#endif
