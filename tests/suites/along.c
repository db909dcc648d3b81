/* Folds of each row and of each column. */
#include "tests/support/folding.h"
#include "tests/support/mix.h"

typedef struct {
    bool of_rows;
    skel_shape shape;
    int64_t lines, length;      /* of the rows or columns that are folded */
    int64_t across, lengthways; /* the steps between cells */
} direction;

static direction random_direction(skel_shape shape) {
    const bool of_rows = one_in(2);
    note(of_rows ? "rows" : "columns");
    return of_rows ? (direction){true, shape, shape.rows, shape.cols, shape.cols, 1}
                   : (direction){false, shape, shape.cols, shape.rows, 1, shape.cols};
}

static double *fold_lines(direction along, const double *cells, folding way) {
    double *const results = scratch(double, along.lines), *const line =
                                                              scratch(double, along.length);
    for (int64_t k = 0; k < along.lines; k++) {
        for (int64_t at = 0; at < along.length; at++)
            line[at] = cells[k * along.across + at * along.lengthways];
        results[k] = fold_or(way.identity, line, along.length, way.join);
    }
    return results;
}

#define map_fold_along(along, ...)                                                                 \
    ((along).of_rows ? skel_map_fold_rows(__VA_ARGS__) : skel_map_fold_cols(__VA_ARGS__))

static void check_matrix(skel_shape shape) {
    const direction along = random_direction(shape);
    const folding way = random_folding();
    const twin *const x = random_twin(way.input, shape);
    twin *const out = random_twin(way.result, ARRAY(along.lines));
    if (along.of_rows)
        skel_fold_rows(out->data, way.op, x->data);
    else
        skel_fold_cols(out->data, way.op, x->data);
    out->cells = fold_lines(along, x->cells, way);
    expect_match(out);
    expect_match(x);
}

PROPERTY(each_line_is_folded_as_if_alone, 150) { check_matrix(random_shape(2, 30000)); }

PROPERTY(few_long_lines_or_many_short_ones, 7) {
    const int few = random_between(1, 5), many = random_between(20000, 70000);
    const skel_shape shape = one_in(2) ? MATRIX(few, many) : MATRIX(many, few);
    note("%ldx%ld", shape.rows, shape.cols);
    check_matrix(shape);
}

SKEL_FN(uint32_t, meet, (of_row(uint32_t, a), of_col(uint32_t, b), index(i, j)),
        { return mix_place(mix(a, b), i, j, 0); })

/* The output may be either array, and both may be the same. */
PROPERTY(pairs_need_no_matrix, 70) {
    const int side = random_between(1, 150);
    const direction along =
        random_direction(one_in(4) ? MATRIX(side, side) : random_shape(2, 30000));
    const int64_t rows = along.shape.rows, cols = along.shape.cols;
    twin *const a = random_twin(SKEL_UINT32, ARRAY(rows));
    twin *const b = one_in(2) && rows == cols ? a : random_twin(SKEL_UINT32, ARRAY(cols));
    twin *const out = !one_in(3)      ? new_twin(SKEL_UINT32, ARRAY(along.lines))
                      : along.of_rows ? a
                                      : b;
    map_fold_along(along, out->data, tangling().op, meet(a->data, b->data));
    double *const cells = scratch(double, rows *cols);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < cols; j++)
            cells[i * cols + j] =
                mix_place(mix((uint32_t)a->cells[i], (uint32_t)b->cells[j]), i, j, 0);
    out->cells = fold_lines(along, cells, tangling());
    expect_match(out);
    expect_match(a);
    expect_match(b);
}

SKEL_FN(uint32_t, weigh, (in(uint8_t, x), index(i, j), whole(uint32_t, weights)),
        { return mix_place(x, i, weights[j], 0); })

static void weigh_through_pointer(const skel_cell *cell, void *weights) {
    skel_out(uint32_t, cell, 0) =
        mix_place(skel_in(uint8_t, cell, 0), cell->row, (int64_t)((double *)weights)[cell->col], 0);
}

PROPERTY(matrix_times_vector, 50) {
    const direction along = random_direction(random_shape(2, 30000));
    twin *const x = random_twin(SKEL_UINT8, along.shape);
    const twin *const weights = random_twin(SKEL_UINT32, ARRAY(x->cols));
    twin *const out = new_twin(SKEL_UINT32, ARRAY(along.lines));
    const skel_fn function =
        one_in(4) ? skel_pointer(weigh_through_pointer, weights->cells) : weigh(weights->data);
    map_fold_along(along, out->data, tangling().op, function, x->data);
    for (int64_t k = 0; k < x->count; k++)
        x->cells[k] =
            mix_place((uint32_t)x->cells[k], k / x->cols, (int64_t)weights->cells[k % x->cols], 0);
    out->cells = fold_lines(along, x->cells, tangling());
    expect_match(out);
}

SKEL_CODE(enum {LANES = 33}; typedef struct { uint32_t lane[LANES]; } strip;)

SKEL_OP(strip, tangle_lanes, (a, b), ((strip){{0}}), {
    for (int k = 0; k < LANES; k++) a.lane[k] = mix(a.lane[k], b.lane[k]);
    return a;
})
SKEL_FN(strip, spread_out, (in(uint32_t, x)), {
    strip lanes;
    for (int k = 0; k < LANES; k++) lanes.lane[k] = x + (uint32_t)k;
    return lanes;
})

PROPERTY(large_struct_values, 20) {
    const direction along = random_direction(random_shape(2, 5000));
    twin *const x = random_twin(SKEL_UINT32, along.shape);
    skel_data *const out = container(strip, ARRAY(along.lines));
    map_fold_along(along, out, tangle_lanes, spread_out(), x->data);
    folding way = tangling();
    way.identity = 0;
    strip *const expected = scratch(strip, along.lines);
    for (int lane = 0; lane < LANES; lane++) {
        const double *const results = fold_lines(along, x->cells, way);
        for (int64_t k = 0; k < along.lines; k++) expected[k].lane[lane] = (uint32_t)results[k];
        for (int64_t k = 0; k < x->count; k++) x->cells[k] = (uint32_t)x->cells[k] + 1;
    }
    expect_elements(strip, out, expected);
}
