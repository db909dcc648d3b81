#ifndef SKEL_SKEL_SEGMENTS_H
#define SKEL_SKEL_SEGMENTS_H

#include "skel/elementwise.h"

/* Collective. A segmented fold, for an output and valid ends of one length. */
void skel_run_segments(skel_data *out, skel_data *ends, const skel_fold_program *fold);

#endif
