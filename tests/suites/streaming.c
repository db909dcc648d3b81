/* Narrow stencils on grids that span several warps' strips, which a GPU sweeps in registers.
   scripts/gpu_processes.sh checks that it does. */
#include "tests/support/program.h"

static program *streamed_program(const char *function) {
    skel_configure("SKEL_GPU_MEMORY", "registers");
    program *const call = new_program();
    call->dims = 2;
    call->shape = MATRIX(random_between(20, 90), random_between(100, 300));
    note("%ldx%ld", call->shape.rows, call->shape.cols);
    add_stage(call, named_stage(function, call->table));
    return call;
}

static void sweep_and_iterate(const char *function) {
    check_stencil(streamed_program(function));
    skel_configure("SKEL_DEPTH", one_in(4) ? "3" : NULL);
    check_iteration(streamed_program(function));
}

PROPERTY(one_field, 10) { sweep_and_iterate("box"); }

PROPERTY(two_fields, 10) { sweep_and_iterate("paired"); }

PROPERTY(two_wide_fields, 10) { sweep_and_iterate("couple"); }

PROPERTY(extra_input_index_and_step, 20) { sweep_and_iterate("driven"); }

PROPERTY(bytes, 10) { sweep_and_iterate("of_bytes"); }

PROPERTY(doubles_and_flat_index, 10) { sweep_and_iterate("of_doubles"); }

PROPERTY(within_rows, 10) { sweep_and_iterate("along"); }

PROPERTY(types_of_different_sizes, 10) {
    check_stencil(streamed_program("narrow"));
    check_stencil(streamed_program("widen"));
}

SKEL_CODE(typedef struct { int32_t row, col, age; } traveller;)

SKEL_FN(traveller, set_out, (index(i, j)), { return (traveller){(int32_t)i, (int32_t)j, 0}; })
SKEL_FN(traveller, travel, (around(traveller, u, 1)), {
    traveller next = skel_at(u, 1, -1);
    next.age++;
    return next;
})

PROPERTY(structs_travel_round_a_torus, 10) {
    const int rows = random_between(40, 70), cols = random_between(60, 140);
    const int steps = random_between(5, 12);
    skel_configure("SKEL_GPU_MEMORY", "registers");
    skel_configure("SKEL_DEPTH", NULL);
    skel_data *const grid = container(traveller, MATRIX(rows, cols));
    skel_map_index(grid, set_out());
    skel_iterate(grid, travel(), steps, .border = SKEL_WRAP);
    traveller *const expected = scratch(traveller, rows * cols);
    for (int k = 0; k < rows * cols; k++)
        expected[k] = (traveller){(k / cols + steps) % rows, (k + cols - steps) % cols, steps};
    expect_elements(traveller, grid, expected);
}
