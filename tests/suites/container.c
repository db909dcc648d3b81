/* Making containers, and moving values in and out of them. */
#include "tests/support/files.h"
#include "tests/support/particle.h"
#include "tests/support/twin.h"
#include <math.h>
#include <string.h>

PROPERTY(new_containers_are_zero_and_know_their_shape, 40) {
    const skel_shape shape = any_shape();
    const twin *const fresh = new_twin(random_kind(), shape);
    expect_match(fresh);
    expect_equal(skel_kind_of(fresh->data), fresh->kind);
    skel_data *const alike = keep(skel_like(particle, fresh->data));
    expect_equal(skel_kind_of(alike), SKEL_STRUCT);
    expect_equal(skel_shape_of(alike).dims, shape.dims);
    expect_equal(skel_rows(alike), shape.rows);
    expect_equal(skel_cols(alike), shape.cols);
}

PROPERTY(ranks_hold_all_rows_in_order, 20) {
    const twin *const x = new_twin(SKEL_UINT8, any_shape());
    const skel_range mine = skel_local_rows(x->data);
    skel_data *const shares = container(skel_range, ARRAY(skel_ranks()));
    *skel_view_write(skel_range, shares) = mine;
    skel_view_end(shares);
    int64_t next = 0;
    for (int rank = 0; rank < skel_ranks(); rank++) {
        const skel_range share = skel_get(skel_range, shares, rank);
        expect(share.begin == next && share.end >= next);
        next = share.end;
    }
    expect_equal(next, x->shape.rows);
}

PROPERTY(fill_converts_and_copy_is_independent, 40) {
    const skel_kind kind = random_kind();
    twin *const x = random_twin(kind, any_shape()), *const y = new_twin(kind, x->shape);
    skel_copy(y->data, x->data);
    skel_copy(y->data, y->data);
    skel_fill(x->data, 42.0);
    for (int64_t k = 0; k < x->count; k++) {
        y->cells[k] = x->cells[k];
        x->cells[k] = 42;
    }
    expect_match(x);
    expect_match(y);
}

PROPERTY(get_and_set, 30) {
    twin *const x = random_twin(SKEL_INT16, any_shape());
    for (int turn = 0; turn < 4 && x->count; turn++) {
        const int k = random_between(0, (int)x->count - 1), value = random_between(-999, 999);
        const int64_t i = k / x->cols, j = k % x->cols;
        if (x->shape.dims == 1) {
            expect_equal(skel_get(int16_t, x->data, k), x->cells[k]);
            skel_set(x->data, k, value);
        } else {
            expect_equal(skel_get(int16_t, x->data, i, j), x->cells[k]);
            skel_set(x->data, i, j, value);
        }
        x->cells[k] = value;
    }
    expect_match(x);
}

TEST(struct_values) {
    skel_data *const particles = container(particle, MATRIX(4, 3));
    skel_fill(particles, (particle){.tag = 1, .mass = 2});
    skel_set(particles, 3, 1, ((particle){.tag = 3, .spin = {-4}}));
    expect_equal(skel_get(particle, particles, 3, 2).mass, 2);
    expect_equal(skel_get(particle, particles, 3, 1).spin.x, -4);
}

PROPERTY(scatter_and_gather, 40) {
    twin *const x = random_twin(SKEL_DOUBLE, any_shape());
    twin *const y = new_twin(SKEL_DOUBLE, x->shape);
    double *const buffer = skel_rank() == 0 ? scratch(double, x->count) : NULL;
    skel_gather(x->data, buffer);
    if (buffer) expect_bytes(buffer, x->cells, (size_t)x->count * sizeof *buffer);
    skel_scatter(y->data, (const void *)buffer);
    y->cells = x->cells;
    expect_match(y);
}

PROPERTY(scatter_and_gather_some_rows, 60) {
    const twin *const from = random_twin(SKEL_DOUBLE, any_shape());
    twin *const to = random_twin(SKEL_DOUBLE, from->shape);
    const int rows = (int)from->shape.rows, count = random_between(0, rows);
    const int source = random_between(0, rows - count), target = random_between(0, rows - count);
    const int64_t cols = from->shape.cols;
    double *const buffer = skel_rank() == 0 ? scratch(double, count *cols) : NULL;
    skel_gather_rows(from->data, source, count, buffer);
    skel_scatter_rows(to->data, target, count, buffer);
    for (int64_t k = 0; k < count * cols; k++)
        to->cells[target * cols + k] = from->cells[source * cols + k];
    expect_match(to);
}

TEST(too_large_a_container_is_reported_on_all_ranks) {
    expect(skel_try_matrix(double, 1L << 24, 1L << 24) == NULL);
    expect_words(skel_last_error(), "memory");
    expect(skel_try_matrix(double, 1L << 40, 1L << 40) == NULL);
    expect(skel_try_array(double, INT64_MAX) == NULL);
    expect(keep(skel_try_array(double, 10)) != NULL);
}

PROPERTY(checksum_ignores_the_split, 20) {
    const skel_kind kind = random_kind();
    const twin *const shared = random_twin(kind, any_shape());
    skel_team *const alone = skel_team_split(skel_rank()), *const everyone = skel_team_use(alone);
    twin own = *shared;
    own.data = new_twin(kind, shared->shape)->data;
    upload(&own);
    const uint64_t unsplit = skel_checksum(own.data);
    skel_team_use(everyone);
    expect_equal(skel_checksum(shared->data), unsplit);
}

TEST(checksum_sees_values_order_and_shape) {
    const struct {
        skel_shape shape;
        float cells[6];
    } cases[] = {
        {MATRIX(2, 3), {1, 2, 3, 4, 5, 0}}, {MATRIX(2, 3), {1, 2, 3, 4, 5, -0.0f}},
        {MATRIX(2, 3), {2, 1, 3, 4, 5, 0}}, {MATRIX(2, 3), {4, 5, 0, 1, 2, 3}},
        {MATRIX(3, 2), {1, 2, 3, 4, 5, 0}}, {ARRAY(6), {1, 2, 3, 4, 5, 0}},
        {ARRAY(5), {1, 2, 3, 4, 5}},        {MATRIX(2, 3), {1, 2, 3, 4, 5, NAN}},
    };
    uint64_t sums[LENGTH(cases)];
    for (int k = 0; k < LENGTH(cases); k++) {
        skel_data *const x = container(float, cases[k].shape);
        skel_scatter(x, cases[k].cells + 0);
        sums[k] = skel_checksum(x);
        for (int other = 0; other < k; other++) expect(sums[k] != sums[other]);
    }
}

TEST(checksum_ignores_padding_and_nan_payloads) {
    skel_data *const x = container(particle, MATRIX(7, 3));
    fill_particles(x, 0x00);
    const uint64_t plain = skel_checksum(x);
    fill_particles(x, 0xab);
    expect_equal(skel_checksum(x), plain);
    skel_set(x, 6, 2, ((particle){.mass = NAN, .position = {1, NAN}}));
    const uint64_t with_nan = skel_checksum(x);
    expect(with_nan != plain);
    skel_set(x, 6, 2, ((particle){.mass = -nan("77"), .position = {1, nanf("5")}}));
    expect_equal(skel_checksum(x), with_nan);
}

static void print(skel_data *data) { skel_print(data); }

static void expect_printed(skel_data *data, const char *const *words) {
    const char *text = capture_output(print, data);
    if (skel_rank() != 0) {
        expect_equal(strlen(text), 0);
        return;
    }
    expect(strlen(text) < 2000);
    for (; *words && text; words++) {
        text = strstr(text, *words);
        expect_at(HERE, text, "\"%s\" was not printed in its turn", *words);
    }
}

TEST(print_shows_values_in_order_on_rank_zero) {
    skel_data *const small = container(double, MATRIX(2, 2));
    skel_scatter(small, ((const double[]){1.5, -22, 333, 0.25}));
    expect_printed(small, (const char *[]){"1.5", "-22", "\n", "333", "0.25", NULL});

    skel_data *const particles = container(particle, ARRAY(2));
    fill_particles(particles, 0xff);
    expect_printed(particles, (const char *[]){"7", "0.5", "11", "12", "-3", "1.5", "-4", NULL});
}

TEST(print_shortens_a_large_container) {
    skel_data *const large = container(int, MATRIX(300, 400));
    skel_set(large, 0, 0, 1234);
    skel_set(large, 299, 399, 5678);
    expect_printed(large, (const char *[]){"1234", "...", "5678", NULL});
}

TEST(a_new_container_is_zero_where_a_freed_one_was) {
    for (int64_t length = 500000; length > 400000; length -= 30000) {
        skel_data *const a = skel_array(float, length *skel_ranks());
        float most;
        skel_fold(&most, skel_max, a);
        expect_equal(most, 0);
        skel_fill(a, 7);
        skel_free(a);
    }
}
