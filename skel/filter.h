#ifndef SKEL_SKEL_FILTER_H
#define SKEL_SKEL_FILTER_H

#include "skel/program.h"

/* Output k is resized to the kept elements of source k or, if that is NULL, to their flat indices
   plus `index_shift`. The sources have the shape of the predicate's inputs. */
typedef struct {
    int count;
    skel_data *outputs[SKEL_MAX_FIELDS], *sources[SKEL_MAX_FIELDS];
    int64_t index_shift;
} skel_selection;

/* Collective. Returns how many are kept. `inputs` may have more than the predicate takes. */
int64_t skel_run_filter(const skel_selection *selection, const skel_fn *keep,
                        skel_data *const inputs[SKEL_MAX_FIELDS + 1]);

#endif
