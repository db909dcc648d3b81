/* skel_iterate: many sweeps, and the residual that ends them. */
#include "tests/support/program.h"
#include <math.h>

static void iterate_random_stages(int count) {
    program *const call = new_program();
    do {
        call->stage_count = 0;
        add_random_stages(call, count);
    } while (!can_follow(call->stages[count - 1], call->stages[0]));
    check_iteration(call);
}

PROPERTY(one_function, 400) { iterate_random_stages(1); }

PROPERTY(chain, 250) { iterate_random_stages(random_between(2, MOST_STAGES)); }

PROPERTY(function_pointer, 80) {
    program *const call = new_program();
    const int fields = random_between(1, 3), constants = random_between(0, 2);
    add_stage(call, random_pointer_stage(call->dims, NULL, fields + constants, fields));
    check_iteration(call);
}

SKEL_FN(float, relax, (around(float, u, 1)), {
    return 0.25f * (skel_at(u, -1, 0) + skel_at(u, 1, 0) + skel_at(u, 0, -1) + skel_at(u, 0, 1));
})
SKEL_FN(float, squared_change, (in(float, now), in(float, before)),
        { return (now - before) * (now - before) + 1e-9f * now; })

static float heat_at(const twin *heat, int64_t i, int64_t j) {
    if (i >= heat->rows) return 0;
    return i < 0 || j < 0 || j >= heat->cols ? 100 : (float)heat->cells[i * heat->cols + j];
}

/* Does one step, and returns the largest change or the sum of squared_change. */
static double relax_serially(twin *heat, bool squares) {
    double *const next = scratch(double, heat->count), *const terms = scratch(double, heat->count);
    for (int64_t k = 0; k < heat->count; k++) {
        const int64_t i = k / heat->cols, j = k % heat->cols;
        const float now = 0.25f * (heat_at(heat, i - 1, j) + heat_at(heat, i + 1, j) +
                                   heat_at(heat, i, j - 1) + heat_at(heat, i, j + 1));
        const float change = now - heat_at(heat, i, j);
        next[k] = now;
        terms[k] = squares ? change * change + 1e-9f * now : fabsf(change);
    }
    heat->cells = next;
    return fold_tree(terms, heat->rows, heat->cols, squares ? add_floats : fmax);
}

static skel_progress solve_serially(twin *heat, const skel_iteration *options, bool squares) {
    const int64_t every = options->every ? options->every : options->tolerance > 0;
    skel_progress progress = {.residual = NAN};
    while (progress.steps < options->steps && !progress.converged) {
        const double residual = relax_serially(heat, squares);
        progress.steps++;
        const bool due = every && (options->first_step + progress.steps) % every == 0;
        if (due || ((every || squares) && progress.steps == options->steps))
            progress.residual = residual;
        progress.converged = due && residual < options->tolerance;
    }
    return progress;
}

static void check_solver(bool squares) {
    skel_shape shape;
    do shape = random_shape(2, 2500);
    while (shape.rows * shape.cols == 0);
    twin *const heat = random_twin(SKEL_FLOAT, shape);
    skel_iteration options = {.steps = random_between(0, 40)};
    if (one_in(2)) options.first_step = random_between(1, 20);
    if (!one_in(3)) options.every = random_between(1, 12);
    if (!one_in(4)) options.tolerance = ldexp(1, random_between(-2, squares ? 10 : 3));
    if (squares) options.residual = squared_change();
    if (squares) options.residual_op = skel_sum;
    note("%ld steps from %ld, every %ld, tolerance %g", options.steps, options.first_step,
         options.every, options.tolerance);
    const skel_progress progress =
        skel_iterate(heat->data, relax(), options.steps, .border = skel_constant(100),
                     .bottom = skel_constant(0), .first_step = options.first_step,
                     .every = options.every, .tolerance = options.tolerance,
                     .residual = options.residual, .residual_op = options.residual_op);
    const skel_progress expected = solve_serially(heat, &options, squares);
    expect_equal(progress.steps, expected.steps);
    expect_equal(progress.residual, expected.residual);
    expect_equal(progress.converged, expected.converged);
    expect_match(heat);
}

PROPERTY(default_residual_is_the_largest_change, 120) { check_solver(false); }

PROPERTY(own_residual_is_folded_in_tree_order, 120) { check_solver(true); }

TEST(nan_never_counts_as_converged) {
    skel_data *const heat = container(float, MATRIX(9, 9));
    skel_set(heat, 8, 8, NAN);
    const skel_progress progress = skel_iterate(heat, relax(), 3, .tolerance = 1e30);
    expect_equal(progress.steps, 3);
    expect_equal(progress.residual, NAN);
    expect(!progress.converged);
}

SKEL_FN(uint8_t, count_down, (in(uint8_t, x), in(int, total), out(int, new_total)), {
    *new_total = total + x;
    return (uint8_t)(x / 2);
})
SKEL_FN(int, digits, (in(uint8_t, x), in(int, total), in(uint8_t, old_x), in(int, old_total)),
        { return ((x * 100 + total) * 100 + old_x) * 100 + old_total; })

TEST(residual_sees_the_new_fields_and_then_the_old) {
    skel_data *const x = container(uint8_t, ARRAY(7)), *const total = container(int, ARRAY(7));
    skel_set(x, 5, 40);
    const skel_progress progress =
        skel_iterate(skel_fields(x, total), count_down(), 2, .residual = digits());
    expect_equal(progress.residual, 10602040);
}

SKEL_FN(uint8_t, halve, (in(uint8_t, x)), { return (uint8_t)(x / 2); })

TEST(default_residual_of_unsigned_cells_does_not_wrap) {
    skel_data *const x = container(uint8_t, ARRAY(7));
    skel_fill(x, 200);
    const skel_progress progress = skel_iterate(x, halve(), 100, .tolerance = 25);
    expect_equal(progress.steps, 4);
    expect_equal(progress.residual, 13);
    expect(progress.converged);
}
