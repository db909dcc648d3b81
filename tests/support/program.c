#include "program.h"

/* Neighbours that the serial loop may read in one round. */
enum { READ_BUDGET = 300000 };

program *new_program(void) {
    program *const call = scratch(program, 1);
    call->dims = random_dims();
    const skel_shape shape = one_in(2) ? ARRAY(random_between(1, 40)) : MATRIX(3, 5);
    call->table = random_twin(SKEL_UINT32, shape);
    return call;
}

void add_stage(program *call, stage *added) { call->stages[call->stage_count++] = added; }

bool can_follow(const stage *previous, const stage *next) {
    for (int k = 0; k < previous->output_count; k++)
        if (k >= next->input_count || next->inputs[k].kind != previous->outputs[k]) return false;
    return true;
}

void add_random_stages(program *call, int count) {
    while (count > 0) {
        stage *const next = one_in(12) ? random_taps_stage(call->dims)
                                       : random_macro_stage(call->dims, call->table);
        if (call->stage_count && !can_follow(call->stages[call->stage_count - 1], next)) continue;
        add_stage(call, next);
        count--;
    }
}

/* How many inputs of stage `s` come from the stage before. */
static int passed_to(const program *call, int s) {
    return s ? call->stages[s - 1]->output_count : 0;
}

static twin *random_field(skel_kind kind, skel_shape shape) {
    twin *const field = new_twin(kind, shape);
    for (int64_t k = 0; k < field->count; k++) field->cells[k] = hash_as_kind(random_bits(), kind);
    upload(field);
    return field;
}

static void choose_inputs(program *call, int steps) {
    int cost = 0;
    for (int s = 0; s < call->stage_count; s++) {
        const stage *const function = call->stages[s];
        cost += stage_cost(function);
        note("%s(%d, %d)", function->name, function->inputs[0].row_radius,
             function->inputs[0].col_radius);
    }
    const skel_shape shape = call->shape.dims
                                 ? call->shape
                                 : random_shape(call->dims, 30 + READ_BUDGET / (1 + cost * steps));
    for (int s = 0; s < call->stage_count; s++)
        for (int k = passed_to(call, s); k < call->stages[s]->input_count; k++)
            call->inputs[call->input_count++] =
                random_field(call->stages[s]->inputs[k].kind, shape);
    call->output_count = call->stages[call->stage_count - 1]->output_count;
}

/* Now and then makes input `k` the same container as an earlier one. */
static void maybe_repeat_input(program *call, int k) {
    twin *const earlier = call->inputs[random_between(0, k - 1)];
    if (!one_in(6) || earlier->kind != call->inputs[k]->kind) return;
    note("input %d repeated", k);
    call->inputs[k] = earlier;
}

/* Now and then has the stages read the first output as their whole container. */
static void maybe_look_up_in_output(program *call) {
    twin *const output = call->outputs[0];
    if (!one_in(3) || output->kind != SKEL_UINT32 || output->count == 0) return;
    for (int s = 0; s < call->stage_count; s++) {
        if (!call->stages[s]->table) continue;
        note("table is the output");
        rebind_table(call->stages[s], output);
    }
}

static void choose_outputs(program *call) {
    const int rotation = random_between(0, call->input_count - 1);
    for (int k = 0; k < call->output_count; k++) {
        const skel_kind kind = call->stages[call->stage_count - 1]->outputs[k];
        twin *const input = call->inputs[(k + rotation) % call->input_count];
        bool in_place = one_in(2) && input->kind == kind;
        for (int other = 0; other < k; other++) in_place &= call->outputs[other] != input;
        if (in_place) note("output %d in place", k);
        call->outputs[k] = in_place ? input : random_field(kind, input->shape);
    }
}

static void choose_borders(program *call) {
    topology grid = {call->dims, call->dims == 2 && one_in(3), one_in(3), true};
    int most_inputs = 0;
    for (int s = 0; s < call->stage_count; s++)
        for (int k = 0; k < call->stages[s]->input_count; k++) {
            grid.allow_functions &= call->stages[s]->inputs[k].kind == SKEL_UINT32;
            if (k >= most_inputs) most_inputs = k + 1;
        }
    call->shared_rules = random_edges(grid);
    for (int k = 0; k < most_inputs; k++) {
        const bool own = one_in(4);
        if (own) note("input %d:", k);
        call->rules[k] = own ? random_edges(grid) : call->shared_rules;
        call->input_borders[k] = own ? &call->rules[k].options : NULL;
    }
}

static void sweep_serially(program *call, int64_t step) {
    double *fields[SKEL_MAX_FIELDS] = {0};
    int claimed = 0;
    for (int s = 0; s < call->stage_count; s++) {
        for (int k = passed_to(call, s); k < call->stages[s]->input_count; k++)
            fields[k] = call->inputs[claimed++]->cells;
        sweep_stage(call->stages[s], fields, call->inputs[0], call->rules, step);
    }
    for (int k = 0; k < call->output_count; k++) call->outputs[k]->cells = fields[k];
}

static void expect_all_match(const program *call) {
    for (int k = 0; k < call->output_count; k++) expect_match(call->outputs[k]);
    for (int k = 0; k < call->input_count; k++) expect_match(call->inputs[k]);
}

static skel_data *data_at(twin *const *fields, int k) {
    return k < SKEL_MAX_FIELDS && fields[k] ? fields[k]->data : NULL;
}

static skel_fn stage_at(const program *call, int s) {
    return call->stages[s < call->stage_count ? s : 0]->fn;
}

/* The arguments of a call, spelled as a program would. Absent containers are NULL. */
#define CONTAINERS(fields, from)                                                                   \
    data_at(fields, (from) + 0), data_at(fields, (from) + 1), data_at(fields, (from) + 2),         \
        data_at(fields, (from) + 3), data_at(fields, (from) + 4), data_at(fields, (from) + 5),     \
        data_at(fields, (from) + 6), data_at(fields, (from) + 7)
#define FUNCTION(call)                                                                             \
    (((skel_fn[MOST_STAGES]){stage_at(call, 0), skel_chain(stage_at(call, 0), stage_at(call, 1)),  \
                             skel_chain(stage_at(call, 0), stage_at(call, 1), stage_at(call, 2)),  \
                             skel_chain(stage_at(call, 0), stage_at(call, 1), stage_at(call, 2),   \
                                        stage_at(call, 3))})[(call)->stage_count - 1])
#define BORDERS(sides, own)                                                                        \
    .border = (sides).border, .top = (sides).top, .bottom = (sides).bottom, .left = (sides).left,  \
    .right = (sides).right,                                                                        \
    .input_borders = {own[0], own[1], own[2], own[3], own[4], own[5], own[6], own[7]}

void check_stencil(program *call) {
    choose_inputs(call, 1);
    for (int k = 1; k < call->input_count; k++) maybe_repeat_input(call, k);
    choose_outputs(call);
    maybe_look_up_in_output(call);
    choose_borders(call);
    skel_stencil(skel_fields(CONTAINERS(call->outputs, 0)), FUNCTION(call),
                 CONTAINERS(call->inputs, 0),
                 BORDERS(call->shared_rules.options, call->input_borders));
    sweep_serially(call, 0);
    expect_all_match(call);
}

static void iterate_both_ways(program *call, int steps, int64_t first_step) {
    note("%d steps from %ld", steps, first_step);
    const skel_progress progress =
        skel_iterate(skel_fields(CONTAINERS(call->outputs, 0)), FUNCTION(call), steps,
                     CONTAINERS(call->inputs, call->output_count), .first_step = first_step,
                     BORDERS(call->shared_rules.options, call->input_borders));
    for (int t = 0; t < steps; t++) sweep_serially(call, first_step + t);
    expect_equal(progress.steps, steps);
    expect_all_match(call);
}

void check_iteration(program *call) {
    const int steps = random_between(0, one_in(5) ? 40 : 9), further = one_in(4) ? 3 : 0;
    choose_inputs(call, steps + further);
    for (int k = 0; k < call->output_count; k++) call->outputs[k] = call->inputs[k];
    for (int k = call->output_count; k < call->input_count; k++) maybe_repeat_input(call, k);
    maybe_look_up_in_output(call);
    choose_borders(call);
    const int64_t first_step = one_in(2) ? 0 : random_between(1, 1000);
    iterate_both_ways(call, steps, first_step);
    if (further) iterate_both_ways(call, further, first_step + steps);
}
