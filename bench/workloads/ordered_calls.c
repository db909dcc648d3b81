#include "ordered_calls.h"

SKEL_FN(uint32_t, any_key, (random(r)), { return skel_random_bits(r, 0); })
SKEL_FN(int32_t, integer, (random(r), param(int32_t, low), param(uint32_t, choices)),
        { return low + (int32_t)((uint64_t)skel_random_bits(r, 0) * choices >> 32); })
SKEL_FN(float, whole_float, (random(r)),
        { return (float)((int)(skel_random_bits(r, 0) % 17) - 8); })
SKEL_FN(bool, is_positive, (in(float, x)), { return x > 0; })

static skel_data *filled(skel_data *data, skel_fn function) {
    skel_map(data, function);
    return data;
}

skel_data *new_integers(int64_t count, int32_t low, int32_t high, uint64_t seed) {
    return filled(skel_array(int32_t, count), integer(seed, low, (uint32_t)(high - low + 1)));
}

skel_data *new_whole_floats(skel_shape shape, uint64_t seed) {
    return filled(new_floats(shape), whole_float(seed));
}

void create_whole_floats(trial *t) {
    t->libskel.x = new_whole_floats(t->shape, 1);
    t->libskel.out = skel_like(float, t->libskel.x);
}

void create_small_integers(trial *t) {
    t->libskel.x = new_integers(t->shape.rows, -8, 8, 1);
    t->libskel.out = skel_like(int32_t, t->libskel.x);
}

void create_keys(trial *t) {
    t->libskel.x = filled(skel_array(uint32_t, t->shape.rows), any_key(1));
    t->libskel.out = skel_like(uint32_t, t->libskel.x);
}

void create_pairs(trial *t) {
    create_keys(t);
    t->libskel.y = filled(skel_like(uint32_t, t->libskel.x), any_key(2));
    t->libskel.z = skel_like(uint32_t, t->libskel.x);
}

void scan_libskel(trial *t) { skel_scan(t->libskel.out, skel_sum, t->libskel.x); }

void filter_libskel(trial *t) {
    t->libskel.number = (double)skel_filter(t->libskel.out, is_positive(), t->libskel.x);
}

void where_libskel(trial *t) { skel_where(t->libskel.out, is_positive(), t->libskel.x); }

void sort_libskel(trial *t) {
    skel_copy(t->libskel.out, t->libskel.x);
    if (t->libskel.y) skel_copy(t->libskel.z, t->libskel.y);
    skel_sort(t->libskel.out, t->libskel.z);
}
