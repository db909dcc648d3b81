#include "skel/program.h"

#include "skel/checks.h"
#include <string.h>

static const char *const output_roles[] = {"the output", "output 2", "output 3", "output 4",
                                           "output 5",   "output 6", "output 7", "output 8"};
static const char *const input_roles[] = {"the input", "input 2", "input 3", "input 4",
                                          "input 5",   "input 6", "input 7", "input 8"};

static const char *plural(int count) { return count == 1 ? "" : "s"; }

void skel_program_begin(skel_program *program) {
    memset(program, 0, offsetof(skel_program, stages));
}

static void admit(skel_program *program, skel_data *data, const char *role, skel_access access) {
    skel_check_container(data, role, access);
    if (program->model)
        skel_check_alike(program->model, data);
    else
        program->model = data;
}

static int count_up_to_last(skel_data *const list[SKEL_MAX_FIELDS]) {
    int count = SKEL_MAX_FIELDS;
    while (count > 0 && !list[count - 1]) count--;
    return count;
}

bool skel_program_writes(const skel_program *program, const skel_data *data) {
    for (int k = 0; k < program->output_count; k++)
        if (program->outputs[k] == data) return true;
    return false;
}

void skel_program_set_outputs(skel_program *program, skel_outputs outputs) {
    const int count = outputs.several ? count_up_to_last(outputs.several) : 1;
    for (int k = 0; k < count || k == 0; k++) {
        skel_data *data = outputs.several ? outputs.several[k] : outputs.one;
        admit(program, data, output_roles[k], SKEL_OVERWRITE);
        if (skel_program_writes(program, data))
            skel_fail("the same container is given twice as an output");
        program->outputs[program->output_count++] = data;
    }
}

void skel_program_take_outputs_as_state(skel_program *program) {
    memcpy(program->sources, program->outputs, sizeof program->outputs);
    program->source_count = program->state_count = program->output_count;
}

void skel_program_add_inputs(skel_program *program, skel_data *const inputs[SKEL_MAX_FIELDS + 1]) {
    if (inputs[SKEL_MAX_FIELDS]) skel_fail("a call may have %d inputs at most", SKEL_MAX_FIELDS);
    for (int k = 0, count = count_up_to_last(inputs); k < count; k++) {
        admit(program, inputs[k], input_roles[k], SKEL_READ);
        program->sources[program->source_count++] = inputs[k];
    }
    if (!program->model) skel_fail("an input container is needed, but none (or NULL) is given");
}

static void check_whole(const skel_program *program, const skel_stage *stage, const skel_arg *arg,
                        const skel_data *data) {
    if (!data) skel_fail("the argument %s of %s is NULL", arg->name, stage->name);
    if (!data->alive || data->views || !skel_same_type(&data->type, &arg->type)) {
        const skel_phrase role = skel_say("the argument %s of %s", arg->name, stage->name);
        skel_check_container(data, role.text, SKEL_READ);
        skel_check_type(data, &arg->type, role.text);
    }
    if (data->team != program->model->team)
        skel_fail("the argument %s of %s belongs to a different team", arg->name, stage->name);
}

/* A radius for every axis has only one axis to serve in an array. The text of the body shows
   whether it would have needed the other. */
static void fit_to_array(skel_stage *stage) {
    if (stage->uses_row_and_col)
        skel_fail("%s takes index(row, column), but the container is an array; use index(i)",
                  stage->name);
    if (stage->radius[SKEL_ROWS] == 0) return;
    if (stage->is_taps)
        skel_fail("the weights of %s have several rows, but the container is an array",
                  stage->name);
    if (stage->radius[SKEL_COLS] == 0 || strstr(stage->fn->info->source.body, "skel_offset_2d"))
        skel_fail("%s reads neighbours by row and column, but the container is an array; use "
                  "skel_at(u, offset)",
                  stage->name);
    stage->radius[SKEL_ROWS] = 0;
    for (int k = 0; k < stage->input_count; k++) stage->input[k].radius[SKEL_ROWS] = 0;
}

static void take_radius_from_weights(skel_stage *stage) {
    const skel_shape shape = stage->fn->whole[0]->shape;
    const skel_rect weights = skel_grid_of(shape);
    if (weights.rows.end % 2 == 0 || weights.cols.end % 2 == 0)
        skel_fail("the weights of %s have the shape %s, but need odd sides", stage->name,
                  skel_say_shape(shape).text);
    stage->input_count = 0;
    skel_stage_add_input(stage, stage->input->type, stage->input->name, weights.rows.end / 2,
                         weights.cols.end / 2);
}

void skel_stage_describe(skel_program *program, skel_stage *stage, const skel_fn *fn) {
    skel_stage_outline(stage, fn->form == SKEL_FN_MACRO ? fn->info : NULL);
    stage->fn = fn;
    if (fn->form == SKEL_FN_MACRO) {
        int checked = 0;
        for (const skel_arg *arg = fn->info->args; checked < stage->whole_count; arg++)
            if (arg->role == SKEL_ARG_WHOLE) check_whole(program, stage, arg, fn->whole[checked++]);
        program->has_wholes |= checked > 0;
        if (stage->is_taps) take_radius_from_weights(stage);
        if (program->model->shape.dims == 1) fit_to_array(stage);
        return;
    }
    if (fn->form != SKEL_FN_POINTER || !fn->pointer.callback)
        skel_fail("the function is missing or NULL");
    if (fn->pointer.radius < 0 || fn->pointer.row_radius < 0 || fn->pointer.col_radius < 0)
        skel_fail("the radius of the function pointer is negative");
    stage->name = "the function pointer";
    stage->uses_index = stage->uses_row_and_col = program->host_only = true;
}

/* A function pointer takes whatever is on offer, and gives what the call asks for. */
static void fit_pointer(const skel_program *program, skel_stage *stage, int carried, int claimed,
                        const skel_type *folded) {
    const skel_pointer_spec *spec = &stage->fn->pointer;
    const int64_t rows =
        program->model->shape.dims == 1 ? 0 : skel_greater(spec->radius, spec->row_radius);
    const int64_t cols = skel_greater(spec->radius, spec->col_radius);
    if (carried + program->source_count - claimed > SKEL_MAX_FIELDS)
        skel_fail("a function may have %d inputs at most", SKEL_MAX_FIELDS);
    for (int k = 0; k < carried; k++)
        skel_stage_add_input(stage, stage[-1].output[k], "", rows, cols);
    for (int k = claimed; k < program->source_count; k++)
        skel_stage_add_input(stage, &program->sources[k]->type, "", rows, cols);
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

static void connect_outputs(const skel_program *program, const skel_type *folded) {
    const skel_stage *last = &program->stages[program->stage_count - 1];
    const int wanted = folded ? 1 : program->output_count;
    if (last->output_count != wanted)
        skel_fail("%s has %d result%s, but the call has %d output%s", last->name,
                  last->output_count, plural(last->output_count), wanted, plural(wanted));
    for (int k = 0; k < wanted; k++) {
        const skel_type *type = folded ? folded : &program->outputs[k]->type;
        if (!skel_same_type(last->output[k], type))
            skel_fail("types differ: %s gives %s, but %s %s", last->name,
                      skel_say_type(last->output[k]).text,
                      folded ? "the fold is over" : skel_say("%s holds", output_roles[k]).text,
                      skel_say_type(type).text);
    }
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

/* Whole argument number `k` of all the stages and helpers; NULL past the last. */
static skel_data *whole_number(const skel_program *program, int k) {
    for (int s = 0; program->has_wholes && s < program->stage_count + program->helper_count; s++) {
        const skel_stage *stage = s < program->stage_count
                                      ? &program->stages[s]
                                      : &program->helpers[s - program->stage_count];
        if (k < stage->whole_count) return stage->fn->whole[k];
        k -= stage->whole_count;
    }
    return NULL;
}

void skel_program_replicate(const skel_program *program, const skel_parts *parts) {
    skel_data *whole;
    for (int k = 0; (whole = whole_number(program, k)); k++) {
        skel_data_replicate(whole, skel_program_writes(program, whole));
        for (int p = 0; p < parts->count; p++) skel_data_whole(whole, parts->at[p].device);
    }
}

bool skel_program_writes_a_whole(const skel_program *program) {
    const skel_data *whole;
    for (int k = 0; (whole = whole_number(program, k)); k++)
        if (skel_program_writes(program, whole)) return true;
    return false;
}
