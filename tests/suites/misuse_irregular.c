/* Refused calls of the irregular, pairwise and split skeletons. Where the fault is in one element,
   every rank must still report it. */
#include "tests/support/affine.h"
#include "tests/support/refusal.h"
#include "tests/support/twin.h"
#include <math.h>

SKEL_FN(bool, is_positive, (in(float, x)), { return x > 0; })
SKEL_FN(float, beside, (around(float, u, 1)), { return skel_at(u, 1); })
SKEL_FN(float, inherit, (of_row(float, a)), { return a; })
SKEL_FN(float, smear, (around(float, u, 1), of_row(float, a)), { return a + skel_at(u, 0, 1); })
SKEL_FN(float, outer, (of_row(float, a), of_col(float, b)), { return a * b; })
SKEL_FN(float, flat, (index(i)), { return (float)i; })
SKEL_FN(float, drawn, (random(r)), { return skel_uniform(r, 0); })
SKEL_FN(float, width, (row(float, line)), { return (float)skel_whole_cols(line); })
SKEL_FN(float, scribble, (row_out(float, line), work(float, memory)),
        { return line[0] = (float)skel_whole_length(memory); })
SKEL_FN(float, overwrite, (row(float, from), row_out(float, to)), { return to[0] = from[0]; })
SKEL_FN(float, fetch, (in(int32_t, place), whole(float, table)), { return table[place]; })

static skel_data *floats(int64_t count) { return container(float, ARRAY(count)); }
static skel_data *grid(int64_t rows, int64_t cols) { return container(float, MATRIX(rows, cols)); }
static skel_data *ints(int64_t count) { return container(int32_t, ARRAY(count)); }
static skel_data *longs(int64_t count) { return container(int64_t, ARRAY(count)); }

static skel_data *with_last(skel_data *array, double value) {
    skel_set(array, skel_rows(array) - 1, value);
    return array;
}

TEST(scans) {
    skel_data *const x = floats(7);
    expect_refused(skel_scan(floats(8), skel_sum, x), "skel_scan", "shapes differ", "7", "8");
    expect_refused(skel_scan_exclusive(ints(7), skel_sum, x), "skel_scan_exclusive", "float",
                   "int");
    expect_refused(skel_scan(x, tangle, x), "uint32_t", "float");
    expect_refused(skel_map_scan(x, skel_sum, beside(), x), "beside", "neighbours");
    expect_refused(skel_scan(NULL, skel_sum, x), "NULL");
}

TEST(filters) {
    skel_data *const x = floats(7), *const kept = floats(0);
    expect_refused(skel_filter(kept, affine(1, 0), x), "skel_filter", "affine", "bool");
    expect_refused(skel_filter(ints(0), is_positive(), x), "float", "int32_t");
    expect_refused(skel_filter(grid(2, 2), is_positive(), x), "array");
    expect_refused(skel_filter(skel_fields(kept, floats(0)), is_positive(), x), "2 outputs",
                   "missing");
    expect_refused(skel_filter(skel_fields(kept, kept), is_positive(), x, x), "twice");
    expect_refused(skel_filter(skel_fields(kept, x), is_positive(), x, floats(8)), "7", "8");
    expect_refused(skel_where(ints(0), is_positive(), x), "skel_where", "int64_t", "int32_t");
}

static void ignore_batch(int64_t first SKEL_UNUSED, void *context SKEL_UNUSED) {}

TEST(expansions) {
    skel_data *const x = floats(7), *const counts = ints(7), *const out = floats(0);
    expect_refused(skel_expand(out, x, inherit(x)), "skel_expand", "integer", "float");
    expect_refused(skel_expand(out, with_last(ints(7), -3), inherit(x)), "count 6 is -3");
    expect_refused(skel_expand(out, container(int32_t, MATRIX(7, 2)), inherit(x)), "array");
    expect_refused(skel_expand(out, counts, inherit(floats(8))), "7", "8");
    expect_refused(skel_expand(ints(0), counts, inherit(x)), "float", "int32_t");
    expect_refused(skel_expand(grid(2, 2), counts, inherit(x)), "array");
    expect_refused(skel_expand(out, counts, affine(1, 0)), "affine", "cannot give");
    expect_refused(skel_expand(out, counts, flat()), "flat", "index");
    expect_refused(skel_expand(out, counts, drawn(1)), "drawn", "random");
    expect_refused(skel_expand(out, counts, outer(x, x)), "outer", "of_col");
    expect_refused(skel_expand(out, counts, inherit(x), .each_batch = ignore_batch, .budget = -5),
                   "budget", "-5");
    expect_refused(skel_expand(x, counts, inherit(x), .each_batch = ignore_batch), "batch");
}

TEST(expansions_beyond_64_bits) {
    skel_data *const x = floats(4), *const counts = longs(4);
    skel_fill(counts, INT64_C(1) << 62);
    expect_refused(skel_expand(floats(0), counts, inherit(x), .each_batch = ignore_batch),
                   "count 0", "below");
}

TEST(sorts) {
    skel_data *const x = floats(7), *const keys = ints(7);
    expect_refused(skel_sort(container(skel_range, ARRAY(7))), "skel_sort", "skel_range");
    expect_refused(skel_sort(grid(3, 3)), "array");
    expect_refused(skel_sort(x, floats(8)), "7", "8");
    expect_refused(skel_sort(x, keys, keys), "twice");
    expect_refused(skel_top_k(-2, keys, x), "skel_top_k", "-2");
    expect_refused(skel_top_k(2, x, keys), "integer", "float");
    expect_refused(skel_top_k(2, keys), "scores");
    expect_refused(skel_top_k(2, keys, container(skel_range, ARRAY(7))), "skel_range");
}

TEST(segments) {
    skel_data *const x = floats(7), *const out = floats(3), *const ends = longs(3);
    expect_refused(skel_fold_segments(out, skel_sum, ints(3), x), "int64_t", "int32_t");
    expect_refused(skel_fold_segments(out, skel_sum, with_last(ends, 6), x), "6", "7");
    expect_refused(skel_fold_segments(floats(0), skel_sum, longs(0), x), "7");
    expect_refused(skel_fold_segments(floats(4), skel_sum, with_last(ends, 7), x), "3", "4");
    skel_scatter(ends, ((const int64_t[]){5, 4, 7}));
    expect_refused(skel_fold_segments(out, skel_sum, ends, x), "skel_fold_segments", "fall",
                   "end 1 is 4");
    skel_scatter(ends, ((const int64_t[]){-1, 4, 7}));
    expect_refused(skel_fold_segments(out, skel_sum, ends, x), "end 0 is -1");
    expect_refused(skel_fold_by_key(floats(0), out, skel_sum, x, x), "integer", "float");
    expect_refused(skel_fold_by_key(longs(0), out, skel_sum, ints(7), x), "int64_t", "int32_t");
    expect_refused(skel_fold_by_key(ints(0), out, skel_sum, ints(8), x), "7", "8");
    expect_refused(skel_fold_by_key(ends, ends, skel_sum, longs(7), longs(7)), "twice");
}

TEST(histograms) {
    expect_refused(skel_histogram(ints(4), ints(7)), "skel_histogram", "int64_t", "int32_t");
    expect_refused(skel_histogram(longs(4), floats(7)), "float");
    expect_refused(skel_map_histogram(longs(4), affine(1, 0), floats(7)), "float");
}

TEST(indices) {
    skel_data *const x = floats(7), *const out = floats(5);
    expect_refused(skel_take(out, x, with_last(ints(5), 77)), "skel_take", "position 4 is 77");
    expect_refused(skel_take(out, x, with_last(longs(5), 0x1p32)), "4294967296");
    expect_refused(skel_take(out, floats(0), ints(5)), "outside", "0 elements");
    expect_refused(skel_take(out, x, floats(5)), "float");
    expect_refused(skel_take(out, x, ints(6)), "5", "6");
    expect_refused(skel_take(ints(5), x, ints(5)), "float", "int32_t");
    expect_refused(skel_put(x, ints(6), out), "skel_put", "5", "6");
    expect_refused(skel_put(x, ints(5), ints(5)), "float", "int32_t");
    expect_refused(skel_plan_take(x, with_last(ints(5), 7)), "skel_plan_take", "is 7");
}

TEST(a_refused_put_writes_nothing) {
    const twin *const x = random_twin(SKEL_FLOAT, ARRAY(7));
    expect_refused(skel_put(x->data, with_last(ints(5), -4), floats(5)), "-4");
    expect_match(x);
}

TEST(plans) {
    skel_data *const x = floats(7), *const out = floats(5), *const places = ints(5);
    skel_plan *const plan = skel_plan_take(x, places);
    expect_refused(skel_take_planned(out, floats(8), plan), "skel_take_planned", "7", "8");
    expect_refused(skel_take_planned(floats(6), x, plan), "5", "6");
    expect_refused(skel_take_planned(out, x, NULL), "plan", "NULL");
    expect_refused(skel_named(floats(8), plan), "skel_named", "7", "8");
    expect_refused(skel_map(floats(6), fetch(skel_named(x, plan)), ints(6)), "5", "6");
    expect_refused(skel_fill(skel_named(x, plan), 1), "skel_named");
    skel_plan_free(plan);
    expect_refused(skel_take_planned(out, x, plan), "plan", "freed");
    expect_refused(skel_plan_free(plan), "plan", "freed");
}

TEST(a_plan_ends_with_its_team) {
    skel_data *const x = floats(7);
    skel_team *const other = skel_team_split(0), *const everyone = skel_team_use(other);
    skel_plan *const plan = skel_plan_take(skel_array(float, 7), skel_array(int32_t, 7));
    skel_team_use(everyone);
    expect_refused(skel_take_planned(x, x, plan), "team");
    skel_team_free(other);
    expect_refused(skel_take_planned(x, x, plan), "freed");
}

TEST(splits) {
    skel_data *const x = floats(7);
    expect_refused(skel_array_of_shares(float, skel_rank() == skel_ranks() - 1 ? -6 : 1), "-6");
    expect_refused(skel_rebalance_by(x, floats(8)), "skel_rebalance_by", "7", "8");
    expect_refused(skel_rebalance_by(x, with_last(floats(7), -1)), "weight 6 is -1");
    expect_refused(skel_rebalance_by(x, with_last(floats(7), NAN)), "weight 6 is nan");
    expect_refused(skel_rebalance_by(x, with_last(floats(7), INFINITY)), "weight 6 is inf");
    expect_refused(skel_rebalance_by(x, container(skel_range, ARRAY(7))), "skel_range");
    expect_refused(skel_split_at_multiples(x, 0), "skel_split_at_multiples", "is 0");
}

TEST(a_view_holds_rows_in_place) {
    skel_data *const x = floats(7);
    (void)skel_view_read(float, x);
    expect_refused(skel_rebalance(x), "view");
    expect_refused(skel_sort(x), "view");
    expect_refused(skel_filter(x, is_positive(), floats(7)), "view");
    expect_refused(skel_put(x, ints(1), floats(1)), "view");
    skel_view_end(x);
}

TEST(row_and_column_arguments) {
    skel_data *const m = grid(3, 5), *const three = floats(3), *const five = floats(5);
    expect_refused(skel_map_pairs(m, outer(five, five)), "skel_map_pairs", "outer", "3", "5");
    expect_refused(skel_map_pairs(m, outer(three, three)), "outer", "3", "5");
    expect_refused(skel_map_pairs(m, outer(ints(3), five)), "float", "int32_t");
    expect_refused(skel_map(m, inherit(m)), "inherit", "array");
    expect_refused(skel_map(five, width(m)), "width", "3", "5");
    expect_refused(skel_map(three, width(three)), "width", "matrix");
    expect_refused(skel_stencil(m, smear(three), m), "skel_stencil", "smear", "of_row");
    expect_refused(skel_iterate(m, smear(three), 2), "skel_iterate", "smear", "of_row");
    expect_refused(skel_map(m, skel_chain(inherit(three), affine(1, 0))), "inherit", "chain");
}

TEST(writable_rows_and_working_memory) {
    skel_data *const m = grid(3, 5), *const three = floats(3);
    float sum;
    expect_refused(skel_map(three, scribble(m, -8)), "scribble", "-8");
    expect_refused(skel_map(three, overwrite(m, m)), "overwrite", "also writes");
    expect_refused(skel_map(grid(3, 2), scribble(m, 1)), "scribble", "array");
    expect_refused(skel_map_fold(&sum, skel_sum, scribble(m, 1), three), "scribble", "map");
    expect_refused(skel_map_scan(three, skel_sum, scribble(m, 1), three), "scribble", "map");
}

TEST(folds_of_rows_and_columns) {
    skel_data *const m = grid(3, 5), *const three = floats(3), *const five = floats(5);
    expect_refused(skel_fold_rows(five, skel_sum, m), "skel_fold_rows", "3", "5");
    expect_refused(skel_fold_cols(three, skel_sum, m), "skel_fold_cols", "3", "5");
    expect_refused(skel_fold_rows(three, skel_sum, three), "matrix");
    expect_refused(skel_fold_rows(ints(3), skel_sum, m), "float", "int32_t");
    expect_refused(skel_map_fold_rows(three, skel_sum, inherit(three)), "matrix");
    expect_refused(skel_map_fold_cols(five, skel_sum, beside(), m), "beside", "neighbours");
}

TEST(budget_and_residence_settings) {
    expect_refused(skel_configure("SKEL_BUDGET", "-1"), "SKEL_BUDGET", "-1");
    expect_refused(skel_configure("SKEL_GPU_RESIDENT", "1.5"), "SKEL_GPU_RESIDENT", "1.5");
}
