/* Gather and scatter by index: skel_take, skel_put, plans and skel_named. */
#include "tests/support/cargo.h"
#include "tests/support/folding.h"
#include "tests/support/mix.h"
#include <string.h>

typedef struct {
    skel_shape container; /* what they point into */
    twin *indices;
    int64_t *places; /* the same */
} addresses;

/* Anywhere, all in a narrow window, near the same relative place, or reversed. */
static addresses random_addresses(skel_shape container, skel_shape shape) {
    const int length = (int)(container.rows * container.cols), pattern = random_between(0, 4);
    if (length == 0) shape.rows = 0;
    twin *const indices = new_twin(random_index_kind(), shape);
    int64_t *const places = scratch(int64_t, indices->count);
    note("pattern %d", pattern);
    for (int64_t k = 0; k < indices->count; k++) {
        const int64_t anywhere = random_between(0, length - 1), near = k * length / indices->count;
        const int64_t choices[] = {anywhere, anywhere, length / 2 + anywhere % 5,
                                   near + anywhere % 9, length - 1 - near};
        places[k] = choices[pattern] % length;
        indices->cells[k] = (double)places[k];
    }
    upload(indices);
    return (addresses){container, indices, places};
}

static addresses any_addresses(void) {
    const skel_shape container = array_or_matrix();
    return random_addresses(container, one_in(3) ? container : array_or_matrix());
}

static bool may_be_in_place(addresses at) {
    const skel_shape a = at.container, b = at.indices->shape;
    return a.dims == b.dims && a.rows == b.rows && a.cols == b.cols;
}

static void check_take(addresses at, skel_plan *plan) {
    cargo *const source = random_cargo(at.container);
    cargo *const out =
        one_in(2) && may_be_in_place(at) ? source : cargo_like(source, at.indices->shape);
    if (plan)
        skel_take_planned(out->data, source->data, plan);
    else
        skel_take(out->data, source->data, at.indices->data);
    pick_cargo(out, source, at.places, at.indices->count);
    expect_cargo(out);
    expect_cargo(source);
}

PROPERTY(take, 80) { check_take(any_addresses(), NULL); }

PROPERTY(put_lets_the_last_of_equal_indices_win, 80) {
    const addresses at = any_addresses();
    cargo *const target = random_cargo(at.container);
    const cargo *const values =
        one_in(2) && may_be_in_place(at) ? target : cargo_like(target, at.indices->shape);
    skel_put(target->data, at.indices->data, values->data);
    const size_t size = target->type.size, bytes = (size_t)target->count * size;
    char *const expected = memcpy(scratch(char, bytes), target->bytes, bytes);
    for (int64_t k = 0; k < at.indices->count; k++)
        memcpy(expected + (size_t)at.places[k] * size, values->bytes + (size_t)k * size, size);
    target->bytes = expected;
    expect_cargo(target);
    expect_cargo(values);
}

PROPERTY(indices_may_be_the_source_the_values_and_the_output, 12) {
    const skel_shape shape = any_array();
    const addresses at = random_addresses(shape, shape);
    twin *const x = at.indices;
    skel_take(x->data, x->data, x->data);
    x->cells = picked_cells(x->cells, at.places, x->count);
    expect_match(x);
    skel_put(x->data, x->data, x->data);
    double *const expected = memcpy(scratch(double, x->count), x->cells, (size_t)x->count * 8);
    for (int64_t k = 0; k < x->count; k++) expected[(int64_t)x->cells[k]] = x->cells[k];
    x->cells = expected;
    expect_match(x);
}

/* The sources and outputs are split in other ways than the model and the indices were. */
PROPERTY(a_plan_outlives_its_arguments_and_serves_any_source, 35) {
    const addresses at = any_addresses();
    skel_data *const model = split_somehow(skel_like(char, container(char, at.container)));
    skel_plan *const plan = skel_plan_take(model, at.indices->data);
    skel_free(model);
    skel_fill(at.indices->data, 0);
    for (int turn = 0; turn < 3; turn++) check_take(at, plan);
    skel_plan_free(plan);
}

SKEL_FN(uint32_t, look_up, (in(int64_t, place), whole(uint32_t, table)),
        { return mix(table[place], (uint32_t)skel_whole_length(table)); })

static double *looked_up(const twin *table, addresses at) {
    double *const cells = picked_cells(table->cells, at.places, at.indices->count);
    for (int64_t k = 0; k < at.indices->count; k++)
        cells[k] = mix((uint32_t)cells[k], (uint32_t)table->count);
    return cells;
}

static skel_data *places_of(addresses at) {
    skel_data *const places = split_somehow(container(int64_t, at.indices->shape));
    upload_elements(int64_t, places, at.places);
    return places;
}

/* What one plan has fetched must not pass for current under another, or for all of the table. */
PROPERTY(named_elements_are_never_stale, 35) {
    const addresses first = any_addresses();
    const addresses at[] = {first, random_addresses(first.container, array_or_matrix())};
    twin *const table = random_twin(SKEL_UINT32, first.container);
    skel_plan *const plans[] = {skel_plan_take(table->data, at[0].indices->data),
                                skel_plan_take(table->data, at[1].indices->data)};
    skel_data *const named[] = {skel_named(table->data, plans[0]),
                                skel_named(table->data, plans[1])};
    for (int turn = 0; turn < 5; turn++) {
        const int k = random_between(0, 1), is_named = !one_in(4);
        note("plan %d%s", k, is_named ? "" : " unused");
        twin *const out = one_in(2) && may_be_in_place(at[k])
                              ? table
                              : new_twin(SKEL_UINT32, at[k].indices->shape);
        skel_data *const places = places_of(at[k]);
        skel_map(out->data, look_up(is_named ? named[k] : table->data), places);
        out->cells = looked_up(table, at[k]);
        expect_match(out);
        if (one_in(2)) randomise(table);
        if (one_in(3)) split_somehow(table->data);
    }
    skel_plan_free(plans[0]);
    skel_plan_free(plans[1]);
}

PROPERTY(sparse_product, 15) {
    enum { PER_ROW = 5 };
    const int rows = random_between(0, 900), cols = random_between(1, 900);
    const addresses at = random_addresses(ARRAY(cols), ARRAY(rows * PER_ROW));
    const twin *const x = random_twin(SKEL_UINT32, at.container);
    twin *const y = new_twin(SKEL_UINT32, ARRAY(rows)), *const ends =
                                                            new_twin(SKEL_INT64, y->shape);
    const double *const terms = looked_up(x, at);
    for (int i = 0; i < rows; i++) {
        ends->cells[i] = (i + 1) * PER_ROW;
        y->cells[i] = fold_or(99, terms + i * PER_ROW, PER_ROW, tangling().join);
    }
    upload(ends);
    skel_data *const places = places_of(at);
    skel_plan *const plan = skel_plan_take(x->data, places);
    skel_map_fold_segments(y->data, tangling().op, ends->data, look_up(skel_named(x->data, plan)),
                           places);
    expect_match(y);
    skel_plan_free(plan);
}
