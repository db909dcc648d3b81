/* A call's function, containers and borders, checked against each other once for all devices. */
#ifndef SKEL_SKEL_PROGRAM_H
#define SKEL_SKEL_PROGRAM_H

#include "dist/device.h"
#include <skel/skeletons.h>

/* Pointers into a call's options; no member is NULL. */
typedef struct {
    const skel_border *border, *side[SKEL_AXES][2];
} skel_border_choice;

#define SKEL_BORDER_CHOICE(options)                                                                \
    ((skel_border_choice){                                                                         \
        &(options)->border,                                                                        \
        {{&(options)->top, &(options)->bottom}, {&(options)->left, &(options)->right}}})

/* A call's input0, input1, ... as a list. */
#define SKEL_INPUT_LIST(call)                                                                      \
    ((skel_data *const[SKEL_MAX_FIELDS + 1]){                                                      \
        (call)->input0, (call)->input1, (call)->input2, (call)->input3, (call)->input4,            \
        (call)->input5, (call)->input6, (call)->input7, (skel_data *)(call)->too_many_inputs})

typedef struct {
    skel_data *model; /* has the shape and team of all containers */
    int output_count, source_count;
    int state_count; /* the first sources of an iteration are its outputs */
    skel_data *outputs[SKEL_MAX_FIELDS], *sources[SKEL_MAX_SOURCES];

    bool host_only;
    bool has_wholes;
    bool wraps[SKEL_AXES];
    int stage_count, helper_count;
    skel_stage stages[SKEL_MAX_STAGES];
    skel_stage helpers[SKEL_MAX_FIELDS * SKEL_AXES * 2 + 1]; /* border functions, and a series' */
} skel_program;

/* A program is built by these calls, in this order; those that do not apply are left out. */
void skel_program_begin(skel_program *program);
void skel_program_set_outputs(skel_program *program, skel_outputs outputs);
void skel_program_take_outputs_as_state(skel_program *program);
void skel_program_add_inputs(skel_program *program, skel_data *const inputs[SKEL_MAX_FIELDS + 1]);

/* In a fold, `folded` is the type that the function must give; elsewhere it is NULL. */
void skel_program_set_function(skel_program *program, const skel_fn *fn, const skel_type *folded);
void skel_program_set_borders(skel_program *program, skel_border_choice all,
                              const skel_borders *const of_input[SKEL_MAX_FIELDS]);

/* Makes the program answer for the `whole` arguments of a stage that runs along with it. */
void skel_program_add_helper(skel_program *program, const skel_stage *stage);

/* How many inputs a function takes: none if it is absent, and `otherwise` if it does not say. */
int skel_count_inputs(const skel_fn *fn, int otherwise);

/* Collective. Brings the `whole` arguments to the parts' devices on every rank. */
void skel_program_replicate(const skel_program *program, const skel_parts *parts);

bool skel_program_writes(const skel_program *program, const skel_data *data);
bool skel_program_writes_a_whole(const skel_program *program);

/* Describes a function that is not a chain. A function pointer's stage is still without fields. */
void skel_stage_describe(skel_program *program, skel_stage *stage, const skel_fn *fn);

#endif
