#ifndef SKEL_SKEL_SORT_H
#define SKEL_SKEL_SORT_H

#include "skel/program.h"

/* Fails unless the type is one that can be sorted by. `role` names the array. */
skel_order skel_order_of(const skel_type *type, bool descending, const char *role);

/* Lists a call's arrays, which must be alike, distinct and free to be written, and counts them. */
int skel_list_sorted(skel_data *const inputs[SKEL_MAX_FIELDS + 1],
                     skel_data *arrays[SKEL_MAX_FIELDS]);

/* Collective. Sorts arrays of one length by the first. */
void skel_run_sort(skel_data *const *arrays, int count, skel_order order);

#endif
