/* Turning a call's border options into the sides of every input that reads neighbours. */
#include "dist/watch.h"
#include "skel/program.h"

static const char *const side_names[3][2] = {
    {"top", "bottom"}, {"left", "right"}, {"front", "back"}};

/* The axis of the grid that each pair of sides ends, by the container's dimensions. An axis that
   the container lacks has a single cell. */
static const int axis_of_sides[3][3] = {{SKEL_ROWS, SKEL_COLS, SKEL_PLANES},
                                        {SKEL_ROWS, SKEL_COLS, SKEL_PLANES},
                                        {SKEL_PLANES, SKEL_ROWS, SKEL_COLS}};

static const skel_stage *border_stage(skel_program *program, const skel_fn *fn,
                                      const skel_type *type) {
    skel_stage *stage = program->helpers, *end = stage + program->helper_count;
    while (stage < end && stage->fn != fn) stage++;
    if (stage == end) {
        if (fn->form == SKEL_FN_CHAIN) skel_fail("a border function cannot be a chain");
        program->helper_count++;
        skel_stage_describe(program, stage, fn);
        if (fn->form == SKEL_FN_POINTER) stage->output[stage->output_count++] = type;
    }
    if (stage->input_count > 0 || stage->output_count > 1)
        skel_fail("the border function %s must have one result and no in or around arguments",
                  stage->name);
    if (!skel_same_type(stage->output[0], type))
        skel_fail("types differ: the border function %s gives %s, but the input is %s", stage->name,
                  skel_say_type(stage->output[0]).text, skel_say_type(type).text);
    return stage;
}

static void set_side(skel_program *program, skel_side *side, const skel_border *border,
                     const skel_type *type) {
    *side = (skel_side){.rule = border->rule ? border->rule : SKEL_BORDER_CONSTANT};
    if (border->rule == SKEL_BORDER_FUNCTION)
        side->function = border_stage(program, &border->function, type);
    if (border->rule == SKEL_BORDER_CONSTANT)
        side->constant = skel_convert((skel_value){border->constant.type, border->constant.bytes},
                                      type, &side->converted, "the border constant");
    if (!border->rule && type->size <= sizeof side->converted) side->constant = &side->converted;
}

/* Returns whether the axis wraps. */
static bool set_axis(skel_program *program, skel_input *input, int axis,
                     const skel_border_choice *choice) {
    const int dims = program->model->shape.dims;
    skel_side *sides = input->side[axis_of_sides[dims - 1][axis]];
    const bool exists = dims == 1 ? axis == 1 : axis < dims;
    for (int end = SKEL_LOW; end <= SKEL_HIGH; end++) {
        const skel_border *own = choice->side[axis][end];
        if (own->stray || choice->border->stray)
            skel_fail("a border cannot be a plain number; write skel_constant(number)");
        if (!exists && own->rule)
            skel_fail(dims == 1 ? "an array has no %s border, only a left and a right"
                                : "a matrix has no %s border; only a cube has",
                      side_names[axis][end]);
        const skel_border *border = own->rule || !exists ? own : choice->border;
        if (border->rule) SKEL_NOTE(border, side_names[axis][end], border);
        set_side(program, &sides[end], border, input->type);
    }
    const bool low_wraps = sides[SKEL_LOW].rule == SKEL_BORDER_WRAP;
    if (low_wraps != (sides[SKEL_HIGH].rule == SKEL_BORDER_WRAP))
        skel_fail(
            "the %s border wraps but the %s does not; an axis wraps on both sides or on neither",
            side_names[axis][!low_wraps], side_names[axis][low_wraps]);
    return low_wraps;
}

void skel_program_set_borders(skel_program *program, skel_border_choice all,
                              const skel_borders *const of_input[SKEL_MAX_FIELDS]) {
    bool is_first = true;
    for (skel_stage *stage = program->stages; stage < program->stages + program->stage_count;
         stage++)
        for (int k = 0; k < stage->input_count; k++) {
            if (!skel_reads_neighbours(stage->input[k].radius)) continue;
            const skel_border_choice choice = of_input[k] ? SKEL_BORDER_CHOICE(of_input[k]) : all;
            for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) {
                bool *all_wrap =
                    &program->wraps[axis_of_sides[program->model->shape.dims - 1][axis]];
                const bool wraps = set_axis(program, &stage->input[k], axis, &choice);
                if (!is_first && wraps != *all_wrap)
                    skel_fail("the %s and %s borders wrap for some inputs but not for others",
                              side_names[axis][SKEL_LOW], side_names[axis][SKEL_HIGH]);
                *all_wrap = wraps;
            }
            is_first = false;
        }
}
