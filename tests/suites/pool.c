/* Folds of strided windows. */
#include "tests/support/folding.h"
#include "tests/support/mix.h"
#include "tests/support/refusal.h"

typedef struct {
    int64_t window, stride, count;
} axis;

typedef struct {
    axis down, across;
    skel_shape shape; /* of the result */
} windows;

static axis axis_of(int64_t length, int window, int stride) {
    return (axis){window, stride, length < window ? 0 : (length - window) / stride + 1};
}

static axis random_axis(int64_t length) {
    const int longest = one_in(5) ? (int)length + 1 : one_in(4) ? 20 : 4;
    const int window = random_between(1, longest);
    const int stride = one_in(3) ? window : random_between(1, one_in(5) ? longest + 9 : 4);
    return axis_of(length, window, stride);
}

/* They keep the serial loop short. */
static windows random_windows(const twin *x) {
    windows w;
    do {
        w.down = x->shape.dims == 1 ? (axis){1, 1, 1} : random_axis(x->rows);
        w.across = random_axis(x->cols);
        if (x->shape.dims == 2 && one_in(4)) {
            const int side = random_between(2, 3);
            w.down = axis_of(x->rows, side, 2);
            w.across = axis_of(x->cols, side, 2);
        }
    } while (w.down.count * w.down.window * w.across.count * w.across.window > 300000);
    w.shape = x->shape.dims == 1 ? ARRAY(w.across.count) : MATRIX(w.down.count, w.across.count);
    note("windows of %ldx%ld at strides of %ld and %ld", w.down.window, w.across.window,
         w.down.stride, w.across.stride);
    return w;
}

#define OPTIONS(w)                                                                                 \
    .col_window = (w).across.window, .col_stride = (w).across.stride,                              \
    .row_window = (w).shape.dims == 2 ? (w).down.window : 0,                                       \
    .row_stride = (w).shape.dims == 2 ? (w).down.stride : 0

/* The tree, in place. */
static double fold_line(double *cells, int64_t count, double (*join)(double, double)) {
    for (int64_t gap = 1; gap < count; gap *= 2)
        for (int64_t k = 0; k + gap < count; k += 2 * gap)
            cells[k] = join(cells[k], cells[k + gap]);
    return cells[0];
}

static double *pool_serially(const twin *x, windows w, double (*join)(double, double)) {
    double *const results = scratch(double, w.down.count *w.across.count);
    double *const row = scratch(double, w.across.window), *const col =
                                                              scratch(double, w.down.window);
    for (int64_t k = 0; k < w.down.count * w.across.count; k++) {
        const double *cells = x->cells + k / w.across.count * w.down.stride * x->cols +
                              k % w.across.count * w.across.stride;
        for (int64_t i = 0; i < w.down.window; i++) {
            for (int64_t j = 0; j < w.across.window; j++) row[j] = cells[i * x->cols + j];
            col[i] = fold_line(row, w.across.window, join);
        }
        results[k] = fold_line(col, w.down.window, join);
    }
    return results;
}

static void check_pooling(skel_shape shape) {
    const folding way = random_folding();
    const twin *const x = random_twin(way.input, shape);
    const windows w = random_windows(x);
    twin *const out = random_twin(way.result, w.shape);
    const bool in_place = way.input == way.result && one_in(4);
    if (in_place) out->data = x->data;
    if (shape.dims == 2 && one_in(8)) skel_distribute(x->data, SKEL_IN_BLOCKS);
    skel_pool(out->data, way.op, x->data, OPTIONS(w));
    skel_distribute(x->data, SKEL_IN_ROWS);
    out->cells = pool_serially(x, w, way.join);
    expect_equal(skel_cols(out->data), w.shape.cols);
    expect_match(out);
    if (!in_place) expect_match(x);
}

PROPERTY(each_window_is_folded_as_if_alone, 250) {
    check_pooling(random_shape(one_in(4) ? 1 : 2, 10000));
}

PROPERTY(many_tiles, 20) {
    const int rows = random_between(2, 60), cols = random_between(300, 60000 / rows);
    note("%d by %d", rows, cols);
    check_pooling(one_in(3) ? MATRIX(cols, rows) : MATRIX(rows, cols));
}

SKEL_FN(uint32_t, blend, (in(uint8_t, x), in(uint32_t, y), index(i)),
        { return mix(mix(x, y), (uint32_t)i); })
SKEL_FN(uint32_t, placed, (in(uint8_t, x), index(i, j)), { return mix_place(x, i, j, 0); })
SKEL_FN(uint32_t, weighed, (in(uint8_t, x), of_row(uint32_t, weight)), { return mix(x, weight); })

static void place_through_pointer(const skel_cell *cell, void *context SKEL_UNUSED) {
    skel_out(uint32_t, cell, 0) = mix_place(skel_in(uint8_t, cell, 0), cell->row, cell->col, 0);
}

PROPERTY(a_function_of_several_inputs, 50) {
    twin *const x =
        random_twin(SKEL_UINT8, one_in(8) ? MATRIX(21, 2501) : random_shape(random_dims(), 10000));
    const twin *const y = random_twin(SKEL_UINT32, x->shape);
    const windows w = random_windows(x);
    twin *const out = new_twin(SKEL_UINT32, w.shape);
    if (one_in(3)) out->data = y->data;
    skel_map_pool(out->data, tangling().op, blend(), x->data, y->data, OPTIONS(w));
    for (int64_t k = 0; k < x->count; k++)
        x->cells[k] = mix(mix((uint32_t)x->cells[k], (uint32_t)y->cells[k]), (uint32_t)k);
    out->cells = pool_serially(x, w, tangling().join);
    expect_match(out);
}

PROPERTY(a_function_of_rows_and_columns, 50) {
    twin *const x = random_twin(SKEL_UINT8, random_shape(2, 10000));
    const twin *const weights = random_twin(SKEL_UINT32, ARRAY(x->rows));
    const windows w = random_windows(x);
    twin *const out = new_twin(SKEL_UINT32, w.shape);
    const int choice = random_between(0, 2);
    const skel_fn functions[] = {weighed(weights->data), placed(),
                                 skel_pointer(place_through_pointer)};
    skel_map_pool(out->data, tangling().op, functions[choice], x->data, OPTIONS(w));
    for (int64_t k = 0; k < x->count; k++)
        x->cells[k] = choice ? mix_place((uint32_t)x->cells[k], k / x->cols, k % x->cols, 0)
                             : mix((uint32_t)x->cells[k], (uint32_t)weights->cells[k / x->cols]);
    out->cells = pool_serially(x, w, tangling().join);
    expect_match(out);
}

SKEL_CODE(typedef struct { uint32_t lane[3]; } trio;)
SKEL_OP(trio, mix_lanes, (a, b), ((trio){{0}}), {
    for (int k = 0; k < 3; k++) a.lane[k] = mix(a.lane[k], b.lane[k]);
    return a;
})
SKEL_FN(trio, thrice, (in(uint32_t, x)), { return (trio){{x, x, x}}; })

PROPERTY(values_whose_size_is_no_power_of_two, 30) {
    const twin *const x = random_twin(SKEL_UINT32, random_shape(2, 5000));
    const windows w = random_windows(x);
    skel_data *const values = container(trio, x->shape);
    skel_map(values, thrice(), x->data);
    skel_pool(values, mix_lanes, values, OPTIONS(w));
    const double *const results = pool_serially(x, w, tangling().join);
    trio *const expected = scratch(trio, w.shape.rows * w.shape.cols);
    for (int64_t k = 0; k < 3 * w.shape.rows * w.shape.cols; k++)
        expected[k / 3].lane[k % 3] = (uint32_t)results[k / 3];
    expect_elements(trio, values, expected);
}

SKEL_FN(float, scaled, (in(float, x), param(float, factor)), { return factor * x; })

TEST(defaults_and_a_mean) {
    skel_data *const x = container(float, MATRIX(3, 5));
    const float cells[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    skel_scatter(x, cells);
    skel_data *const means = container(float, MATRIX(1, skel_pooled(5, 2, 2)));
    skel_map_pool(means, skel_sum, scaled(0.25f), x, .window = 2);
    expect_elements(float, means, ((float[]){4, 6}));
    skel_data *const column = container(float, MATRIX(3, 1));
    skel_pool(column, skel_max, x, .col_window = 4);
    expect_elements(float, column, ((float[]){4, 9, 14}));
    skel_pool(x, skel_sum, x, .window = 3, .stride = 2, .row_stride = INT64_MAX);
    expect_elements(float, x, ((float[]){63, 81}));
}

SKEL_FN(float, beside, (around(float, u, 1)), { return skel_at(u, 1); })

TEST(misuse) {
    skel_data *const x = container(float, MATRIX(6, 5)), *const line = container(float, ARRAY(6));
    expect_refused(skel_pool(x, skel_sum, x), "skel_pool", "a window is needed");
    expect_refused(skel_pool(x, skel_sum, x, .window = -2), "window is -2");
    expect_refused(skel_pool(x, skel_sum, x, .window = 2, .col_stride = -1), "stride is -1");
    expect_refused(skel_pooled(5, 2, 0), "skel_pooled", "stride is 0");
    expect_refused(skel_pool(line, skel_sum, x, .window = 2), "output is 6", "result is 3x2");
    expect_refused(skel_pool(line, skel_sum, line, .row_window = 2), "an array is one row");
    expect_refused(skel_pool(x, tangling().op, x, .window = 2), "uint32_t", "float");
    expect_refused(skel_map_pool(x, skel_sum, beside(), x, .window = 2), "skel_map_pool",
                   "neighbours");
    expect_refused(skel_pool(x, skel_sum, keep(skel_cube(float, 2, 2, 2)), .window = 2), "cube");
    expect_refused(skel_pool(x, skel_sum, NULL, .window = 2), "NULL");
}
