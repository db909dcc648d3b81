/* A call's function, containers and borders, checked against each other once for all devices. */
#ifndef SKEL_SKEL_PROGRAM_H
#define SKEL_SKEL_PROGRAM_H

#include "dist/device.h"
#include <skel/skeletons.h>

/* Pointers into a call's options; no member is NULL. */
typedef struct {
    const skel_border *border, *side[3][2]; /* by the container's own axes */
} skel_border_choice;

#define SKEL_BORDER_CHOICE(options)                                                                \
    ((skel_border_choice){&(options)->border,                                                      \
                          {{&(options)->top, &(options)->bottom},                                  \
                           {&(options)->left, &(options)->right},                                  \
                           {&(options)->front, &(options)->back}}})

/* A call's input0, input1, ... as a list. */
#define SKEL_INPUT_LIST(call)                                                                      \
    ((skel_data *const[SKEL_MAX_FIELDS + 1]){                                                      \
        (call)->input0, (call)->input1, (call)->input2, (call)->input3, (call)->input4,            \
        (call)->input5, (call)->input6, (call)->input7, (skel_data *)(call)->too_many_inputs})

typedef struct {
    skel_data *model; /* has the shape and team of all containers */
    const char *model_role;
    int output_count, source_count;
    int state_count; /* the first sources of an iteration are its outputs */
    skel_data *outputs[SKEL_MAX_FIELDS], *sources[SKEL_MAX_SOURCES];

    int companion_count; /* further containers that must share the split */
    skel_data *companions[SKEL_MAX_FIELDS];

    bool is_map;    /* each cell is computed once, so that a function may have working memory */
    bool is_ragged; /* the model's elements stand for rows of any length */
    bool host_only;
    bool has_wholes;
    bool takes_blocks; /* what runs it can work on containers in blocks */
    int64_t step;      /* that a map's or fold's function sees */
    bool wraps[SKEL_BRICK_AXES];
    int stage_count, helper_count;
    skel_stage stages[SKEL_MAX_STAGES];
    skel_stage
        helpers[SKEL_MAX_FIELDS * SKEL_BRICK_AXES * 2 + 1]; /* border functions, and a series' */
} skel_program;

/* A program is built by these calls, in this order; those that do not apply are left out. */
void skel_program_begin(skel_program *program);
void skel_program_set_outputs(skel_program *program, skel_outputs outputs);
void skel_program_take_outputs_as_state(skel_program *program);
void skel_program_add_inputs(skel_program *program, skel_data *const inputs[SKEL_MAX_FIELDS + 1]);

/* `folded` is the type that the function must give, or NULL if it writes the outputs. */
void skel_program_set_function(skel_program *program, const skel_fn *fn, const skel_type *folded);
void skel_program_set_borders(skel_program *program, skel_border_choice all,
                              const skel_borders *const of_input[SKEL_MAX_FIELDS]);

/* After the borders. Turns the one stage into two, for the red cells and then the black. */
void skel_program_colour(skel_program *program);

/* Makes the program answer for the `whole` arguments of a stage that runs along with it. */
void skel_program_add_helper(skel_program *program, const skel_stage *stage);

/* How many inputs a function takes: none if it is absent, and `otherwise` if it does not say. */
int skel_count_inputs(const skel_fn *fn, int otherwise);

/* What a function gives: the model's elements if it is absent, and `otherwise` if it does not say.
 */
const skel_type *skel_result_of(const skel_program *program, const skel_fn *fn,
                                const skel_type *otherwise);

/* The function, if any, must not be a chain or read neighbours. */
void skel_program_check_pointwise(const skel_program *program);

/* No stage or helper may have arguments that only maps and folds can give. */
void skel_program_check_sweepable(const skel_program *program);

void skel_check_results(const skel_stage *stage, skel_data *const *outputs, int count);

/* Lists and counts outputs that may have any length. They must be distinct arrays of the team. */
int skel_list_resized(skel_outputs outputs, const skel_team *team,
                      skel_data *list[SKEL_MAX_FIELDS]);

/* Collective. Gives the containers one split, and lists the parts to compute. If some are streamed,
   those are the CPU's, and the result says whether skel_stream can take them through a GPU instead.
 */
bool skel_program_parts(const skel_program *program, skel_parts *parts);

/* Collective. Brings the `whole` arguments to the parts' devices on every rank. */
void skel_program_replicate(const skel_program *program, const skel_parts *parts);

/* Local. The work of an element-wise program on one part, with its data brought to the part's
   device. skel_begin_job leaves out the containers that go with the rows. */
void skel_prepare_job(const skel_program *program, skel_part part, skel_map_job *job);
void skel_begin_job(const skel_program *program, skel_part part, skel_map_job *job);

bool skel_program_binds(const skel_program *program, const skel_data *data);
bool skel_program_writes(const skel_program *program, const skel_data *data);
bool skel_program_writes_a_whole(const skel_program *program);

/* Describes a function that is not a chain. A function pointer's stage is still without fields. */
void skel_stage_describe(skel_program *program, skel_stage *stage, const skel_fn *fn);

#endif
