/* Where a skeleton that moves cells puts its result, given that the output may be an input. */
#ifndef SKEL_SKEL_RESULT_H
#define SKEL_SKEL_RESULT_H

#include "skel/checks.h"

/* For a call that moves the elements of `in` to `out`. */
static inline void skel_check_move(const skel_data *out, const skel_data *in) {
    skel_check_container(out, "the output", SKEL_OVERWRITE);
    skel_check_container(in, "the input", SKEL_READ);
    skel_check_same_team(out, in);
    skel_check_type(out, "the output", &in->type, "the input");
}

/* Local. The output, which must have `shape`; or if it is also read, `temp`, which is made for it.
   That keeps the output's split if it has as many rows. */
static inline skel_data *skel_result_begin(skel_data *out, bool is_read, skel_shape shape,
                                           skel_data *temp) {
    if (is_read) {
        *temp = skel_temp(out->team, out->type, shape,
                          shape.rows == out->shape.rows ? &out->split : NULL);
        return temp;
    }
    if (!skel_same_shape(out->shape, shape))
        skel_fail("shapes differ: the output is %s, but the result is %s",
                  skel_say_shape(out->shape).text, skel_say_shape(shape).text);
    return out;
}

static inline void skel_result_end(skel_data *out, skel_data *result) {
    if (result != out) skel_data_replace(out, result);
}

/* The device that has all rows of two containers with cells, or NULL. */
static inline skel_device *skel_sole_device(const skel_data *a, const skel_data *b) {
    skel_parts of_a, of_b;
    skel_data_parts(a, false, &of_a);
    skel_data_parts(b, false, &of_b);
    const bool are_whole = a->team->ranks == 1 && of_a.count == 1 && of_b.count == 1;
    return are_whole && of_a.at->device == of_b.at->device ? of_a.at->device : NULL;
}

#endif
