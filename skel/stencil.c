/* skel_stencil and skel_iterate. */
#include "skel/checks.h"
#include "skel/elementwise.h"
#include "skel/layout.h"
#include "skel/ready_made.h"
#include "skel/sweeper.h"
#include <math.h>

void skel_stencil_at(const skel_site *site, skel_outputs outputs, const skel_sweep *call) {
    skel_enter(site);
    skel_program program;
    skel_program_begin(&program);
    skel_program_set_outputs(&program, outputs);
    skel_program_add_inputs(&program, SKEL_INPUT_LIST(call));
    skel_program_set_function(&program, &call->fn, NULL);
    skel_program_set_borders(&program, SKEL_BORDER_CHOICE(call), call->input_borders);
    SKEL_NOTE(number, "steps", 1);
    program.takes_blocks = true;
    const bool has_borrowed = skel_borrow_blocks(&program, 1);
    skel_run_once(&program);
    if (has_borrowed) skel_return_to_rows(&program);
}

/* A fold over the state's fields and then the same fields a step earlier. */
typedef struct {
    int fields;
    skel_fn fn;
    skel_data earlier[SKEL_MAX_FIELDS];
    skel_recorder recorder;
    bool is_fused; /* into a pass; if not, only the recorder's fold is used */
} residual;

static bool is_given(const skel_op *op) {
    return op->family != SKEL_OP_USER || op->info || op->callback;
}

static void prepare_residual(residual *r, const skel_program *iteration,
                             const skel_iteration *call) {
    const skel_type *first = &iteration->outputs[0]->type;
    if (call->residual.form == SKEL_FN_NONE && !skel_is_real(first->kind))
        skel_fail("a state of %s needs a .residual function", skel_say_type(first).text);
    r->fn = call->residual.form == SKEL_FN_NONE ? skel_distance(first->kind) : call->residual;
    r->fields = (int)skel_clamp(skel_count_inputs(&r->fn, 2 * iteration->state_count) / 2, 1,
                                skel_lesser(iteration->state_count, SKEL_MAX_FIELDS / 2));
    const skel_op op = skel_operator_for(
        is_given(&call->residual_op) ? call->residual_op : skel_max,
        r->fn.form == SKEL_FN_MACRO ? &r->fn.info->result : &skel_kinds[SKEL_DOUBLE].type);
    if (!skel_is_real(op.type.kind))
        skel_fail("the residual must be a number, not %s", skel_say_type(&op.type).text);

    skel_data *inputs[SKEL_MAX_FIELDS + 1] = {0};
    for (int k = 0; k < r->fields; k++) {
        r->earlier[k] = *iteration->outputs[k];
        inputs[k] = iteration->outputs[k];
        inputs[r->fields + k] = &r->earlier[k];
    }
    skel_fold_program_set(&r->recorder.fold, inputs, &r->fn, op, &op.type);
    skel_program_check_sweepable(&r->recorder.fold.program);
}

/* After a pass of one step. */
static void fold_apart(residual *r, skel_sweeper *sweeper, skel_number *value) {
    skel_fold_program *fold = &r->recorder.fold;
    for (int k = 0; k < r->fields; k++)
        r->earlier[k] = skel_spare_as_data(&sweeper->spares[k], sweeper->program->outputs[k]);
    /* The earlier values are where the steps ran. */
    fold->program.host_only |= sweeper->spares->share_count == 0;
    fold->program.takes_blocks = sweeper->pass.is_in_blocks;
    skel_run_fold(fold, value);
}

/* Takes at least one step, and returns the residual of the last. */
static double run_and_measure(residual *r, skel_sweeper *sweeper, int64_t first, int64_t steps) {
    skel_number value;
    if (r->is_fused) {
        r->recorder.results = (char *)&value;
        skel_sweeper_run(sweeper, first, steps, &r->recorder);
        r->recorder.results = NULL;
    } else {
        skel_sweeper_run(sweeper, first, steps - 1, NULL);
        skel_sweeper_run(sweeper, first + steps - 1, 1, NULL);
        fold_apart(r, sweeper, &value);
    }
    return skel_as_double(r->recorder.fold.op.type.kind, &value);
}

static skel_progress iterate_measuring(const skel_program *program, skel_recorder *recorder,
                                       const skel_iteration *call) {
    residual r;
    prepare_residual(&r, program, call);
    skel_progress progress = {.residual = NAN};
    if (call->steps == 0) return progress;
    const int64_t every = call->every ? call->every : call->tolerance > 0 ? 1 : INT64_MAX;
    skel_sweeper sweeper;
    skel_sweeper_begin(&sweeper, program, skel_lesser(every, call->steps), recorder);
    r.is_fused =
        !recorder && skel_recorder_begin_residual(&r.recorder, &sweeper.parts, &sweeper.pass);
    while (progress.steps < call->steps && !progress.converged) {
        const int64_t step = call->first_step + progress.steps;
        const int64_t until_check = every - step % every;
        const int64_t steps = skel_lesser(until_check, call->steps - progress.steps);
        progress.residual = run_and_measure(&r, &sweeper, step, steps);
        progress.steps += steps;
        progress.converged =
            steps == until_check && call->tolerance > 0 && progress.residual < call->tolerance;
    }
    if (r.is_fused) skel_recorder_end(&r.recorder, &sweeper.parts);
    skel_sweeper_end(&sweeper);
    return progress;
}

static skel_progress iterate(const skel_program *program, skel_recorder *recorder,
                             const skel_iteration *call) {
    if (call->steps > 0) {
        skel_sweeper sweeper;
        skel_sweeper_begin(&sweeper, program, call->steps, recorder);
        skel_sweeper_run(&sweeper, call->first_step, call->steps, NULL);
        skel_sweeper_end(&sweeper);
    }
    return (skel_progress){.steps = call->steps, .residual = NAN};
}

static void check_counts(const skel_iteration *call) {
    if (call->first_step) SKEL_NOTE(number, ".first_step", call->first_step);
    if (call->red_black) SKEL_NOTE(number, ".red_black", true);
    if (call->every) SKEL_NOTE(number, ".every", call->every);
    if (call->tolerance > 0)
        SKEL_NOTE(value, ".tolerance", &skel_kinds[SKEL_DOUBLE].type, &call->tolerance);
    SKEL_NOTE(number, "steps", call->steps);
    if (call->steps < 0) skel_fail("the number of steps, %ld, is negative", call->steps);
    if (call->every < 0) skel_fail(".every is %ld, but must not be negative", call->every);
    if (!(call->tolerance >= 0))
        skel_fail(".tolerance is %g, but must be 0 or more", call->tolerance);
    if (call->first_step < 0 || call->first_step > INT64_MAX - call->steps)
        skel_fail(".first_step is %ld, but steps are numbered from 0 to 2^63 - 1",
                  call->first_step);
}

skel_progress skel_iterate_at(const skel_site *site, skel_outputs state, const skel_fn *fn,
                              const skel_iteration *call) {
    skel_enter(site);
    skel_program program;
    skel_program_begin(&program);
    skel_program_set_outputs(&program, state);
    skel_program_take_outputs_as_state(&program);
    skel_program_add_inputs(&program, SKEL_INPUT_LIST(call));
    skel_program_set_function(&program, fn, NULL);
    skel_program_set_borders(&program, SKEL_BORDER_CHOICE(call), call->input_borders);
    check_counts(call);

    skel_recorder series, *recorder = call->series ? &series : NULL;
    if (recorder) skel_recorder_check(recorder, &program, call->series, call->steps);

    skel_program_check_sweepable(&program);

    if (call->red_black) skel_program_colour(&program);
    program.takes_blocks = true;
    const bool has_borrowed = skel_borrow_blocks(&program, recorder ? 0 : call->steps);
    const bool measures =
        call->tolerance > 0 || call->every || call->residual.form || is_given(&call->residual_op);
    const skel_progress progress =
        (measures ? iterate_measuring : iterate)(&program, recorder, call);
    if (has_borrowed) skel_return_to_rows(&program);
    return progress;
}
