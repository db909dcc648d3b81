/* skel_filter and skel_where. */
#include "tests/support/cargo.h"

SKEL_FN(bool, is_below, (in(uint32_t, x), param(uint32_t, limit)), { return x < limit; })

static void is_below_through_pointer(const skel_cell *cell, void *limit) {
    skel_out(bool, cell, 0) = skel_in(uint32_t, cell, 0) < *(uint32_t *)limit;
}

typedef struct {
    twin *values;
    uint32_t limit;
    int64_t *places, count; /* of the values below the limit */
} selection;

/* Keeps nothing, few, half, most or all, and sometimes long stretches that leave ranks empty. */
static selection random_selection(skel_shape shape) {
    static const uint32_t limits[] = {0, 3, 100, 500, 500, 900, 997, 1000};
    selection chosen = {.values = new_twin(SKEL_UINT32, shape)};
    chosen.limit = RANDOM_ITEM(limits);
    chosen.places = scratch(int64_t, chosen.values->count);
    const int stretch = one_in(3) ? random_between(1, 1 + (int)chosen.values->count / 2) : 1;
    note("below %u, in stretches of %d", chosen.limit, stretch);
    double *const cells = chosen.values->cells;
    for (int64_t k = 0; k < chosen.values->count; k++) {
        cells[k] = k % stretch ? cells[k - 1] : random_between(0, 999);
        if (cells[k] < chosen.limit) chosen.places[chosen.count++] = k;
    }
    upload(chosen.values);
    return chosen;
}

static skel_fn test_of(selection *chosen) {
    return one_in(5) ? skel_pointer(is_below_through_pointer, &chosen->limit)
                     : is_below(chosen->limit);
}

static void check_filter(skel_shape shape, int loads) {
    selection chosen = random_selection(shape);
    twin *const x = chosen.values;
    twin *const kept = one_in(3) && shape.dims == 1 ? x : twin_to_resize(SKEL_UINT32);
    cargo *in[SKEL_MAX_FIELDS] = {0}, *out[SKEL_MAX_FIELDS] = {0};
    for (int k = 0; k < loads; k++) {
        in[k] = random_cargo(shape);
        out[k] = one_in(3) && shape.dims == 1 ? in[k] : cargo_like(in[k], ARRAY(k));
    }
    const int64_t count = skel_filter(skel_fields(kept->data, CARGO_DATA(out)), test_of(&chosen),
                                      x->data, CARGO_DATA(in));
    expect_equal(count, chosen.count);
    become_array(kept, picked_cells(x->cells, chosen.places, chosen.count), chosen.count);
    expect_match(kept);
    expect_match(x);
    for (int k = 0; k < loads; k++) {
        pick_cargo(out[k], in[k], chosen.places, chosen.count);
        expect_cargo(out[k]);
        expect_cargo(in[k]);
    }
}

PROPERTY(keeps_the_order_of_every_field, 130) {
    const int loads = one_in(15) ? SKEL_MAX_FIELDS - 1 : random_between(0, 2);
    check_filter(array_or_matrix(), loads);
}

PROPERTY(long_arrays, 4) {
    const int length = random_between(100000, 400000);
    check_filter(ARRAY(length), one_in(2));
}

PROPERTY(where_gives_flat_indices, 60) {
    selection chosen = random_selection(array_or_matrix());
    skel_data *const places = twin_to_resize(SKEL_INT64)->data;
    expect_equal(skel_where(places, test_of(&chosen), chosen.values->data), chosen.count);
    if (expect(skel_rows(places) == chosen.count)) expect_elements(int64_t, places, chosen.places);
}

SKEL_FN(bool, rises, (in(uint32_t, x), index(i), whole(uint32_t, all)),
        { return i == 0 || all[i - 1] < x; })

/* Each pass starts from the uneven split that the one before has left. */
PROPERTY(again_and_again_with_the_output_as_a_whole_argument, 20) {
    twin *const x = random_twin(SKEL_UINT32, any_array());
    for (int pass = 0; pass < 4; pass++) {
        double *const kept = scratch(double, x->count);
        int64_t count = 0;
        for (int64_t k = 0; k < x->count; k++)
            if (k == 0 || x->cells[k - 1] < x->cells[k]) kept[count++] = x->cells[k];
        expect_equal(skel_filter(x->data, rises(x->data), x->data), count);
        become_array(x, kept, count);
        if (pass % 2) expect_match(x);
    }
}

TEST(outputs_may_be_each_others_inputs) {
    const selection chosen = random_selection(ARRAY(5000));
    twin *const a = chosen.values, *const b = random_twin(SKEL_UINT32, a->shape);
    skel_filter(skel_fields(b->data, a->data), is_below(chosen.limit), a->data, b->data);
    double *const from_a = picked_cells(a->cells, chosen.places, chosen.count);
    become_array(a, picked_cells(b->cells, chosen.places, chosen.count), chosen.count);
    become_array(b, from_a, chosen.count);
    expect_match(a);
    expect_match(b);
}

TEST(results_stay_on_the_rank_that_made_them) {
    const twin *const x = twin_between(SKEL_UINT32, ARRAY(1000), 0, 9);
    skel_data *const kept = container(uint32_t, ARRAY(0));
    skel_filter(kept, is_below(3), x->data);
    const skel_range from = skel_local_rows(x->data), to = skel_local_rows(kept);
    int64_t count = 0;
    for (int64_t k = from.begin; k < from.end; k++) count += x->cells[k] < 3;
    expect_equal(to.end - to.begin, count);
}
