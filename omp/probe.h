/* Folding a step's results while they are in cache. */
#ifndef SKEL_OMP_PROBE_H
#define SKEL_OMP_PROBE_H

#include "omp/window.h"

size_t skel_probe_scratch_bytes(const skel_probe *probe);

/* Folds the blocks of `rect`, whose cells after the setting's step are in the windows of `state`.
 */
void skel_probe_record(const skel_setting *setting, skel_rect rect, const skel_window state[],
                       char *scratch);

/* The same for a residual, after the last step. `earlier` are its inputs, unless it is the first.
 */
void skel_probe_record_residual(skel_setting setting, skel_rect rect, const skel_window state[],
                                const skel_window earlier[], char *scratch);

#endif
