/* The library's own user functions and operators, one per number type. */
#ifndef SKEL_SKEL_READY_MADE_H
#define SKEL_SKEL_READY_MADE_H

#include "dist/data.h"
#include "dist/element.h"
#include <skel/operator.h>

/* A user's operator as it is, or skel_sum, skel_min or skel_max for `type`. Fails if there is none.
 */
skel_op skel_operator_for(skel_op op, const skel_type *type);

/* Whether there is a conversion to a wider kind that keeps values, and if so, which. */
bool skel_widening(skel_kind from, skel_kind to, skel_fn *conversion);

/* Gives the flat index of an element that equals `wanted` or is NaN, and otherwise INT64_MAX. */
skel_fn skel_index_if_equal(skel_kind kind, const skel_number *wanted);

/* From a real kind to int64_t, if it is an integer, or to double. */
skel_fn skel_conversion(skel_kind from, skel_kind to);

/* On two integers of a kind: true if they differ, or if the index is outside `compared`. */
skel_fn skel_differs(skel_kind kind, skel_range compared);

/* Collective. The flat index of the first of a container's real numbers that is not from 0 up to
   `limit`, or -1. */
int64_t skel_first_outside(skel_data *data, double limit);

/* Collective. */
double skel_number_at(skel_data *data, int64_t flat_index);

/* |a - b| for a real kind: in its own type if that is floating, otherwise as a double. */
skel_fn skel_distance(skel_kind kind);

#endif
