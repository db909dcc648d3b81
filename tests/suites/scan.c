/* Inclusive and exclusive scans, and the order in which they join. */
#include "tests/support/folding.h"
#include "tests/support/mix.h"
#include "tests/support/square.h"
#include <math.h>

/* Element n joins the first n cells, for n up to `count`. */
static double *prefixes(const double *cells, int64_t count, folding way) {
    double *const block = scratch(double, count + 1), *const prefix = scratch(double, count + 1);
    prefix[0] = way.identity;
    for (int64_t n = 1; n <= count; n++) {
        int64_t length = 1; /* of the last block, which is the lowest binary digit of n */
        block[n] = cells[n - 1];
        for (; n % (2 * length) == 0; length *= 2) block[n] = way.join(block[n - length], block[n]);
        prefix[n] = way.join(prefix[n - length], block[n]);
    }
    return prefix;
}

static void check_scan(folding way, skel_shape shape) {
    twin *const x = random_twin(way.input, shape);
    const bool inclusive = one_in(2), in_place = one_in(3) && way.input == way.result;
    note("%s%s", inclusive ? "inclusive" : "exclusive", in_place ? ", in place" : "");
    twin *const y = in_place ? x : random_twin(way.result, shape);
    if (inclusive)
        skel_scan(y->data, way.op, x->data);
    else
        skel_scan_exclusive(y->data, way.op, x->data);
    y->cells = prefixes(x->cells, x->count, way) + inclusive;
    expect_match(y);
    expect_match(x);
}

PROPERTY(joins_in_the_promised_order, 200) {
    const folding way = random_folding();
    check_scan(way, array_or_matrix());
}

PROPERTY(long_arrays, 5) {
    const folding way = random_folding();
    const int length = random_between(100000, 600000);
    check_scan(way, ARRAY(length));
}

TEST(seven_values_written_out) {
    skel_data *const x = container(uint32_t, ARRAY(7));
    skel_scatter(x, ((const uint32_t[]){1, 2, 3, 4, 5, 6, 7}));
    skel_scan(x, tangling().op, x);
    const uint32_t four = mix(99, mix(mix(1, 2), mix(3, 4)));
    expect_equal(skel_get(uint32_t, x, 0), mix(99, 1));
    expect_equal(skel_get(uint32_t, x, 3), four);
    expect_equal(skel_get(uint32_t, x, 6), mix(mix(four, mix(5, 6)), 7));
}

TEST(ten_thousand_items_on_128_threads) {
    skel_configure("SKEL_THREADS", "128");
    skel_configure("SKEL_GRAIN", "0");
    check_scan(tangling(), ARRAY(10000));
}

TEST(nan_stays_in_a_running_maximum) {
    twin *const x = new_twin(SKEL_FLOAT, ARRAY(3000));
    skel_set(x->data, 1234, NAN);
    skel_scan(x->data, skel_max, x->data);
    for (int k = 1234; k < 3000; k++) x->cells[k] = NAN;
    expect_match(x);
}

PROPERTY(running_matrix_products, 25) {
    const twin *const x = random_twin(SKEL_UINT32, array_or_matrix());
    square *const expected = scratch(square, x->count + 1);
    expected[0] = (square){1, 0, 0, 1};
    for (int64_t k = 0; k < x->count; k++)
        expected[k + 1] = times(expected[k], shear((uint32_t)x->cells[k], (uint32_t)k));
    skel_data *const squares = keep(skel_like(square, x->data));
    skel_map_scan(squares, product, to_square(), x->data);
    expect_elements(square, squares, expected + 1);
    skel_map(squares, to_square(), x->data);
    skel_scan_exclusive(squares, product, squares);
    expect_elements(square, squares, expected);
}

SKEL_FN(uint32_t, salted, (in(uint32_t, x), in(uint8_t, y), index(i), whole(uint32_t, table)),
        { return mix(x + (uint32_t)i, table[y % skel_whole_length(table)]); })

static void salted_through_pointer(const skel_cell *cell, void *context) {
    const twin *const table = context;
    skel_out(uint32_t, cell, 0) =
        mix(skel_in(uint32_t, cell, 0) + (uint32_t)(cell->row * table->cols + cell->col),
            (uint32_t)table->cells[skel_in(uint8_t, cell, 1) % table->count]);
}

/* The output may be the input, the whole container, or both. */
PROPERTY(map_scan, 60) {
    const skel_shape shape = array_or_matrix();
    twin *const pool[] = {random_twin(SKEL_UINT32, shape), random_twin(SKEL_UINT32, shape)};
    twin *const x = RANDOM_ITEM(pool), *const table = RANDOM_ITEM(pool), *const out = pool[0];
    const twin *const y = random_twin(SKEL_UINT8, shape);
    const skel_fn function =
        one_in(4) ? skel_pointer(salted_through_pointer, table) : salted(table->data);
    const bool inclusive = one_in(2);
    if (inclusive)
        skel_map_scan(out->data, tangling().op, function, x->data, y->data);
    else
        skel_map_scan_exclusive(out->data, tangling().op, function, x->data, y->data);
    double *const terms = scratch(double, x->count);
    for (int64_t k = 0; k < x->count; k++)
        terms[k] = mix((uint32_t)x->cells[k] + (uint32_t)k,
                       (uint32_t)table->cells[(int64_t)y->cells[k] % table->count]);
    out->cells = prefixes(terms, x->count, tangling()) + inclusive;
    expect_match(pool[0]);
    expect_match(pool[1]);
}
