/* Folds: the order of the tree, the ready-made operators and the fused forms. */
#include "tests/support/affine.h"
#include "tests/support/square.h"
#include "tests/support/twin.h"
#include <math.h>

static double fold_serially(const twin *input, double (*join)(double, double), double identity) {
    return input->count ? fold_tree(input->cells, input->rows, input->cols, join) : identity;
}

PROPERTY(tree_order, 200) {
    const twin *const x = random_twin(SKEL_UINT32, any_shape());
    uint32_t result, no_salt = 0;
    skel_fold(&result, tangle, x->data);
    expect_equal(result, fold_serially(x, tangle_serially, 99));
    skel_fold(&result, skel_pointer_op(uint32_t, tangle_through_pointer, &no_salt, 98), x->data);
    expect_equal(result, fold_serially(x, tangle_serially, 98));
}

TEST(tree_of_a_small_matrix_written_out) {
    skel_data *const x = container(uint32_t, MATRIX(3, 3));
    skel_scatter(x, ((const uint32_t[]){1, 2, 3, 4, 5, 6, 7, 8, 9}));
    uint32_t result;
    skel_fold(&result, tangle, x);
    expect_equal(result, mix(mix(mix(mix(1, 2), 3), mix(mix(4, 5), 6)), mix(mix(7, 8), 9)));
}

PROPERTY(floating_point_sums_follow_the_tree, 100) {
    const twin *const x = random_twin(SKEL_FLOAT, any_shape());
    const twin *const y = random_twin(SKEL_DOUBLE, x->shape);
    float narrow;
    double wide;
    skel_fold(&narrow, skel_sum, x->data);
    expect_equal(narrow, fold_serially(x, add_floats, 0));
    skel_fold(&wide, skel_sum, x->data);
    expect_equal(wide, fold_serially(x, add_doubles, 0));
    skel_fold(&wide, skel_sum, y->data);
    expect_equal(wide, fold_serially(y, add_doubles, 0));
}

TEST(sum_of_ones) {
    const int counts[] = {0, 1, skel_ranks() - 1, 7, 1000000};
    for (int k = 0; k < LENGTH(counts); k++) {
        skel_data *const ones = container(int, ARRAY(counts[k]));
        skel_fill(ones, 1);
        int sum = -1;
        skel_fold(&sum, skel_sum, ones);
        expect_equal(sum, counts[k]);
    }
}

static int64_t first_index_of(const twin *x, double value) {
    for (int64_t k = 0; k < x->count; k++)
        if (x->cells[k] == value) return k;
    return -1;
}

#define FOLD_CASE(T)                                                                               \
    case SKEL_KIND(T): {                                                                           \
        T result;                                                                                  \
        skel_fold(&result, op, input);                                                             \
        return result;                                                                             \
    }

/* Folds into a result of the given kind. */
static long double fold_as(skel_kind kind, skel_op op, skel_data *input) {
    switch (kind) {
        FOR_NUMBER_TYPES(FOLD_CASE)
    default: return NAN;
    }
}

static skel_kind widened(skel_kind kind) {
    return is_floating(kind) ? SKEL_DOUBLE : kind >= SKEL_UINT8 ? SKEL_UINT64 : SKEL_INT64;
}

PROPERTY(extremes_of_every_type, 150) {
    const skel_kind kind = random_kind();
    const twin *const x = random_twin(kind, any_shape());
    const double least = fold_serially(x, fmin, NAN), most = fold_serially(x, fmax, NAN);
    expect_equal(skel_argmin(x->data), first_index_of(x, least));
    expect_equal(skel_argmax(x->data), first_index_of(x, most));
    if (x->count == 0) return;
    const skel_kind result_kind = one_in(2) ? kind : widened(kind);
    expect_equal(fold_as(result_kind, skel_min, x->data), least);
    expect_equal(fold_as(result_kind, skel_max, x->data), most);
}

#define WRAP_CASE(T)                                                                               \
    case SKEL_KIND(T): return (T)total;

static long double wrapped(skel_kind kind, int64_t total) {
    switch (kind) {
        FOR_NUMBER_TYPES(WRAP_CASE)
    default: return NAN;
    }
}

PROPERTY(integer_sums_wrap_or_widen, 80) {
    const skel_kind kind = random_integer_kind();
    const twin *const x = random_twin(kind, any_shape());
    int64_t total = 0;
    for (int64_t k = 0; k < x->count; k++) total += (int64_t)x->cells[k];
    expect_equal(fold_as(kind, skel_sum, x->data), wrapped(kind, total));
    expect_equal(fold_as(widened(kind), skel_sum, x->data), total);
}

TEST(full_range_of_64_bit_integers) {
    skel_data *const x = container(int64_t, ARRAY(3));
    skel_scatter(x, ((const int64_t[]){INT64_MAX - 1, INT64_MAX, 2}));
    expect_equal(fold_as(SKEL_INT64, skel_sum, x), -1);
    expect_equal(fold_as(SKEL_INT64, skel_max, x), INT64_MAX);
    expect_equal(skel_argmax(x), 1);
}

TEST(empty_extremes_are_the_identities) {
    skel_data *const floats = container(float, ARRAY(0));
    skel_data *const shorts = container(int16_t, MATRIX(4, 0));
    expect_equal(fold_as(SKEL_FLOAT, skel_min, floats), INFINITY);
    expect_equal(fold_as(SKEL_FLOAT, skel_max, floats), -INFINITY);
    expect_equal(fold_as(SKEL_INT16, skel_min, shorts), INT16_MAX);
    expect_equal(fold_as(SKEL_INT16, skel_max, shorts), INT16_MIN);
}

TEST(equal_negative_values) {
    skel_data *const x = container(float, MATRIX(13, 50));
    skel_fill(x, -3);
    expect_equal(fold_as(SKEL_FLOAT, skel_max, x), -3);
    expect_equal(skel_argmin(x), 0);
    expect_equal(skel_argmax(x), 0);
    skel_fill(x, -0.0f); /* would become +0 if the identity were joined in */
    expect_equal(fold_as(SKEL_FLOAT, skel_sum, x), -0.0f);
}

PROPERTY(nan_wins, 40) {
    twin *const x = random_twin(one_in(2) ? SKEL_FLOAT : SKEL_DOUBLE, any_shape());
    if (x->count == 0) return;
    const int first = random_between(0, (int)x->count - 1);
    x->cells[first] = x->cells[random_between(first, (int)x->count - 1)] = NAN;
    upload(x);
    expect_equal(fold_as(x->kind, skel_min, x->data), NAN);
    expect_equal(fold_as(x->kind, skel_max, x->data), NAN);
    expect_equal(skel_argmin(x->data), first);
    expect_equal(skel_argmax(x->data), first);
}

PROPERTY(matrix_products_keep_their_order, 40) {
    const twin *const x = random_twin(SKEL_UINT32, any_shape());
    square expected = {1, 0, 0, 1}, stored, fused;
    for (int64_t k = 0; k < x->count; k++)
        expected = times(expected, shear((uint32_t)x->cells[k], (uint32_t)k));
    skel_data *const squares = keep(skel_like(square, x->data));
    skel_zip_index(squares, to_square(), x->data);
    skel_fold(&stored, product, squares);
    skel_map_fold(&fused, product, to_square(), x->data);
    expect_bytes(&stored, &expected, sizeof expected);
    expect_bytes(&fused, &expected, sizeof expected);
}

/* Expects `x` unchanged, and uses it up. The map suite uses `affine` too, from another file. */
static double sum_of_affine(twin *x, double (*add)(double, double)) {
    expect_match(x);
    for (int64_t k = 0; k < x->count; k++) x->cells[k] = 0.3f * (float)x->cells[k] + 0.7f;
    return fold_serially(x, add, 0);
}

PROPERTY(map_fold, 40) {
    twin *const x = random_twin(SKEL_FLOAT, any_shape());
    float sum;
    skel_map_fold(&sum, skel_sum, affine(0.3f, 0.7f), x->data);
    expect_equal(sum, sum_of_affine(x, add_floats));
}

PROPERTY(map_fold_widens, 20) {
    twin *const x = random_twin(SKEL_FLOAT, any_shape());
    double sum;
    skel_map_fold(&sum, skel_sum, affine(0.3f, 0.7f), x->data);
    expect_equal(sum, sum_of_affine(x, add_doubles));
}

SKEL_FN(uint32_t, pair_up, (in(uint32_t, x), in(uint8_t, y), whole(uint32_t, table)),
        { return mix(x, table[y]); })

static void pair_up_through_pointer(const skel_cell *cell, void *table) {
    skel_out(uint32_t, cell, 0) =
        mix(skel_in(uint32_t, cell, 0), (uint32_t)((double *)table)[skel_in(uint8_t, cell, 1)]);
}

PROPERTY(zip_fold, 60) {
    twin *const x = random_twin(SKEL_UINT32, any_shape());
    const twin *const y = random_twin(SKEL_UINT8, x->shape);
    const twin *const table = random_twin(SKEL_UINT32, ARRAY(256));
    const skel_fn function =
        one_in(2) ? pair_up(table->data) : skel_pointer(pair_up_through_pointer, table->cells);
    uint32_t result;
    skel_zip_fold(&result, tangle, function, x->data, y->data);
    for (int64_t k = 0; k < x->count; k++)
        x->cells[k] = mix((uint32_t)x->cells[k], (uint32_t)table->cells[(int)y->cells[k]]);
    expect_equal(result, fold_serially(x, tangle_serially, 99));
}

SKEL_FN(uint32_t, place_hash, (index(i, j)), { return mix_place(1, i, j, 0); })

PROPERTY(function_without_inputs_borrows_a_shape, 30) {
    twin *const shape_only = new_twin(SKEL_DOUBLE, random_shape(2, 40000));
    uint32_t result;
    skel_map_fold(&result, tangle, place_hash(), shape_only->data);
    for (int64_t k = 0; k < shape_only->count; k++)
        shape_only->cells[k] = mix_place(1, k / shape_only->cols, k % shape_only->cols, 0);
    expect_equal(result, fold_serially(shape_only, tangle_serially, 99));
}
