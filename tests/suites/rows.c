/* The arguments of_row, of_col, row, row_out and work, in maps and folds. */
#include "tests/support/folding.h"
#include "tests/support/mix.h"

SKEL_FN(uint32_t, meet, (of_row(uint32_t, a), of_col(uint8_t, b), index(i, j)),
        { return mix_place(mix(a, b), i, j, 0); })
SKEL_FN(uint32_t, stir, (in(uint32_t, x), of_row(uint32_t, a), row(uint32_t, line), index(i)),
        { return mix(mix(x, a), line[i % skel_whole_cols(line)]); })

PROPERTY(map_pairs, 50) {
    twin *const out = random_twin(SKEL_UINT32, random_shape(2, 20000));
    const twin *const a = random_twin(SKEL_UINT32, ARRAY(out->rows));
    const twin *const b = random_twin(SKEL_UINT8, ARRAY(out->cols));
    skel_map_pairs(out->data, meet(a->data, b->data));
    for (int64_t i = 0; i < out->rows; i++)
        for (int64_t j = 0; j < out->cols; j++)
            out->cells[i * out->cols + j] =
                mix_place(mix((uint32_t)a->cells[i], (uint32_t)b->cells[j]), i, j, 0);
    expect_match(out);
    expect_match(a);
    expect_match(b);
}

/* In a matrix, the output may be what the function reads through `row`; in an array, `of_row`. */
PROPERTY(rows_of_arrays_and_matrices_in_maps_and_folds, 70) {
    twin *const x = random_twin(SKEL_UINT32, array_or_matrix());
    const int64_t rows = x->shape.rows, cols = x->shape.cols, width = random_between(1, 9);
    const bool aliases = one_in(3), is_array = x->shape.dims == 1;
    const twin *const a = aliases && is_array ? x : random_twin(SKEL_UINT32, ARRAY(rows));
    const twin *const lines =
        aliases && !is_array ? x : random_twin(SKEL_UINT32, MATRIX(rows, width));
    double *const expected = scratch(double, x->count);
    for (int64_t k = 0; k < x->count; k++)
        expected[k] = mix(mix((uint32_t)x->cells[k], (uint32_t)a->cells[k / cols]),
                          (uint32_t)lines->cells[k / cols * lines->cols + k % lines->cols]);
    uint32_t folded;
    skel_map_fold(&folded, tangling().op, stir(a->data, lines->data), x->data);
    expect_equal(folded, x->count ? fold_tree(expected, x->rows, x->cols, tangling().join) : 99);
    skel_map(x->data, stir(a->data, lines->data), x->data);
    x->cells = expected;
    expect_match(x);
}

SKEL_FN(bool, beats_its_row, (in(uint32_t, x), of_row(uint32_t, a)), { return x > a; })

/* These take a matrix as one run of cells, and must still know each cell's row. */
PROPERTY(rows_in_scans_and_filters, 30) {
    const twin *const x = random_twin(SKEL_UINT32, array_or_matrix());
    const twin *const a = random_twin(SKEL_UINT32, ARRAY(x->shape.rows));
    const twin *const lines = random_twin(SKEL_UINT32, MATRIX(a->count, 3));
    skel_data *const fused = container(uint32_t, x->shape), *const stored =
                                                                container(uint32_t, x->shape);
    skel_map_scan(fused, tangling().op, stir(a->data, lines->data), x->data);
    skel_map(stored, stir(a->data, lines->data), x->data);
    skel_scan(stored, tangling().op, stored);
    expect_equal(skel_checksum(fused), skel_checksum(stored));

    twin *const places = twin_to_resize(SKEL_INT64);
    skel_where(places->data, beats_its_row(split_somehow(a->data)), x->data);
    double *const expected = scratch(double, x->count);
    int64_t count = 0;
    for (int64_t k = 0; k < x->count; k++)
        if (x->cells[k] > a->cells[k / x->shape.cols]) expected[count++] = (double)k;
    become_array(places, expected, count);
    expect_match(places);
}

/* Changes every other cell, so that running twice or clearing the rest would show. */
SKEL_FN(uint32_t, rewrite, (in(uint32_t, x), row(uint32_t, old), row_out(uint32_t, line)), {
    const int64_t width = skel_whole_cols(line);
    for (int64_t k = x % 2; k < width; k += 2) line[k] = mix(line[k], old[width - 1 - k]);
    return x + (uint32_t)width;
})

PROPERTY(row_out_is_written_once_and_keeps_the_rest, 40) {
    twin *const lines = random_twin(SKEL_UINT32, random_shape(2, 20000));
    const twin *const old = random_twin(SKEL_UINT32, lines->shape);
    twin *const x = random_twin(SKEL_UINT32, ARRAY(lines->rows));
    const int64_t width = lines->cols;
    for (int turn = 0; turn < 2; turn++) {
        skel_map(x->data, rewrite(old->data, lines->data), x->data);
        double *const next = scratch(double, lines->count);
        for (int64_t i = 0; i < lines->rows; i++) {
            for (int64_t k = 0, at = i * width; k < width; k++, at++)
                next[at] = (k + (int64_t)x->cells[i]) % 2
                               ? lines->cells[at]
                               : mix((uint32_t)lines->cells[at],
                                     (uint32_t)old->cells[(i + 1) * width - 1 - k]);
            x->cells[i] = (uint32_t)x->cells[i] + (uint32_t)width;
        }
        lines->cells = next;
    }
    expect_match(lines);
    expect_match(x);
}

/* clang-format off */
SKEL_CODE(
    static uint32_t there_and_back(uint32_t hash, uint64_t *memory, int64_t length) {
        for (int64_t k = 0; k < length; k++) memory[k] = hash = mix(hash, 1);
        for (int64_t k = length - 1; k >= 0; k--) hash = mix(hash, (uint32_t)memory[k]);
        return hash;
    }
)
/* clang-format on */

SKEL_FN(uint32_t, ponder, (in(uint32_t, x), work(uint64_t, memory), param(uint32_t, salt)),
        { return there_and_back(x + salt, memory, skel_whole_length(memory)); })

PROPERTY(work_belongs_to_one_cell_at_a_time, 40) {
    twin *const x = random_twin(SKEL_UINT32, any_array());
    const int length = one_in(8) ? 0 : random_between(1, 100000 / ((int)x->count + 1));
    note("%d words", length);
    skel_map(x->data, ponder(length, 5), x->data);
    uint64_t *const memory = scratch(uint64_t, length);
    for (int64_t k = 0; k < x->count; k++)
        x->cells[k] = there_and_back((uint32_t)x->cells[k] + 5, memory, length);
    expect_match(x);
}
