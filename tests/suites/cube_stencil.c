/* Stencils and iterations on cubes and on matrices in blocks, and red-black steps on both. */
#include "tests/support/affine.h"
#include "tests/support/twin.h"
#include "tests/support/volume.h"

/* Each function hashes its neighbourhood in C order, its second input and its place. */
typedef struct {
    skel_fn fn;
    int radius[3];
} sweep;

SKEL_FN(uint32_t, stir_cube,
        (around(uint32_t, u, 1), in(uint32_t, x), index(i, j, k), index(flat), step(t)), {
            uint32_t hash = mix(mix_place((uint32_t)k, i, j, t), (uint32_t)flat);
            for (int n = 0; n < 12; n++)
                hash = mix(hash, skel_at(u, n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1));
            hash =
                mix(mix(mix(hash, skel_at(u, 0, 0, -1)), skel_at(u, 0, 0, 0)), skel_at(u, 0, 0, 1));
            for (int n = 15; n < 27; n++)
                hash = mix(hash, skel_at(u, n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1));
            return mix(hash, x);
        })
SKEL_FN(uint32_t, stir_slab,
        (around(uint32_t, u, 3, 0, 2), in(uint32_t, x), index(i, j, k), index(flat), step(t)), {
            uint32_t hash = mix(mix_place((uint32_t)k, i, j, t), (uint32_t)flat);
            for (int n = 0; n < 35; n++) hash = mix(hash, skel_at(u, n / 5 - 3, 0, n % 5 - 2));
            return mix(hash, x);
        })
SKEL_FN(uint32_t, stir_plate,
        (around(uint32_t, u, 1, 2), in(uint32_t, x), index(i, j), index(flat), step(t)), {
            uint32_t hash = mix(mix_place(0, i, j, t), (uint32_t)flat);
            for (int n = 0; n < 15; n++) hash = mix(hash, skel_at(u, n / 5 - 1, n % 5 - 2));
            return mix(hash, x);
        })
SKEL_FN(uint32_t, cube_edge, (index(i, j, k), step(t)), { return mix_place((uint32_t)k, i, j, t); })
SKEL_FN(uint32_t, plate_edge, (index(i, j), step(t)), { return mix_place(0, i, j, t); })

static void stir_through_pointer(const skel_cell *cell, void *context) {
    const int64_t flat = flat_index(context, (int64_t[]){cell->row, cell->col, cell->layer});
    uint32_t hash =
        mix(mix_place((uint32_t)cell->layer, cell->row, cell->col, cell->step), (uint32_t)flat);
    for (int n = 0; n < 15; n++)
        hash = mix(hash, skel_near(uint32_t, cell, 0, n / 5 - 1, n % 5 - 2, 0));
    skel_out(uint32_t, cell, 0) = mix(hash, skel_in(uint32_t, cell, 1));
}

static sweep random_sweep(volume *model, bool allows_pointer) {
    if (model->dims == 2) return (sweep){stir_plate(), {1, 2, 0}};
    if (allows_pointer && one_in(5)) {
        note("pointer");
        return (sweep){skel_pointer(stir_through_pointer, model, .row_radius = 1, .col_radius = 2),
                       {1, 2, 0}};
    }
    return one_in(3) ? (sweep){stir_slab(), {3, 0, 2}} : (sweep){stir_cube(), {1, 1, 1}};
}

typedef struct {
    skel_border at[3][2];
} sides;

#define SIDES(s)                                                                                   \
    .top = (s).at[0][0], .bottom = (s).at[0][1], .left = (s).at[1][0], .right = (s).at[1][1],      \
    .front = (s).at[2][0], .back = (s).at[2][1]

static sides random_sides(int dims) {
    sides s = {0};
    for (int axis = 0; axis < dims; axis++) {
        const bool wraps = one_in(3);
        for (int end = 0; end < 2; end++) {
            const skel_border rules[] = {
                SKEL_CLAMP, SKEL_MIRROR, skel_constant(random_bits()),
                skel_border_function(dims == 3 ? cube_edge() : plate_edge())};
            s.at[axis][end] = wraps ? SKEL_WRAP : RANDOM_ITEM(rules);
            note("%c", "-kfwcm"[s.at[axis][end].rule]);
        }
    }
    return s;
}

static uint32_t value_at(const volume *v, const sides *s, int64_t at[3], int64_t step) {
    const skel_border *met = NULL;
    for (int axis = 0; axis < v->dims; axis++)
        while (at[axis] < 0 || at[axis] >= v->extent[axis]) {
            const skel_border *side = &s->at[axis][at[axis] >= 0];
            const int64_t n = v->extent[axis], edge = at[axis] < 0 ? 0 : n - 1;
            if (side->rule <= SKEL_BORDER_FUNCTION) {
                met = met ? met : side;
                break;
            }
            at[axis] = side->rule == SKEL_BORDER_WRAP              ? (at[axis] % n + n) % n
                       : side->rule == SKEL_BORDER_CLAMP || n == 1 ? edge
                                                                   : 2 * edge - at[axis];
        }
    if (!met) return v->cells[flat_index(v, at)];
    return met->rule == SKEL_BORDER_FUNCTION ? mix_place((uint32_t)at[2], at[0], at[1], step)
                                             : *(const uint32_t *)met->constant.bytes;
}

enum { RED, BLACK, ALL_CELLS };

static uint32_t *swept(const volume *u, const volume *x, const sweep *f, const sides *s,
                       int64_t step, int colour) {
    uint32_t *results = scratch(uint32_t, u->count);
    const int *r = f->radius;
    for (int64_t index = 0, at[3]; index < u->count; index++) {
        find_place(u, index, at);
        uint32_t hash = mix(mix_place((uint32_t)at[2], at[0], at[1], step), (uint32_t)index);
        for (int64_t i = at[0] - r[0]; i <= at[0] + r[0]; i++)
            for (int64_t j = at[1] - r[1]; j <= at[1] + r[1]; j++)
                for (int64_t k = at[2] - r[2]; k <= at[2] + r[2]; k++)
                    hash = mix(hash, value_at(u, s, (int64_t[]){i, j, k}, step));
        const bool is_updated = colour == ALL_CELLS || (at[0] + at[1] + at[2]) % 2 == colour;
        results[index] = is_updated ? mix(hash, x->cells[index]) : u->cells[index];
    }
    return results;
}

static int random_axes(void) { return one_in(4) ? 2 : 3; }

PROPERTY(one_sweep, 100) {
    volume u = random_volume(random_axes(), 4000), x = volume_like(&u), other = volume_like(&u);
    volume *out = one_in(2) ? &other : one_in(2) ? &u : &x;
    const sweep f = random_sweep(&u, true);
    const sides s = random_sides(u.dims);
    skel_stencil(out->data, f.fn, u.data, x.data, SIDES(s));
    out->cells = swept(&u, &x, &f, &s, 0, ALL_CELLS);
    expect_volume(out);
    expect_volume(&u);
}

PROPERTY(iterations_plain_chained_and_red_black, 150) {
    const int steps = random_between(0, 8), first = random_between(0, 5),
              form = random_between(0, 2);
    const bool is_chain = form == 1, red_black = form == 2;
    note("%d steps, form %d", steps, form);
    volume u = random_volume(random_axes(), 6000 / (steps + 1)), x = volume_like(&u),
           y = volume_like(&u);
    const sweep f = random_sweep(&u, !is_chain), g = random_sweep(&u, false);
    const sides s = random_sides(u.dims);
    skel_iterate(u.data, is_chain ? skel_chain(f.fn, g.fn) : f.fn, steps, x.data,
                 is_chain ? y.data : NULL, .first_step = first, .red_black = red_black, SIDES(s));
    for (int t = first; t < first + steps; t++) {
        u.cells = swept(&u, &x, &f, &s, t, red_black ? RED : ALL_CELLS);
        if (red_black) u.cells = swept(&u, &x, &f, &s, t, BLACK);
        if (is_chain) u.cells = swept(&u, &y, &g, &s, t, ALL_CELLS);
    }
    expect_volume(&u);
    expect_volume(&x);
}

PROPERTY(series_and_residual, 30) {
    enum { STEPS = 5 };
    volume u = random_volume(random_axes(), 800), x = volume_like(&u);
    const sweep f = random_sweep(&u, true);
    const sides s = random_sides(u.dims);
    const bool red_black = one_in(2);
    uint32_t series[STEPS];
    const skel_progress progress =
        skel_iterate(u.data, f.fn, STEPS, x.data, .every = 2, .red_black = red_black,
                     .series = skel_series(series, tangle), SIDES(s));
    const uint32_t *before = u.cells;
    for (int t = 0; t < STEPS; t++) {
        before = u.cells;
        u.cells = swept(&u, &x, &f, &s, t, red_black ? RED : ALL_CELLS);
        if (red_black) u.cells = swept(&u, &x, &f, &s, t, BLACK);
        expect_equal(series[t], tangle_volume(&u, u.cells));
    }
    uint32_t largest = 0;
    for (int64_t k = 0; k < u.count; k++) {
        const uint32_t change =
            u.cells[k] > before[k] ? u.cells[k] - before[k] : before[k] - u.cells[k];
        largest = change > largest ? change : largest;
    }
    if (u.count > 0) expect_equal(progress.residual, largest);
    expect_volume(&u);
}

SKEL_FN(uint8_t, carry_on, (around(uint8_t, a, 1), in(double, b), out(double, next)), {
    *next = b + skel_at(a, -1);
    return (uint8_t)(skel_at(a, -1) + skel_at(a, 1) + 1);
})

PROPERTY(red_black_on_an_array_of_two_fields, 20) {
    const int n = random_between(1, 300), steps = random_between(1, 9);
    skel_data *const a = keep(skel_array(uint8_t, n)), *const b = keep(skel_array(double, n));
    skel_iterate(skel_fields(a, b), carry_on(), steps, .red_black = true);
    uint8_t *bytes = scratch(uint8_t, n + 2) + 1;
    double *sums = scratch(double, n);
    for (int half = 0; half < 2 * steps; half++)
        for (int k = half % 2; k < n; k += 2) {
            sums[k] += bytes[k - 1];
            bytes[k] = (uint8_t)(bytes[k - 1] + bytes[k + 1] + 1);
        }
    expect_elements(uint8_t, a, bytes);
    expect_elements(double, b, sums);
}
