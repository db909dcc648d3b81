/* A random stencil call: stages, containers and borders, run by the library and serially. */
#ifndef TESTS_PROGRAM_H
#define TESTS_PROGRAM_H

#include "stage.h"

enum { MOST_STAGES = 4 };

typedef struct {
    int dims;
    skel_shape shape; /* random, unless this is set */
    twin *table;      /* for the stages that read a whole container */
    int stage_count;
    stage *stages[MOST_STAGES];

    /* Chosen when the call is checked. */
    int input_count, output_count;
    twin *inputs[SKEL_MAX_FIELDS], *outputs[SKEL_MAX_FIELDS];
    edges shared_rules, rules[SKEL_MAX_FIELDS];
    const skel_borders *input_borders[SKEL_MAX_FIELDS];
} program;

/* No stages yet, on arrays or on matrices. */
program *new_program(void);
void add_stage(program *call, stage *added);

/* Appends macro stages, now and then taps, whose types fit together. */
void add_random_stages(program *call, int count);

/* Whether `next` can take the results of `previous` as its first inputs. */
bool can_follow(const stage *previous, const stage *next);

/* Each picks containers and borders, makes the call and compares every container with the serial
   result. Outputs may be inputs. In an iteration the first stage must be able to follow the last.
 */
void check_stencil(program *call);
void check_iteration(program *call);

#endif
