/* Uneven shares, rebalancing and cuts at multiples. The other suites' twins show that no result
   depends on them. */
#include "tests/support/affine.h"
#include "tests/support/cargo.h"
#include <float.h>
#include <math.h>

static int64_t local_count(const skel_data *data) {
    return skel_local_rows(data).end - skel_local_rows(data).begin;
}

static void expect_same_split(const skel_data *a, const skel_data *b) {
    expect_equal(skel_local_rows(a).begin, skel_local_rows(b).begin);
    expect_equal(skel_local_rows(a).end, skel_local_rows(b).end);
}

static void expect_nearly_even(const skel_data *data, int64_t multiple) {
    const int64_t share = skel_rows(data) / skel_ranks();
    expect(local_count(data) <= share + share / 256 + 2 * multiple);
}

static void expect_range_at(skel_range rows, const skel_data *data, int64_t multiple) {
    if (rows.begin == rows.end) return;
    expect_equal(rows.begin % multiple, 0);
    if (rows.end != skel_rows(data)) expect_equal(rows.end % multiple, 0);
}

static void expect_cuts_at(const skel_data *data, int64_t multiple) {
    expect_range_at(skel_local_rows(data), data, multiple);
    for (int gpu = 0; gpu < skel_gpus(); gpu++)
        expect_range_at(skel_gpu_rows(data, gpu), data, multiple);
}

/* Random floats, of which the last rank has all. */
static twin *lopsided(int64_t count) {
    twin *const x = even_twin(SKEL_FLOAT, ARRAY(count));
    x->data = keep(skel_array_of_shares(float, skel_rank() == skel_ranks() - 1 ? count : 0));
    randomise(x);
    return x;
}

PROPERTY(each_rank_gets_the_share_that_it_asks_for, 20) {
    skel_range mine = {0};
    int64_t total = 0;
    for (int rank = 0; rank < skel_ranks(); rank++) {
        const int share = one_in(3) ? 0 : random_between(1, 500);
        if (rank == skel_rank()) mine = (skel_range){total, total + share};
        total += share;
    }
    twin *const x = new_twin(SKEL_INT16, ARRAY(total));
    x->data = keep(skel_array_of_shares(int16_t, mine.end - mine.begin));
    expect_match(x);
    expect_equal(skel_local_rows(x->data).begin, mine.begin);
    expect_equal(skel_local_rows(x->data).end, mine.end);
    expect_same_split(keep(skel_like(double, x->data)), x->data);
    expect_even(container(int16_t, x->shape));
}

PROPERTY(rebalancing_evens_the_counts, 20) {
    const twin *const x = lopsided(any_array().rows);
    skel_data *const bystander = keep(skel_like(char, x->data));
    skel_rebalance(x->data);
    expect_even(x->data);
    expect_match(x);
    expect_equal(local_count(bystander), skel_rank() == skel_ranks() - 1 ? x->count : 0);
}

PROPERTY(rebalancing_evens_the_weights, 50) {
    const skel_shape shape = array_or_matrix();
    const skel_kind kind = random_kind();
    twin *const weights = even_twin(kind, ARRAY(shape.rows));
    const int zeros_per_weight = one_in(2) ? 0 : random_between(1, 50);
    const double unit = is_floating(kind) ? ldexp(1, random_between(-60, 60)) : 1;
    double total = 0, heaviest = 0, mine = 0;
    for (int64_t k = 0; k < weights->count; k++) {
        const int most = (int)(127 * (k + 1) / weights->count);
        weights->cells[k] = one_in(zeros_per_weight + 1) ? unit * random_between(0, most) : 0;
        total += weights->cells[k];
        heaviest = fmax(heaviest, weights->cells[k]);
    }
    upload(weights);
    twin *const x = even_twin(SKEL_FLOAT, shape);
    randomise(x);
    skel_rebalance_by(x->data, weights->data);
    const skel_range rows = skel_local_rows(x->data);
    for (int64_t k = rows.begin; k < rows.end; k++) mine += weights->cells[k];
    expect(fabs(mine - total / skel_ranks()) <= heaviest);
    expect_match(x);
    expect_match(weights);
}

TEST(equal_weights_of_any_size_give_equal_shares) {
    const double sizes[] = {0, DBL_TRUE_MIN, 1, DBL_MAX};
    for (int k = 0; k < LENGTH(sizes); k++) {
        const twin *const x = lopsided(1000);
        skel_data *const weights = container(double, x->shape);
        skel_fill(weights, sizes[k]);
        note("weights of %g", sizes[k]);
        skel_rebalance_by(x->data, weights);
        expect_even(x->data);
        expect_match(x);
    }
}

PROPERTY(moving_rows_keeps_elements_of_any_size, 30) {
    const cargo *const load = random_cargo(array_or_matrix());
    for (int turn = 0; turn < 3; turn++) split_somehow(load->data);
    expect_cargo(load);
    skel_rebalance(load->data);
    expect_cargo(load);
}

PROPERTY(a_call_gives_all_its_containers_the_latest_split, 20) {
    twin *const older = lopsided(any_array().rows), *const newer = lopsided(older->count);
    const bool rebalances = one_in(2), writes_older = one_in(2);
    skel_rebalance(rebalances ? newer->data : older->data);
    if (!rebalances) newer->data = lopsided(older->count)->data;
    upload(newer);
    const int64_t share = local_count(newer->data);
    twin *const out = writes_older ? older : newer, *const in = writes_older ? newer : older;
    skel_map(out->data, affine(2, 0), in->data);
    expect_equal(local_count(newer->data), share);
    expect_same_split(older->data, newer->data);
    for (int64_t k = 0; k < in->count; k++) out->cells[k] = 2 * in->cells[k];
    expect_match(out);
    expect_match(in);
}

PROPERTY(multiples_hold_spread_and_combine, 30) {
    const int step = random_between(1, 20), multiple = 12 * step;
    twin *const x = lopsided(any_array().rows), *const y = lopsided(x->count);
    skel_split_at_multiples(x->data, 4 * step);
    skel_rebalance(x->data);
    expect_cuts_at(x->data, 4 * step);
    expect_cuts_at(keep(skel_like(char, x->data)), 4 * step);
    expect_nearly_even(x->data, 4 * step);

    skel_split_at_multiples(one_in(2) ? x->data : y->data, 6 * step);
    skel_copy(y->data, x->data);
    y->cells = x->cells;
    expect_cuts_at(x->data, multiple);
    skel_rebalance(y->data);
    expect_cuts_at(y->data, multiple);
    expect_nearly_even(y->data, multiple);
    skel_rebalance_by(x->data, twin_between(SKEL_INT32, x->shape, 0, 9)->data);
    expect_cuts_at(x->data, multiple);
    expect_match(x);
    expect_match(y);
    skel_sort(x->data);
    expect_cuts_at(x->data, multiple);
}

TEST(two_rules_give_their_least_common_multiple_and_not_their_product) {
    skel_data *const x = container(float, MATRIX(300 * skel_ranks(), 2));
    skel_split_at_multiples(x, 100);
    skel_split_at_multiples(x, 150);
    skel_rebalance(x);
    expect_equal(local_count(x), 300);
}

SKEL_FN(bool, is_not_first, (in(float, x), index(i)), { return i > 0; })

TEST(resizing_ends_the_rule) {
    skel_data *const x = container(float, ARRAY(1000));
    skel_split_at_multiples(x, 1000);
    skel_filter(x, is_not_first(), x);
    skel_rebalance(x);
    expect_even(x);
}
