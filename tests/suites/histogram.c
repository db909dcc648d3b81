/* skel_histogram and skel_map_histogram. */
#include "tests/support/twin.h"

/* Few bins, or more than there are elements. They start with rubbish in them. */
static twin *random_counts(void) {
    static const int lengths[] = {0, 1, 2, 7, 7, 256, 256, 5000, 70000};
    const int length = RANDOM_ITEM(lengths);
    note("%d bins", length);
    return random_twin(SKEL_INT64, ARRAY(length));
}

static void expect_counts(twin *counts, int64_t outside, const double *bins, int64_t elements) {
    counts->cells = scratch(double, counts->count);
    for (int64_t k = 0; k < elements; k++)
        if (bins[k] >= 0 && bins[k] < (double)counts->count)
            counts->cells[(int64_t)bins[k]]++;
        else
            outside--;
    expect_equal(outside, 0);
    expect_match(counts);
}

PROPERTY(counts_bins_and_what_falls_outside, 70) {
    twin *const counts = random_counts();
    const skel_kind kind = random_index_kind();
    const int highest = one_in(4) ? 0 : (int)counts->count + 1;
    twin *const bins = twin_between(kind, array_or_matrix(), highest ? -2 : 0, highest);
    if (bins->count) bins->cells[0] = kind == SKEL_INT64 ? 0x1p32 : -0x1p31;
    upload(bins);
    expect_counts(counts, skel_histogram(counts->data, bins->data), bins->cells, bins->count);
    expect_match(bins);
}

SKEL_FN(int32_t, bin_of, (in(uint8_t, x), index(i), param(int32_t, width)),
        { return x / width - (int32_t)(i % 2); })

PROPERTY(bins_from_a_function, 25) {
    twin *const counts = random_counts(), *const x = random_twin(SKEL_UINT8, array_or_matrix());
    const int width = random_between(1, 40);
    const int64_t outside = skel_map_histogram(counts->data, bin_of(width), x->data);
    for (int64_t k = 0; k < x->count; k++) {
        const int64_t bin = (int)x->cells[k] / width - k % 2;
        x->cells[k] = (double)bin;
    }
    expect_counts(counts, outside, x->cells, x->count);
}

TEST(counts_may_be_the_bins) {
    twin *const x = twin_between(SKEL_INT64, ARRAY(500), -5, 520);
    expect_counts(x, skel_histogram(x->data, x->data), x->cells, x->count);
}

TEST(one_bin_holds_more_than_16_bits) {
    skel_data *const bins = container(int32_t, ARRAY(1000000));
    skel_data *const counts = container(int64_t, ARRAY(3));
    skel_fill(bins, 1);
    expect_equal(skel_histogram(counts, bins), 0);
    expect_elements(int64_t, counts, ((const int64_t[]){0, 1000000, 0}));
}
