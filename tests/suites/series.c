/* The series of skel_iterate: a fold after every step. */
#include "tests/support/refusal.h"
#include "tests/support/twin.h"
#include <math.h>

/* Along rows alone, so that it serves arrays too. */
SKEL_FN(float, drift, (around(float, u, 0, 2), step(t)),
        { return 0.5f * skel_at(u, -2) - 0.3f * skel_at(u, 1) + (float)(t % 5); })
SKEL_FN(float, weighted, (in(float, x), index(i), step(t), param(float, scale)),
        { return x * scale + (float)((i + t) % 7); })

static void drift_serially(twin *u, int64_t step) {
    double *const next = scratch(double, u->count);
    for (int64_t k = 0; k < u->count; k++) {
        const double *const row = u->cells + k / u->cols * u->cols;
        const int64_t j = k % u->cols + 2 * u->cols;
        next[k] = 0.5f * (float)row[(j - 2) % u->cols] - 0.3f * (float)row[(j + 1) % u->cols] +
                  (float)(step % 5);
    }
    u->cells = next;
}

static double sum_serially(const twin *u, int64_t step, bool weighs, bool widens) {
    double *const terms = scratch(double, u->count);
    for (int64_t k = 0; k < u->count; k++)
        terms[k] = weighs ? (float)u->cells[k] * 0.7f + (float)((k + step) % 7) : u->cells[k];
    return u->count ? fold_tree(terms, u->rows, u->cols, widens ? add_doubles : add_floats) : 0;
}

PROPERTY(sums_follow_the_tree, 150) {
    twin *const u = random_twin(SKEL_FLOAT, random_shape(random_dims(), 20000));
    const int steps = random_between(0, 14), first = random_between(0, 9);
    const bool weighs = one_in(2), widens = one_in(2);
    note("%d steps from %d%s%s", steps, first, weighs ? ", weighted" : "",
         widens ? ", in double" : "");
    float *const narrow = scratch(float, steps + 1);
    double *const wide = scratch(double, steps + 1);
    const skel_fn leaves = weighs ? weighted(0.7f) : (skel_fn){0};
    skel_iterate(u->data, drift(), steps, .border = u->shape.dims == 1 ? SKEL_WRAP : SKEL_CLAMP,
                 .left = SKEL_WRAP, .right = SKEL_WRAP, .first_step = first,
                 .every = one_in(4) ? random_between(1, 5) : 0,
                 .series = widens ? skel_series(wide, skel_sum, leaves)
                                  : skel_series(narrow, skel_sum, leaves));
    for (int k = 0; k < steps; k++) {
        drift_serially(u, first + k);
        expect_equal(widens ? wide[k] : narrow[k], sum_serially(u, first + k, weighs, widens));
    }
    expect_equal(wide[steps] + narrow[steps], 0);
    expect_match(u);
}

/* x -> scale * x + shift, modulo 2^32: composing them does not commute. */
SKEL_CODE(typedef struct { uint32_t scale, shift; } affine_map;)
SKEL_OP(affine_map, compose, (f, g), ((affine_map){1, 0}), {
    return (affine_map){f.scale * g.scale, f.shift * g.scale + g.shift};
})
SKEL_FN(uint32_t, seed_cells, (random(r), out(uint8_t, tag)), {
    *tag = (uint8_t)skel_random_bits(r, 1);
    return skel_random_bits(r, 0);
})
SKEL_FN(uint16_t, shuffle, (around(uint32_t, u, 1), in(uint8_t, tag), out(uint32_t, kept)), {
    *kept = skel_at(u, -1, 1) * 3 + skel_at(u, 1, 0);
    return (uint16_t)(skel_at(u, 0, -1) + tag);
})
SKEL_FN(uint32_t, stir, (around(uint16_t, v, 2, 1), in(uint32_t, kept), out(uint8_t, tag)), {
    *tag = (uint8_t)skel_at(v, -2, 0);
    return kept * 5 + skel_at(v, 2, -1);
})
SKEL_FN(affine_map, as_map, (in(uint32_t, x), in(uint8_t, tag), whole(uint32_t, table)), {
    return (affine_map){x | 1, table[tag % 4]};
})

static void map_by_pointer(const skel_cell *cell, void *table) {
    skel_out(affine_map, cell, 0) = (affine_map){
        skel_in(uint32_t, cell, 0) | 1, ((const uint32_t *)table)[skel_in(uint8_t, cell, 1) % 4]};
}

PROPERTY(a_chain_on_two_fields_equals_single_steps_and_folds, 100) {
    const skel_shape shape = random_shape(2, 20000);
    skel_data *x[2], *tag[2], *const table = container(uint32_t, ARRAY(4));
    uint32_t entries[] = {3, 1, 4, 15};
    skel_scatter(table, entries);
    for (int k = 0; k < 2; k++) {
        x[k] = container(uint32_t, shape);
        tag[k] = container(uint8_t, shape);
        skel_map(skel_fields(x[k], tag[k]), seed_cells(1));
    }
    const skel_border border = one_in(2) ? SKEL_WRAP : SKEL_MIRROR;
    const int steps = random_between(1, 9);
    affine_map *const maps = scratch(affine_map, steps);
    skel_iterate(
        skel_fields(x[0], tag[0]), skel_chain(shuffle(), stir()), steps, .border = border,
        .series = skel_series(maps, compose,
                              one_in(5) ? skel_pointer(map_by_pointer, entries) : as_map(table)));
    for (int k = 0; k < steps; k++) {
        affine_map expected;
        skel_iterate(skel_fields(x[1], tag[1]), skel_chain(shuffle(), stir()), 1, .border = border);
        skel_zip_fold(&expected, compose, as_map(table), x[1], tag[1]);
        expect_bytes(&maps[k], &expected, sizeof expected);
    }
    expect_equal(skel_checksum(x[0]), skel_checksum(x[1]));
}

SKEL_FN(int32_t, count_up, (in(int32_t, n)), { return n + 1; })

TEST(more_steps_than_ranks_keep_at_once) {
    enum { STEPS = 9000, CELLS = 11 };
    int64_t *const totals = scratch(int64_t, STEPS);
    skel_iterate(container(int32_t, ARRAY(CELLS)), count_up(), STEPS,
                 .series = skel_series(totals, skel_sum));
    for (int k = 0; k < STEPS; k++) expect_equal(totals[k], CELLS * (k + 1));
}

SKEL_FN(float, halved, (in(float, x)), { return x / 2; })

TEST(ends_with_the_iteration) {
    skel_data *const x = container(float, MATRIX(3, 5));
    skel_fill(x, 64);
    float largest[10] = {0};
    const skel_progress progress =
        skel_iterate(x, halved(), 10, .tolerance = 10, .series = skel_series(largest, skel_max));
    expect_equal(progress.steps, 3);
    expect_bytes(largest, ((float[10]){32, 16, 8}), sizeof largest);
}

TEST(refuses_what_does_not_fit) {
    skel_data *const x = container(float, MATRIX(3, 5));
    int32_t counts[2];
    float sums[2];
    expect_refused(skel_iterate(x, halved(), 2, .series = skel_series(counts, skel_sum)), "float",
                   "int32_t");
    expect_refused(skel_iterate(x, halved(), 2, .series = skel_series(sums, skel_sum, drift())),
                   "drift", "neighbours");
    expect_refused(skel_iterate(x, halved(), 2, .series = skel_series((float *)NULL, skel_sum)),
                   "series", "NULL");
}
