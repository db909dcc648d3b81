/* Map, Zip, MapIndex and ZipIndex. */
#include "tests/support/affine.h"
#include "tests/support/particle.h"
#include "tests/support/twin.h"
#include <math.h>

/* Also shows that the product is rounded before it is added to. */
PROPERTY(map_in_place_or_not, 60) {
    twin *const x = random_twin(SKEL_FLOAT, any_shape());
    twin *const y = one_in(2) ? x : new_twin(SKEL_FLOAT, x->shape);
    skel_map(y->data, affine(0.3f, 0.7f), x->data);
    for (int64_t k = 0; k < x->count; k++) y->cells[k] = 0.3f * (float)x->cells[k] + 0.7f;
    expect_match(y);
    expect_match(x);
}

TEST(second_map_sees_the_first) {
    skel_data *const a = container(float, ARRAY(100)), *const b = container(float, ARRAY(100));
    const skel_fn step = affine(0.5f, 1);
    skel_fill(a, 10);
    skel_map(a, step, a);
    skel_map(b, step, a);
    for (int k = 0; k < 100; k += 33) expect_equal(skel_get(float, b, k), 4);
}

SKEL_FN(double, blend, (in(uint8_t, a), in(float, b), in(double, c)),
        { return fma(a, c, sqrtf(fabsf(b))); })

PROPERTY(zip_of_different_types, 40) {
    const skel_shape shape = any_shape();
    const twin *const a = random_twin(SKEL_UINT8, shape), *const b = random_twin(SKEL_FLOAT, shape);
    twin *const c = random_twin(SKEL_DOUBLE, shape);
    twin *const result = one_in(2) ? c : new_twin(SKEL_DOUBLE, shape);
    skel_zip(result->data, blend(), a->data, b->data, c->data);
    for (int64_t k = 0; k < a->count; k++)
        result->cells[k] = fma(a->cells[k], c->cells[k], sqrtf(fabsf((float)b->cells[k])));
    expect_match(result);
}

SKEL_FN(int64_t, flat_index, (index(i)), { return i; })
SKEL_FN(uint32_t, stamp, (in(uint32_t, x), index(i, j)), { return mix_place(x, i, j, 0); })

PROPERTY(flat_index_is_row_major, 40) {
    twin *const result = new_twin(SKEL_INT64, any_shape());
    skel_map_index(result->data, flat_index());
    for (int64_t k = 0; k < result->count; k++) result->cells[k] = (double)k;
    expect_match(result);
}

PROPERTY(index_is_row_then_column, 40) {
    twin *const x = random_twin(SKEL_UINT32, random_shape(2, 40000));
    twin *const y = one_in(2) ? x : new_twin(SKEL_UINT32, x->shape);
    skel_zip_index(y->data, stamp(), x->data);
    for (int64_t k = 0; k < x->count; k++)
        y->cells[k] = mix_place((uint32_t)x->cells[k], k / x->cols, k % x->cols, 0);
    expect_match(y);
}

SKEL_FN(uint32_t, split, (in(uint32_t, a), out(uint32_t, sum), in(uint32_t, b), out(uint8_t, low)),
        {
            *sum = a + b;
            *low = (uint8_t)b;
            return mix(a, b);
        })

static void split_through_pointer(const skel_cell *cell, void *context SKEL_UNUSED) {
    skel_out(uint32_t, cell, 0) = mix(skel_in(uint32_t, cell, 0), skel_in(uint32_t, cell, 1));
    skel_out(uint32_t, cell, 1) = skel_in(uint32_t, cell, 0) + skel_in(uint32_t, cell, 1);
    skel_out(uint8_t, cell, 2) = (uint8_t)skel_in(uint32_t, cell, 1);
}

PROPERTY(several_outputs_with_any_aliasing, 100) {
    const skel_shape shape = any_shape();
    twin *pool[4], *const low = new_twin(SKEL_UINT8, shape);
    for (int k = 0; k < 4; k++) pool[k] = random_twin(SKEL_UINT32, shape);
    const twin *const a = RANDOM_ITEM(pool), *const b = RANDOM_ITEM(pool);
    const skel_fn function = one_in(3) ? skel_pointer(split_through_pointer) : split();
    skel_zip(skel_fields(pool[0]->data, pool[1]->data, low->data), function, a->data, b->data);
    for (int64_t k = 0; k < low->count; k++) {
        const uint32_t x = (uint32_t)a->cells[k], y = (uint32_t)b->cells[k];
        pool[0]->cells[k] = mix(x, y);
        pool[1]->cells[k] = x + y;
        low->cells[k] = (uint8_t)y;
    }
    for (int k = 0; k < 4; k++) expect_match(pool[k]);
    expect_match(low);
}

static void stamp_through_pointer(const skel_cell *cell, void *salt) {
    skel_out(uint32_t, cell, 0) = mix_place(*(uint32_t *)salt, cell->row, cell->col, cell->step);
}

PROPERTY(pointer_gets_its_place_and_context, 30) {
    twin *const result = new_twin(SKEL_UINT32, any_shape());
    uint32_t salt = random_bits();
    skel_map_index(result->data, skel_pointer(stamp_through_pointer, &salt));
    for (int64_t k = 0; k < result->count; k++)
        result->cells[k] = mix_place(salt, k / result->cols, k % result->cols, 0);
    expect_match(result);
}

SKEL_FN(particle, push, (in(particle, p), param(uint8_t, turn), param(particle, by)), {
    p.tag = (uint8_t)(p.tag + turn);
    p.mass *= by.mass;
    p.position[1] += by.position[1];
    return p;
})

PROPERTY(struct_elements_and_parameters, 20) {
    const skel_shape shape = any_shape();
    skel_data *const a = container(particle, shape), *const b = container(particle, shape);
    fill_particles(a, 0x55);
    skel_map(b, push(1, (particle){.mass = 2, .position = {0, 3}}), a);
    if (shape.dims == 1 && shape.rows > 0) expect_equal(skel_get(particle, b, 0).position[1], 15);
    skel_map(b, push(255, (particle){.mass = 0.5, .position = {0, -3}}), b);
    expect_particles(b);
}

SKEL_FN(uint32_t, pick, (in(uint32_t, x), whole(uint32_t, table)), {
    return mix_place(table[x % skel_whole_length(table)], skel_whole_rows(table),
                     skel_whole_cols(table), 0);
})

static void check_pick(twin *result, const twin *keys, const twin *table) {
    skel_map(result->data, pick(table->data), keys->data);
    double *const picked = scratch(double, keys->count);
    for (int64_t k = 0; k < keys->count; k++)
        picked[k] = mix_place((uint32_t)table->cells[(uint32_t)keys->cells[k] % table->count],
                              table->rows, table->cols, 0);
    result->cells = picked;
    expect_match(result);
}

/* Only the rank that holds the last element takes a view. */
static void change_on_one_rank(twin *table) {
    const skel_range mine = local_cells(table->data);
    table->cells[table->count - 1] = random_bits();
    if (mine.begin < mine.end && mine.end == table->count) upload(table);
}

PROPERTY(whole_container_is_never_stale, 40) {
    twin *const table = random_twin(SKEL_UINT32, one_in(2) ? ARRAY(6) : MATRIX(3, 2));
    const twin *const keys = random_twin(SKEL_UINT32, random_shape(random_dims(), 3000));
    twin *const result = new_twin(SKEL_UINT32, keys->shape);
    check_pick(result, keys, table);
    change_on_one_rank(table);
    check_pick(result, keys, table);

    const twin *const other = random_twin(SKEL_UINT32, table->shape);
    check_pick(table, other, other);
    check_pick(result, keys, table);

    skel_copy(table->data, other->data);
    table->cells = other->cells;
    check_pick(result, keys, table);

    const uint32_t values[] = {6, 5, 4, 3, 2, 1};
    skel_scatter(table->data, values);
    for (int k = 0; k < 6; k++) table->cells[k] = values[k];
    check_pick(result, keys, table);

    skel_fill(table->data, 8);
    for (int k = 0; k < 6; k++) table->cells[k] = 8;
    check_pick(result, keys, table);
}

PROPERTY(whole_container_may_be_the_output, 30) {
    twin *const table = random_twin(SKEL_UINT32, any_shape());
    const twin *const keys = one_in(2) ? table : random_twin(SKEL_UINT32, table->shape);
    check_pick(table, keys, table);
    check_pick(table, keys, table);
}

PROPERTY(host_and_skeleton_write_in_turn, 10) {
    twin *const x = random_twin(SKEL_FLOAT, any_shape());
    for (int turn = 0; turn < 3; turn++) {
        skel_map(x->data, affine(2, 0), x->data);
        const skel_range mine = local_cells(x->data);
        float *const view = skel_view_write(float, x->data);
        for (int64_t k = 0; k < mine.end - mine.begin; k++) view[k] += 1;
        skel_view_end(x->data);
        for (int64_t k = 0; k < x->count; k++) x->cells[k] = 2 * (float)x->cells[k] + 1;
    }
    expect_match(x);
}
