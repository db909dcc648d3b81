#include "calls.h"

#include "demos/blur/blur.h"
#include "demos/jacobi/jacobi.h"
#include "demos/life/life.h"

#include <stdlib.h>

#define VIEW_CASE(T)                                                                               \
    case SKEL_KIND(T):                                                                             \
        return (raw_view) { (const char *)skel_view_read(T, data), sizeof(T), count * sizeof(T) }

raw_view view_of(skel_data *data) {
    const skel_range rows = skel_local_rows(data);
    const size_t count = (size_t)((rows.end - rows.begin) * skel_cols(data) * skel_layers(data));
    switch (skel_kind_of(data)) {
        VIEW_CASE(uint8_t);
        VIEW_CASE(int32_t);
        VIEW_CASE(uint32_t);
        VIEW_CASE(int64_t);
        VIEW_CASE(uint64_t);
        VIEW_CASE(float);
        VIEW_CASE(double);
    default: abort();
    }
}

SKEL_FN(float, noise, (index(i), param(uint64_t, seed)),
        { return (float)(int32_t)(life_hash(seed, (uint64_t)i) >> 40) / (1 << 23) - 1.0f; })

skel_data *new_floats(skel_shape shape) {
    return shape.dims == 1   ? skel_array(float, shape.rows)
           : shape.dims == 2 ? skel_matrix(float, shape.rows, shape.cols)
                             : skel_cube(float, shape.rows, shape.cols, shape.layers);
}

skel_data *new_noise(skel_shape shape, uint64_t seed) {
    skel_data *data = new_floats(shape);
    skel_map_index(data, noise(seed));
    return data;
}

void create_x(trial *t) { t->libskel.x = new_noise(t->shape, 1); }

void create_x_out(trial *t) {
    create_x(t);
    t->libskel.out = skel_like(float, t->libskel.x);
}

void create_x_y(trial *t) {
    create_x(t);
    t->libskel.y = new_noise(t->shape, 2);
}

void create_x_y_out(trial *t) {
    create_x_y(t);
    t->libskel.out = skel_like(float, t->libskel.x);
}

SKEL_FN(float, affine, (in(float, x)), { return 0.5f * x + 1.0f; })
SKEL_FN(float, axpy, (in(float, x), in(float, y)), { return 0.5f * x + y; })
SKEL_FN(float, product, (in(float, x), in(float, y)), { return x * y; })

void map_libskel(trial *t) { skel_map(t->libskel.out, affine(), t->libskel.x); }

void in_place_libskel(trial *t) { skel_map(t->libskel.x, affine(), t->libskel.x); }

void zip_libskel(trial *t) { skel_zip(t->libskel.out, axpy(), t->libskel.x, t->libskel.y); }

void fold_x(trial *t, skel_op op) {
    float result;
    skel_fold(&result, op, t->libskel.x);
    t->libskel.number = result;
}

void sum_libskel(trial *t) { fold_x(t, skel_sum); }

void max_libskel(trial *t) { fold_x(t, skel_max); }

void dot_libskel(trial *t) {
    float result;
    skel_zip_fold(&result, skel_sum, product(), t->libskel.x, t->libskel.y);
    t->libskel.number = result;
}

void sweep_libskel(trial *t) { skel_stencil(t->libskel.out, jacobi_relax(), t->libskel.x); }

void jacobi_libskel(trial *t) { jacobi_solve(t->libskel.x, 0, t->steps, 0); }

life_board board_of(const trial *t) { return (life_board){t->libskel.x, t->shape.cols}; }

void create_words(trial *t) {
    t->libskel.x = life_new_board(t->shape.rows, t->shape.cols).words;
    life_randomise(board_of(t), 0.5, 1);
}

void create_bytes(trial *t) {
    create_words(t);
    const life_board packed = board_of(t);
    t->libskel.x = life_unpack(packed);
    skel_free(packed.words);
}

void evolve(trial *t, skel_fn step) { life_evolve(t->libskel.x, step, t->steps, true); }

void bytes_libskel(trial *t) { evolve(t, life_byte_step(life_conway())); }

void words_libskel(trial *t) { evolve(t, life_word_step(life_conway(), t->shape.cols)); }

double sigma_of(const trial *t) { return t->radius / 2.0; }

void create_separable(trial *t) {
    create_x_out(t);
    const blur_kernel kernel = blur_new_kernel(t->libskel.x, t->radius, sigma_of(t), false);
    t->libskel.y = kernel.row;
    t->libskel.z = kernel.column;
}

void create_direct(trial *t) {
    create_x_out(t);
    t->libskel.y = blur_new_kernel(t->libskel.x, t->radius, sigma_of(t), true).square;
}

void separable_libskel(trial *t) {
    blur_apply(t->libskel.out, t->libskel.x,
               (blur_kernel){.row = t->libskel.y, .column = t->libskel.z});
}

void direct_libskel(trial *t) {
    blur_apply(t->libskel.out, t->libskel.x, (blur_kernel){.square = t->libskel.y});
}

bool same_number(trial *t) { return t->libskel.number == t->baseline.number; }

/* A sum of n values of noise is of the order of sqrt(n). */
bool close_sum(trial *t) {
    return fabs(t->libskel.number - t->baseline.number) <= 5e-4 * sqrt(cells_of(t->shape));
}
