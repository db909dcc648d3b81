/* One sweep of a function or a chain. */
#include "tests/support/particle.h"
#include "tests/support/program.h"

PROPERTY(one_function, 400) {
    program *const call = new_program();
    add_random_stages(call, 1);
    check_stencil(call);
}

SKEL_FN(float, slope, (around(float, u, 1)),
        { return skel_at(u, 0, 1) - 0.7f * skel_at(u, -1, 0); })
SKEL_FN(int8_t, is_rising, (in(float, x)), { return x > 0; })

PROPERTY(fold_of_a_stencil, 25) {
    const twin *const u =
        random_twin(SKEL_FLOAT, MATRIX(random_between(1, 70), random_between(1, 70)));
    double *const slopes = scratch(double, u->count);
    int64_t rising = 0;
    for (int64_t i = 0, k = 0; i < u->rows; i++)
        for (int64_t j = 0; j < u->cols; j++, k++) {
            slopes[k] = (float)u->cells[i * u->cols + (j + 1) % u->cols] -
                        0.7f * (float)u->cells[(i + u->rows - 1) % u->rows * u->cols + j];
            rising += slopes[k] > 0;
        }
    if (one_in(3)) skel_distribute(u->data, SKEL_IN_BLOCKS);
    float sum;
    int64_t count;
    skel_stencil_fold(&sum, skel_sum, slope(), u->data, .border = SKEL_WRAP);
    skel_stencil_fold(&count, skel_sum, skel_chain(slope(), is_rising()), u->data,
                      .border = SKEL_WRAP);
    expect_equal(sum, fold_tree(slopes, u->rows, u->cols, add_floats));
    expect_equal(count, rising);
}

PROPERTY(taps, 150) {
    program *const call = new_program();
    add_stage(call, random_taps_stage(call->dims));
    check_stencil(call);
}

PROPERTY(function_pointer, 120) {
    program *const call = new_program();
    const int inputs = random_between(1, one_in(8) ? SKEL_MAX_FIELDS : 2);
    const int outputs = random_between(1, one_in(8) ? SKEL_MAX_FIELDS : 2);
    add_stage(call, random_pointer_stage(call->dims, NULL, inputs, outputs));
    check_stencil(call);
}

PROPERTY(chain, 400) {
    program *const call = new_program();
    add_random_stages(call, random_between(2, MOST_STAGES));
    check_stencil(call);
}

PROPERTY(chain_ending_in_a_pointer, 60) {
    program *const call = new_program();
    add_random_stages(call, random_between(1, 2));
    const stage *const previous = call->stages[call->stage_count - 1];
    const int extra_inputs = random_between(0, 2), outputs = random_between(1, 2);
    add_stage(call, random_pointer_stage(call->dims, previous, extra_inputs, outputs));
    check_stencil(call);
}

PROPERTY(chain_starting_with_a_pointer, 40) {
    program *const call = new_program();
    add_stage(call, random_pointer_stage(call->dims, NULL, random_between(1, 3), 1));
    add_stage(call, random_taps_stage(call->dims));
    check_stencil(call);
}

/* The known answers below tie the serial model to the words of the headers. */

SKEL_FN(int, shifted, (around(int, u, 10), param(int, di), param(int, dj)),
        { return skel_at(u, di, dj); })
SKEL_FN(int, shifted_along, (around(int, u, 10), param(int, dj)), { return skel_at(u, dj); })
SKEL_FN(int, place_code, (index(i, j)), { return (int)(100 * i + j); })

static skel_data *counting(skel_shape shape) {
    twin *const numbers = new_twin(SKEL_INT32, shape);
    for (int64_t k = 0; k < numbers->count; k++) numbers->cells[k] = (double)k + 1;
    upload(numbers);
    return numbers->data;
}

TEST(each_rule_on_an_array) {
    const struct {
        skel_border left, right;
        int offset, expected[4];
    } cases[] = {
        {SKEL_WRAP, SKEL_WRAP, -2, {3, 4, 1, 2}},
        {SKEL_WRAP, SKEL_WRAP, 9, {2, 3, 4, 1}},
        {SKEL_CLAMP, SKEL_MIRROR, -2, {1, 1, 1, 2}},
        {SKEL_MIRROR, SKEL_CLAMP, -2, {3, 2, 1, 2}},
        {SKEL_MIRROR, SKEL_MIRROR, -8, {3, 2, 1, 2}},
        {SKEL_MIRROR, skel_constant(9), -5, {9, 9, 4, 3}},
        {skel_constant(7.0), SKEL_CLAMP, -1, {7, 1, 2, 3}},
        {SKEL_CLAMP, {0}, 2, {3, 4, 0, 0}},
    };
    skel_data *const input = counting(ARRAY(4)), *const output = container(int, ARRAY(4));
    for (int k = 0; k < LENGTH(cases); k++) {
        note("case %d", k);
        skel_map_stencil(output, shifted_along(cases[k].offset), input, .left = cases[k].left,
                         .right = cases[k].right);
        expect_elements(int, output, cases[k].expected);
    }
}

TEST(corners_move_the_index_first_and_then_ask_top_or_bottom) {
    skel_data *const input = counting(MATRIX(2, 3)), *const output = container(int, MATRIX(2, 3));
    const skel_border code = skel_border_function(place_code());
    skel_stencil(output, shifted(-1, -1), input, .top = skel_constant(8), .left = skel_constant(9));
    expect_elements(int, output, ((int[]){8, 8, 8, 9, 1, 2}));
    skel_stencil(output, shifted(-1, -1), input, .top = SKEL_CLAMP, .left = skel_constant(9));
    expect_elements(int, output, ((int[]){9, 1, 2, 9, 1, 2}));
    skel_stencil(output, shifted(1, 1), input, .border = SKEL_WRAP, .top = code, .bottom = code);
    expect_elements(int, output, ((int[]){5, 6, 4, 201, 202, 200}));
    skel_stencil(output, shifted(1, 1), input, .border = code);
    expect_elements(int, output, ((int[]){5, 6, 103, 201, 202, 203}));
}

TEST(uneven_thin_and_empty_shares) {
    static const int cases[][3] = {{65, 7, 1}, {8, 5, 10}, {8, 5, -10}, {3, 3, 1}, {3, 3, -1}};
    for (int k = 0; k < LENGTH(cases); k++) {
        const int rows = cases[k][0], cols = cases[k][1], offset = cases[k][2];
        twin *const output = new_twin(SKEL_INT32, MATRIX(rows, cols));
        skel_stencil(output->data, shifted(offset, 0), counting(output->shape),
                     .border = SKEL_WRAP);
        for (int64_t at = 0; at < output->count; at++)
            output->cells[at] = (double)((at + (offset + 2 * rows) * cols) % output->count + 1);
        expect_match(output);
    }
}

SKEL_FN(particle, drift, (around(particle, u, 1)), {
    particle moved = skel_at(u, -1, 0);
    moved.mass += skel_at(u, 0, 1).mass;
    return moved;
})

PROPERTY(struct_elements_and_a_struct_constant, 30) {
    const skel_shape shape = random_shape(2, 5000);
    skel_data *const particles = container(particle, shape);
    fill_particles(particles, 0xee);
    skel_stencil(particles, drift(), particles, .right = SKEL_CLAMP,
                 .top = skel_constant((particle){.tag = 200, .mass = -4}));
    const skel_range mine = local_cells(particles);
    const particle *moved = skel_view_read(particle, particles);
    for (int64_t k = mine.begin; k < mine.end; k++, moved++) {
        const int64_t above = k - shape.cols, beside = (k + 1) % shape.cols ? k + 1 : k;
        expect_equal(moved->tag, above < 0 ? 200 : (uint8_t)(above + 7));
        expect_equal(moved->mass, (above < 0 ? -4 : (double)above + 0.5) + (double)beside + 0.5);
    }
    skel_view_end(particles);
}

TEST(struct_border_is_zero_by_default) {
    skel_data *const particles = container(particle, MATRIX(1, 1));
    fill_particles(particles, 0xee);
    skel_stencil(particles, drift(), particles);
    expect_equal(skel_get(particle, particles, 0, 0).mass, 0);
    expect_equal(skel_get(particle, particles, 0, 0).spin.x, 0);
}

SKEL_TAPS(float, convolve, (sum, in(uint8_t, x), weight(float, w)), 0.5f,
          { return sum + w * (float)x; })

PROPERTY(taps_round_each_product_and_follow_changed_weights, 40) {
    const skel_shape shape = random_shape(2, 3000);
    const int down = random_between(0, 3), across = random_between(0, 3);
    const twin *const image = random_twin(SKEL_UINT8, shape);
    twin *const weights = random_twin(SKEL_FLOAT, MATRIX(2 * down + 1, 2 * across + 1));
    twin *const output = new_twin(SKEL_FLOAT, shape);
    const edges rules = random_edges((topology){.dims = 2});
    const skel_fn blur = convolve(weights->data);
    skel_stencil(output->data, blur, image->data);
    skel_set(weights->data, down, across, weights->cells[weights->count / 2] = 3);
    skel_stencil(output->data, blur, image->data, .input_borders = {&rules.options});
    for (int64_t k = 0; k < output->count; k++) {
        float sum = 0.5f;
        for (int64_t tap = 0; tap < weights->count; tap++) {
            const int64_t i = k / shape.cols + tap / weights->cols - down;
            const int64_t j = k % shape.cols + tap % weights->cols - across;
            sum += (float)weights->cells[tap] *
                   (float)cell_or_border(image->cells, image, &rules, i, j, 0);
        }
        output->cells[k] = sum;
    }
    expect_match(output);
}
