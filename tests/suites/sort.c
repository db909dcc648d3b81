/* skel_sort and skel_top_k. */
#include "tests/support/cargo.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

static double special_number(skel_kind kind) {
    const double least = kind == SKEL_FLOAT ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    const double most = kind == SKEL_FLOAT ? FLT_MAX : DBL_MAX;
    const double magnitudes[] = {0, least, 1, most, INFINITY, NAN};
    const double magnitude = RANDOM_ITEM(magnitudes);
    return one_in(2) ? magnitude : -magnitude;
}

/* Unlike random_number, reaches every bit of the 64-bit types. */
static double random_key(skel_kind kind) {
    if (is_floating(kind)) return one_in(10) ? special_number(kind) : random_number(kind);
    if (kind != SKEL_INT64 && kind != SKEL_UINT64) return random_number(kind);
    const double digits = random_number(kind == SKEL_INT64 ? SKEL_INT32 : SKEL_UINT32);
    return ldexp(digits, random_between(0, 32));
}

typedef enum { ANY, FEW, MOSTLY_ONE, SMALL, RISING, FALLING, ALL_EQUAL } spread;

static twin *random_keys(skel_kind kind, skel_shape shape) {
    static const spread spreads[] = {ANY,   ANY,    ANY,     FEW,      MOSTLY_ONE,
                                     SMALL, RISING, FALLING, ALL_EQUAL};
    const spread chosen = RANDOM_ITEM(spreads);
    note("spread %d", chosen);
    twin *const keys = new_twin(kind, shape);
    double few[5];
    for (int k = 0; k < LENGTH(few); k++) few[k] = random_key(kind);
    for (int64_t k = 0; k < keys->count; k++) {
        const int64_t rising = k * 128 / keys->count;
        keys->cells[k] = chosen == ANY          ? random_key(kind)
                         : chosen == FEW        ? RANDOM_ITEM(few)
                         : chosen == MOSTLY_ONE ? (one_in(20) ? random_key(kind) : few[0])
                         : chosen == SMALL      ? random_between(0, 127)
                         : chosen == RISING     ? (double)rising
                         : chosen == FALLING    ? (double)(127 - rising)
                                                : few[0];
    }
    upload(keys);
    return keys;
}

static int compare_numbers(double a, double b, bool descending) {
    if (isnan(a) || isnan(b)) return !!isnan(a) - !!isnan(b);
    const int order = a != b ? (a > b) - (a < b) : !signbit(a) - !signbit(b);
    return descending ? -order : order;
}

typedef struct {
    const twin *rising, *falling; /* compared in this order; either may be NULL */
} ordering;

static int compare_places(const void *left, const void *right, void *context) {
    const ordering *const by = context;
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    int order = by->rising ? compare_numbers(by->rising->cells[a], by->rising->cells[b], false) : 0;
    if (!order && by->falling)
        order = compare_numbers(by->falling->cells[a], by->falling->cells[b], true);
    return order ? order : (a > b) - (a < b);
}

static int64_t *sorted_places(ordering by, int64_t count) {
    int64_t *const places = scratch(int64_t, count);
    for (int64_t k = 0; k < count; k++) places[k] = k;
    qsort_r(places, (size_t)count, sizeof *places, compare_places, &by);
    return places;
}

static void expect_picked(twin *x, const int64_t *places, int64_t count) {
    become_array(x, picked_cells(x->cells, places, count), count);
    expect_match(x);
}

static void expect_picked_cargo(cargo **loads, const int64_t *places, int64_t count) {
    for (; *loads; loads++) {
        pick_cargo(*loads, *loads, places, count);
        expect_cargo(*loads);
    }
}

static void check_sort(skel_shape shape, int loads) {
    twin *const keys = random_keys(random_kind(), shape);
    cargo *values[SKEL_MAX_FIELDS] = {0};
    for (int k = 0; k < loads; k++) values[k] = random_cargo(shape);
    const bool descending = one_in(3);
    if (descending) note("descending");
    skel_sort(keys->data, CARGO_DATA(values), .descending = descending);
    const ordering by = descending ? (ordering){.falling = keys} : (ordering){.rising = keys};
    const int64_t *const places = sorted_places(by, keys->count);
    expect_picked(keys, places, keys->count);
    expect_picked_cargo(values, places, keys->count);
}

PROPERTY(is_stable_for_every_key_type, 200) {
    const int loads = one_in(20) ? SKEL_MAX_FIELDS - 1 : random_between(0, 2);
    check_sort(any_array(), loads);
}

PROPERTY(long_arrays, 4) {
    const int length = random_between(70000, 200000);
    check_sort(ARRAY(length), one_in(2));
}

PROPERTY(teams_sort_at_once, 6) {
    skel_team *const everyone = skel_team_use(skel_team_split(skel_rank() % 2));
    check_sort(any_array(), 1);
    skel_team_use(everyone);
}

TEST(signed_zeros_and_nans_written_out) {
    const float keys[] = {NAN, 0.0f, -INFINITY, -NAN, -0.0f, 2, 0.0f};
    const uint8_t places[] = {0, 1, 2, 3, 4, 5, 6};
    const uint8_t expected[2][7] = {{2, 4, 1, 6, 5, 0, 3}, {5, 1, 6, 4, 2, 0, 3}};
    skel_data *const x = container(float, ARRAY(7)), *const place = container(uint8_t, ARRAY(7));
    for (int descending = 0; descending < 2; descending++) {
        skel_scatter(x, keys);
        skel_scatter(place, places);
        skel_sort(x, place, .descending = descending);
        expect_elements(uint8_t, place, expected[descending]);
    }
}

TEST(ends_of_the_64_bit_range) {
    skel_data *const x = container(int64_t, ARRAY(5)), *const y = container(uint64_t, ARRAY(4));
    skel_scatter(x, ((const int64_t[]){INT64_MAX, -1, INT64_MIN + 1, INT64_MAX - 1, INT64_MIN}));
    skel_scatter(y, ((const uint64_t[]){UINT64_MAX - 1, 0, UINT64_MAX, 1}));
    skel_sort(x);
    skel_sort(y, .descending = true);
    expect_elements(int64_t, x,
                    ((const int64_t[]){INT64_MIN, INT64_MIN + 1, -1, INT64_MAX - 1, INT64_MAX}));
    expect_elements(uint64_t, y, ((const uint64_t[]){UINT64_MAX, UINT64_MAX - 1, 1, 0}));
}

PROPERTY(top_k_of_each_key, 70) {
    static const int64_t limits[] = {0, 1, 1, 2, 5, 100, INT64_MAX};
    const int64_t limit = RANDOM_ITEM(limits);
    note("top %ld", limit);
    const skel_shape shape = any_array();
    twin *const keys = random_keys(random_integer_kind(), shape);
    twin *const scores = random_keys(one_in(2) ? SKEL_FLOAT : random_kind(), shape);
    cargo *values[3] = {0};
    for (int k = 0, loads = random_between(0, 2); k < loads; k++) values[k] = random_cargo(shape);
    const int64_t length =
        skel_top_k(limit, keys->data, scores->data, data_of(values[0]), data_of(values[1]));

    const int64_t *const order = sorted_places((ordering){keys, scores}, keys->count);
    int64_t *const places = scratch(int64_t, keys->count), count = 0;
    for (int64_t k = 0; k < keys->count; k++)
        if (k < limit || keys->cells[order[k - limit]] != keys->cells[order[k]])
            places[count++] = order[k];
    expect_equal(length, count);
    expect_picked(keys, places, count);
    expect_picked(scores, places, count);
    expect_picked_cargo(values, places, count);
}
