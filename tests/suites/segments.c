/* Folds of segments and of runs of equal keys. */
#include "tests/support/folding.h"
#include "tests/support/mix.h"
#include "tests/support/refusal.h"
#include "tests/support/square.h"

/* Cuts `count` elements into short segments, long ones that straddle ranks, or a mixture. */
static twin *random_ends(int64_t count, int shortest) {
    const int longests[] = {1, 3, 40, 700, (int)count + 1}, longest = RANDOM_ITEM(longests);
    const bool mixes = one_in(3);
    double *const cells = scratch(double, 4 * count + 8);
    int64_t segments = 0;
    for (int64_t end = 0; end < count || (shortest == 0 && segments < 4 && one_in(2));) {
        const int least = segments < 3 * count ? shortest : 1;
        end += random_between(least, mixes && one_in(30) ? (int)count / 2 + 1 : longest);
        cells[segments++] = (double)(end < count ? end : count);
    }
    if (shortest == 0 && one_in(3)) cells[segments++] = (double)count;
    note("%ld segments", segments);
    twin *const ends = new_twin(SKEL_INT64, ARRAY(segments));
    ends->cells = cells;
    upload(ends);
    return ends;
}

static skel_range segment(const twin *ends, int64_t s) {
    return (skel_range){s ? (int64_t)ends->cells[s - 1] : 0, (int64_t)ends->cells[s]};
}

static double *fold_each(const twin *ends, const double *cells, folding way) {
    double *const results = scratch(double, ends->count);
    for (int64_t s = 0; s < ends->count; s++) {
        const skel_range part = segment(ends, s);
        results[s] = fold_or(way.identity, cells + part.begin, part.end - part.begin, way.join);
    }
    return results;
}

static void check_segments(skel_shape shape) {
    const folding way = random_folding();
    const twin *const x = random_twin(way.input, shape), *const ends = random_ends(x->count, 0);
    twin *const out = random_twin(way.result, ends->shape);
    skel_fold_segments(out->data, way.op, ends->data, x->data);
    out->cells = fold_each(ends, x->cells, way);
    expect_match(out);
    expect_match(ends);
    expect_match(x);
}

PROPERTY(bins_are_folded_in_the_order_of_their_elements, 40) {
    const folding way = random_folding();
    const int counts[] = {1, 3, 40, 700}, count = RANDOM_ITEM(counts);
    const twin *const x = random_twin(way.input, any_array());
    const twin *const bins = twin_between(random_index_kind(), x->shape, 0, count - 1);
    twin *const out = random_twin(way.result, ARRAY(count));
    skel_fold_bins(out->data, way.op, bins->data, x->data);
    double *const members = scratch(double, x->count);
    for (int bin = 0; bin < count; bin++) {
        int64_t found = 0;
        for (int64_t k = 0; k < x->count; k++)
            if (bins->cells[k] == bin) members[found++] = x->cells[k];
        out->cells[bin] = fold_or(way.identity, members, found, way.join);
    }
    expect_match(out);
    expect_match(bins);
    expect_match(x);
}

SKEL_FN(int32_t, plus_index, (in(int64_t, x), index(i)), { return (int32_t)(x + i); })

TEST(bins_of_a_function_may_replace_the_input) {
    skel_data *const x = container(int64_t, ARRAY(5));
    upload_elements(int64_t, x, ((const int64_t[]){3, 0, 3, 1, 0}));
    skel_map_fold_bins(x, skel_sum, x, plus_index(), x);
    expect_elements(int64_t, x, ((const int64_t[]){1 + 4, 4, 0, 3 + 5, 0}));
    expect_refused(skel_fold_bins(x, skel_sum, x, x), "position 0 is 5", "5 elements");
}

PROPERTY(each_is_folded_as_if_alone, 130) { check_segments(any_array()); }

PROPERTY(long_arrays, 3) {
    const int length = random_between(100000, 200000);
    check_segments(ARRAY(length));
}

PROPERTY(matrix_products_of_a_function, 25) {
    const twin *const x = random_twin(SKEL_UINT32, any_array());
    const twin *const ends = random_ends(x->count, 0);
    skel_data *const out = container(square, ends->shape);
    skel_map_fold_segments(out, product, ends->data, to_square(), x->data);
    square *const expected = scratch(square, ends->count);
    for (int64_t s = 0; s < ends->count; s++) {
        expected[s] = (square){1, 0, 0, 1};
        for (int64_t k = segment(ends, s).begin; k < segment(ends, s).end; k++)
            expected[s] = times(expected[s], shear((uint32_t)x->cells[k], (uint32_t)k));
    }
    expect_elements(square, out, expected);
}

static void stir_through_pointer(const skel_cell *cell, void *context SKEL_UNUSED) {
    skel_out(uint32_t, cell, 0) = mix(skel_in(uint32_t, cell, 0), (uint32_t)cell->col);
}

PROPERTY(function_pointer, 12) {
    twin *const x = random_twin(SKEL_UINT32, any_array());
    const twin *const ends = random_ends(x->count, 0);
    twin *const out = new_twin(SKEL_UINT32, ends->shape);
    skel_map_fold_segments(out->data, tangling().op, ends->data, skel_pointer(stir_through_pointer),
                           x->data);
    for (int64_t k = 0; k < x->count; k++) x->cells[k] = mix((uint32_t)x->cells[k], (uint32_t)k);
    out->cells = fold_each(ends, x->cells, tangling());
    expect_match(out);
}

TEST(ends_come_from_a_scan_and_may_be_the_output) {
    skel_data *const lengths = container(int32_t, ARRAY(4)), *const x =
                                                                 container(int32_t, ARRAY(5));
    skel_data *const ends = container(int64_t, ARRAY(4));
    skel_scatter(lengths, ((const int32_t[]){2, 0, 3, 0}));
    skel_scatter(x, ((const int32_t[]){1, 2, 10, 20, 30}));
    skel_scan(ends, skel_sum, lengths);
    skel_fold_segments(ends, skel_sum, ends, x);
    expect_elements(int64_t, ends, ((const int64_t[]){3, 0, 60, 0}));
}

/* A key comes back in later runs, and neighbours may differ in their highest bit alone. */
static double key_of_run(skel_kind kind, int64_t run) {
    const double high_bit = kind == SKEL_UINT8 ? 0x1p7 : kind == SKEL_INT32 ? -0x1p31 : -0x1p63;
    return run % 3 == 1 ? high_bit : (double)(run % 3);
}

PROPERTY(runs_of_equal_keys, 90) {
    static const skel_kind kinds[] = {SKEL_UINT8, SKEL_INT32, SKEL_INT64};
    const skel_kind kind = RANDOM_ITEM(kinds);
    const folding way = random_folding();
    twin *const x = random_twin(way.input, any_array()), *const keys = new_twin(kind, x->shape);
    const twin *const ends = random_ends(x->count, 1);
    double *const run_keys = scratch(double, ends->count);
    for (int64_t s = 0; s < ends->count; s++)
        for (int64_t k = segment(ends, s).begin; k < segment(ends, s).end; k++)
            keys->cells[k] = run_keys[s] = key_of_run(kind, s);
    upload(keys);
    twin *const out_keys = one_in(3) ? keys : twin_to_resize(kind);
    twin *const out = one_in(3) && way.input == way.result ? x : twin_to_resize(way.result);
    expect_equal(skel_fold_by_key(out_keys->data, out->data, way.op, keys->data, x->data),
                 ends->count);
    become_array(out, fold_each(ends, x->cells, way), ends->count);
    become_array(out_keys, run_keys, ends->count);
    expect_match(out);
    expect_match(out_keys);
    expect_match(keys);
    expect_match(x);
}
