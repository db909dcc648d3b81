#include "skel/program.h"

#include "skel/checks.h"
#include "skel/plan.h"
#include <string.h>

static const char *const output_roles[] = {"the output", "output 2", "output 3", "output 4",
                                           "output 5",   "output 6", "output 7", "output 8"};
static const char *const input_roles[] = {"the input", "input 2", "input 3", "input 4",
                                          "input 5",   "input 6", "input 7", "input 8"};

static const char *plural(int count) { return count == 1 ? "" : "s"; }

void skel_program_begin(skel_program *program) {
    memset(program, 0, offsetof(skel_program, stages));
}

static void admit(skel_program *program, skel_data *data, const char *role) {
    if (program->model) {
        skel_check_alike(program->model, program->model_role, data, role);
        return;
    }
    program->model = data;
    program->model_role = role;
}

static int count_up_to_last(skel_data *const list[SKEL_MAX_FIELDS]) {
    int count = SKEL_MAX_FIELDS;
    while (count > 0 && !list[count - 1]) count--;
    return count;
}

static int list_outputs(skel_outputs outputs, skel_data *list[SKEL_MAX_FIELDS]) {
    const int count = outputs.several ? (int)skel_greater(count_up_to_last(outputs.several), 1) : 1;
    for (int k = 0; k < count; k++) {
        list[k] = outputs.several ? outputs.several[k] : outputs.one;
        skel_check_container(list[k], output_roles[k], SKEL_OVERWRITE | SKEL_IN_ANY_LAYOUT);
        for (int earlier = 0; earlier < k; earlier++)
            if (list[earlier] == list[k])
                skel_fail("the same container is given twice as an output");
    }
    return count;
}

void skel_program_set_outputs(skel_program *program, skel_outputs outputs) {
    program->output_count = list_outputs(outputs, program->outputs);
    for (int k = 0; k < program->output_count; k++)
        admit(program, program->outputs[k], output_roles[k]);
}

int skel_list_resized(skel_outputs outputs, const skel_team *team,
                      skel_data *list[SKEL_MAX_FIELDS]) {
    const int count = list_outputs(outputs, list);
    for (int k = 0; k < count; k++) {
        skel_check_array(list[k], output_roles[k]);
        if (list[k]->team != team) skel_fail("the containers belong to different teams");
    }
    return count;
}

void skel_program_take_outputs_as_state(skel_program *program) {
    memcpy(program->sources, program->outputs, sizeof program->outputs);
    program->source_count = program->state_count = program->output_count;
}

void skel_program_add_inputs(skel_program *program, skel_data *const inputs[SKEL_MAX_FIELDS + 1]) {
    if (inputs[SKEL_MAX_FIELDS]) skel_fail("a call may have %d inputs at most", SKEL_MAX_FIELDS);
    for (int k = 0, count = count_up_to_last(inputs); k < count; k++) {
        skel_check_container(inputs[k], input_roles[k], SKEL_READ | SKEL_IN_ANY_LAYOUT);
        admit(program, inputs[k], input_roles[k]);
        program->sources[program->source_count++] = inputs[k];
    }
    if (!program->model) skel_fail("an input container is needed, but none (or NULL) is given");
}

static void check_goes_with_cells(const skel_program *program, const skel_stage *stage, int k) {
    const skel_arg *arg = stage->whole[k];
    const skel_data *data = stage->fn->whole[k];
    const skel_shape shape = program->model->shape;
    const bool is_array = shape.dims == 1 && !program->is_ragged,
               per_col = arg->role == SKEL_ARG_OF_COL;
    const int dims = arg->role >= SKEL_ARG_ROW_IN ? 2 : 1;
    if (shape.dims == 3)
        skel_fail("%s has an argument for rows or columns, which a cube cannot give", stage->name);
    if (per_col && is_array)
        skel_fail("%s has an of_col argument, but the container is an array", stage->name);
    if (per_col && program->is_ragged)
        skel_fail("%s has an of_col argument, which an expansion cannot give", stage->name);
    if (data->shape.dims != dims || data->shape.rows != (per_col ? shape.cols : shape.rows))
        skel_fail("shapes differ: the argument %s of %s is %s, but must be %s with %ld %s",
                  arg->name, stage->name, skel_say_kind_and_shape(data->shape).text,
                  dims == 1 ? "an array" : "a matrix", per_col ? shape.cols : shape.rows,
                  dims == 1 ? "elements" : "rows");
    for (int other = 0; other < stage->whole_count && dims == 2; other++)
        if (other != k && stage->fn->whole[other] == data &&
            stage->whole[other]->role == SKEL_ARG_ROW_OUT)
            skel_fail("the argument %s of %s is a matrix that the call also writes", arg->name,
                      stage->name);
}

static void check_whole(const skel_program *program, const skel_stage *stage, int k) {
    const skel_arg *arg = stage->whole[k];
    const skel_data *data = stage->fn->whole[k];
    if (!data) skel_fail("the argument %s of %s is NULL", arg->name, stage->name);
    if (data->naming && arg->role == SKEL_ARG_WHOLE && !stage->is_taps && !program->is_ragged) {
        skel_check_named(data, program->model);
        data = skel_named_source(data);
    }
    if (!data->alive || data->views || data->split.is_in_blocks || data->naming ||
        !skel_same_type(&data->type, &arg->type)) {
        const skel_phrase role = skel_say("the argument %s of %s", arg->name, stage->name);
        skel_check_container(data, role.text,
                             arg->role == SKEL_ARG_ROW_OUT ? SKEL_MODIFY : SKEL_READ);
        skel_check_type(data, "the container", &arg->type, role.text);
    }
    if (data->team != program->model->team)
        skel_fail("the argument %s of %s belongs to a different team", arg->name, stage->name);
    if (arg->role != SKEL_ARG_WHOLE) check_goes_with_cells(program, stage, k);
}

static void check_single(const skel_program *program, const skel_stage *stage) {
    if (program->model->shape.dims != 1)
        skel_fail("%s has a work or row_out argument, which only a map over arrays allows",
                  stage->name);
    if (!stage->work) return;
    const int64_t length = skel_work_length(stage);
    if (length < 0 || (double)length * (double)stage->work->type.size > skel_node_capacity())
        skel_fail("the length of the work argument %s of %s is %ld, which is %s", stage->work->name,
                  stage->name, length,
                  length < 0 ? "negative" : "more than the node's memory holds");
}

/* Searching the body would be a tenth of a small call, so those found free of it are remembered. */
static bool reads_by(const skel_stage *stage, int axes) {
    enum { REMEMBERED = 16 };
    static _Atomic(const skel_source *) without[2][REMEMBERED];
    const skel_source *source = &stage->fn->info->source;
    _Atomic(const skel_source *) *known = &without[axes - 2][source->order % REMEMBERED];
    if (*known == source) return false;
    if (strstr(source->body, axes == 2 ? "skel_offset_2d" : "skel_offset_3d")) return true;
    *known = source;
    return false;
}

static void drop_axis(skel_stage *stage, int axis) {
    stage->radius[axis] = 0;
    for (int k = 0; k < stage->input_count; k++) stage->input[k].radius[axis] = 0;
}

static void fit_to_cube(skel_stage *stage) {
    if (stage->is_taps) skel_fail("%s is a SKEL_TAPS, which a cube cannot take", stage->name);
    if (stage->has_grid_index && !stage->has_plane_index)
        skel_fail("%s takes index(row, column), but the container is a cube; use index(i, j, k)",
                  stage->name);
    if (skel_reads_neighbours(stage->radius) && reads_by(stage, 2))
        skel_fail("%s reads neighbours by row and column, but the container is a cube; use "
                  "skel_at(u, di, dj, dk)",
                  stage->name);
}

static void fit_to_flat_grid(skel_stage *stage) {
    if (stage->has_plane_index || (stage->radius[SKEL_PLANES] > 0 && reads_by(stage, 3)))
        skel_fail("%s uses three indices, but the container is not a cube", stage->name);
    drop_axis(stage, SKEL_PLANES);
}

/* A radius for every axis has only one axis to serve in an array. The text of the body shows
   whether it would have needed the other. */
static void fit_to_array(skel_stage *stage) {
    if (stage->has_grid_index)
        skel_fail("%s takes index(row, column), but the container is an array; use index(i)",
                  stage->name);
    if (stage->radius[SKEL_ROWS] == 0) return;
    if (stage->is_taps)
        skel_fail("the weights of %s have several rows, but the container is an array",
                  stage->name);
    if (stage->radius[SKEL_COLS] == 0 || reads_by(stage, 2))
        skel_fail("%s reads neighbours by row and column, but the container is an array; use "
                  "skel_at(u, offset)",
                  stage->name);
    drop_axis(stage, SKEL_ROWS);
}

static void take_radius_from_weights(skel_stage *stage) {
    const skel_shape shape = stage->fn->whole[0]->shape;
    const skel_rect weights = skel_grid_of(shape);
    if (shape.dims == 3) skel_fail("the weights of %s cannot be a cube", stage->name);
    if (weights.rows.end % 2 == 0 || weights.cols.end % 2 == 0)
        skel_fail("the weights of %s have the shape %s, but need odd sides", stage->name,
                  skel_say_shape(shape).text);
    stage->input_count = 0;
    skel_stage_add_input(stage, stage->input->type, stage->input->name,
                         (int64_t[]){weights.rows.end / 2, weights.cols.end / 2, 0});
}

void skel_stage_describe(skel_program *program, skel_stage *stage, const skel_fn *fn) {
    skel_stage_outline(stage, fn->form == SKEL_FN_MACRO ? fn->info : NULL);
    stage->fn = fn;
    SKEL_NOTE(function, fn);
    stage->is_on_cube = program->model->shape.dims == 3;
    if (fn->form == SKEL_FN_MACRO) {
        for (int k = 0; k < stage->whole_count; k++) check_whole(program, stage, k);
        program->has_wholes |= stage->whole_count > 0;
        if (stage->is_single) check_single(program, stage);
        if (stage->is_taps) take_radius_from_weights(stage);
        (stage->is_on_cube ? fit_to_cube : fit_to_flat_grid)(stage);
        if (program->model->shape.dims == 1 && !program->is_ragged) fit_to_array(stage);
        return;
    }
    if (fn->form != SKEL_FN_POINTER || !fn->pointer.callback)
        skel_fail("the function is missing or NULL");
    if (fn->pointer.radius < 0 || fn->pointer.row_radius < 0 || fn->pointer.col_radius < 0 ||
        fn->pointer.layer_radius < 0)
        skel_fail("the radius of the function pointer is negative");
    stage->name = "the function pointer";
    stage->uses_index = stage->uses_row_and_col = program->host_only = true;
}

/* A function pointer takes whatever is on offer, and gives what the call asks for. */
static void fit_pointer(const skel_program *program, skel_stage *stage, int carried, int claimed,
                        const skel_type *folded) {
    const skel_pointer_spec *spec = &stage->fn->pointer;
    const skel_shape shape = program->model->shape;
    const int per_axis[] = {shape.dims == 1 ? spec->col_radius : spec->row_radius, spec->col_radius,
                            spec->layer_radius};
    int64_t radius[SKEL_BRICK_AXES] = {0};
    for (int axis = 0; axis < shape.dims && axis < SKEL_BRICK_AXES; axis++)
        radius[skel_grid_axis(shape, axis)] = skel_greater(spec->radius, per_axis[axis]);
    if (carried + program->source_count - claimed > SKEL_MAX_FIELDS)
        skel_fail("a function may have %d inputs at most", SKEL_MAX_FIELDS);
    for (int k = 0; k < carried; k++) skel_stage_add_input(stage, stage[-1].output[k], "", radius);
    for (int k = claimed; k < program->source_count; k++)
        skel_stage_add_input(stage, &program->sources[k]->type, "", radius);
    if (folded) stage->output[stage->output_count++] = folded;
    for (int k = 0; k < program->output_count; k++)
        stage->output[stage->output_count++] = &program->outputs[k]->type;
}

static void flatten(skel_program *program, const skel_fn *fn) {
    if (fn->form == SKEL_FN_CHAIN) {
        for (size_t k = 0; k < fn->chain.count; k++) flatten(program, &fn->chain.stages[k]);
        return;
    }
    if (program->stage_count == SKEL_MAX_STAGES)
        skel_fail("a chain may have %d stages at most", SKEL_MAX_STAGES);
    skel_stage_describe(program, &program->stages[program->stage_count++], fn);
}

static void check_fit(const skel_type *given, const char *giver, const skel_stage *stage,
                      const skel_input *input) {
    if (!skel_same_type(given, input->type))
        skel_fail("types differ: %s takes %s as %s, but gets %s from %s", stage->name, input->name,
                  skel_say_type(input->type).text, skel_say_type(given).text, giver);
}

/* Returns how many of the call's containers the stages take. */
static int connect_inputs(skel_program *program, const skel_type *folded) {
    int claimed = 0;
    for (int s = 0; s < program->stage_count; s++) {
        skel_stage *stage = &program->stages[s];
        const int carried = s ? stage[-1].output_count : 0;
        if (stage->fn->form == SKEL_FN_POINTER)
            fit_pointer(program, stage, carried, claimed, folded);
        const int offered = s ? carried : program->state_count;
        if (stage->input_count < offered)
            skel_fail("%s takes %d input%s, but %s has %d field%s for it", stage->name,
                      stage->input_count, plural(stage->input_count),
                      s ? stage[-1].name : "the state", offered, plural(offered));
        for (int k = 0; k < stage->input_count; k++) {
            skel_input *input = &stage->input[k];
            input->source = k < carried ? SKEL_CARRIED : claimed++;
            if (k < carried)
                check_fit(stage[-1].output[k], stage[-1].name, stage, input);
            else if (input->source < program->source_count)
                check_fit(&program->sources[input->source]->type, "the container", stage, input);
        }
    }
    return claimed;
}

static void check_result_count(const skel_stage *stage, int wanted) {
    if (stage->output_count != wanted)
        skel_fail("%s has %d result%s, but the call has %d output%s", stage->name,
                  stage->output_count, plural(stage->output_count), wanted, plural(wanted));
}

void skel_check_results(const skel_stage *stage, skel_data *const *outputs, int count) {
    check_result_count(stage, count);
    for (int k = 0; k < count; k++)
        if (!skel_same_type(stage->output[k], &outputs[k]->type))
            skel_fail("types differ: %s gives %s, but %s holds %s", stage->name,
                      skel_say_type(stage->output[k]).text, output_roles[k],
                      skel_say_type(&outputs[k]->type).text);
}

static void connect_outputs(const skel_program *program, const skel_type *folded) {
    const skel_stage *last = &program->stages[program->stage_count - 1];
    if (!folded) {
        skel_check_results(last, program->outputs, program->output_count);
        return;
    }
    check_result_count(last, 1);
    if (!skel_same_type(last->output[0], folded))
        skel_fail("types differ: %s gives %s, but the call needs %s", last->name,
                  skel_say_type(last->output[0]).text, skel_say_type(folded).text);
}

void skel_program_set_function(skel_program *program, const skel_fn *fn, const skel_type *folded) {
    flatten(program, fn);
    if (program->stage_count == 0) skel_fail("the chain is empty");
    const int claimed = connect_inputs(program, folded), given = program->source_count;
    const bool only_for_shape = folded && claimed == 0 && given == 1;
    if (claimed != given && !only_for_shape)
        skel_fail("%s takes %d input%s, but gets %d%s",
                  program->stage_count > 1 ? "the chain" : program->stages->name, claimed,
                  plural(claimed), given, program->state_count ? ", counting the state" : "");
    connect_outputs(program, folded);
}

void skel_program_colour(skel_program *program) {
    if (program->stage_count > 1) skel_fail(".red_black takes one function, not a chain");
    skel_stage *red = program->stages, *black = red + program->stage_count++;
    red->uses_index = true;
    *black = *red;
    red->colour = SKEL_RED;
    black->colour = SKEL_BLACK;
    for (int k = 0; k < black->input_count; k++) {
        black->input[k].source = k < program->state_count ? SKEL_CARRIED : program->source_count;
        if (k >= program->state_count)
            program->sources[program->source_count++] = program->sources[k];
    }
}

void skel_program_add_helper(skel_program *program, const skel_stage *stage) {
    program->helpers[program->helper_count++] = *stage;
    program->has_wholes |= stage->whole_count > 0;
}

int skel_count_inputs(const skel_fn *fn, int otherwise) {
    if (fn->form != SKEL_FN_MACRO) return fn->form == SKEL_FN_NONE ? 0 : otherwise;
    skel_stage stage;
    skel_stage_outline(&stage, fn->info);
    return stage.input_count;
}

const skel_type *skel_result_of(const skel_program *program, const skel_fn *fn,
                                const skel_type *otherwise) {
    return fn->form == SKEL_FN_NONE    ? &program->model->type
           : fn->form == SKEL_FN_MACRO ? &fn->info->result
                                       : otherwise;
}

void skel_program_check_pointwise(const skel_program *program) {
    if (program->stage_count > 1)
        skel_fail("the call takes one function, not a chain; store the chain's result first");
    if (program->stage_count &&
        (skel_reads_neighbours(program->stages->radius) || program->stages->is_taps))
        skel_fail(
            "%s reads neighbours, which the call cannot; use skel_stencil or skel_stencil_fold",
            program->stages->name);
}

static void check_sweepable(const skel_stage *stage) {
    const skel_arg *culprit = stage->work;
    for (int k = stage->whole_count - 1; k >= 0; k--)
        if (stage->whole[k]->role != SKEL_ARG_WHOLE || stage->fn->whole[k]->naming)
            culprit = stage->whole[k];
    if (!culprit) return;
    static const char *const kinds[] = {
        [SKEL_ARG_WORK] = "work",     [SKEL_ARG_WHOLE] = "skel_named",
        [SKEL_ARG_OF_COL] = "of_col", [SKEL_ARG_OF_ROW] = "of_row",
        [SKEL_ARG_ROW_IN] = "row",    [SKEL_ARG_ROW_OUT] = "row_out"};
    skel_fail("%s has the %s argument %s, which a stencil, chain or iteration cannot give",
              stage->name, kinds[culprit->role], culprit->name);
}

void skel_program_check_sweepable(const skel_program *program) {
    for (int k = 0; k < program->stage_count; k++) check_sweepable(&program->stages[k]);
    for (int k = 0; k < program->helper_count; k++) check_sweepable(&program->helpers[k]);
}
