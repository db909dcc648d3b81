/* The skeletons. All are collective. The containers of one call share a shape and a team, and an
   output may be any of the inputs. Where a function has several results, pass skel_fields(a, b). */
#ifndef SKEL_SKELETONS_H
#define SKEL_SKELETONS_H

#include "border.h"
#include "container.h"
#include "operator.h"

#define skel_fields(...) ((skel_data *[SKEL_MAX_FIELDS]){__VA_ARGS__})

/* skel_map(output, function(...), inputs...): output = function(inputs), cell by cell. The four
   names are one skeleton: the function's own arguments say how many inputs and whether an index. */
#define skel_map(out, ...) SKEL_MAP("skel_map", out, __VA_ARGS__)
#define skel_zip(out, ...) SKEL_MAP("skel_zip", out, __VA_ARGS__)
#define skel_map_index(out, ...) SKEL_MAP("skel_map_index", out, __VA_ARGS__)
#define skel_zip_index(out, ...) SKEL_MAP("skel_zip_index", out, __VA_ARGS__)

/* skel_fold(&result, operator, input), with the result on every rank. Neighbours pair up, level by
   level, within each row and then over the rows; an odd one out moves up unchanged. */
#define skel_fold(result, op, input) SKEL_FOLD("skel_fold", result, op, SKEL_NO_FN, input)

/* skel_map_fold(&result, operator, function(...), inputs...) folds what the function gives, without
   storing it. A function that takes no input still needs one container, for the shape. */
#define skel_map_fold(result, op, ...) SKEL_FOLD("skel_map_fold", result, op, __VA_ARGS__)
#define skel_zip_fold(result, op, ...) SKEL_FOLD("skel_zip_fold", result, op, __VA_ARGS__)

/* The flat, row-major index of the first smallest or largest number (or first NaN); -1 if empty. */
#define skel_argmin(input) skel_find_extreme_at(SKEL_SITE("skel_argmin"), skel_min, input)
#define skel_argmax(input) skel_find_extreme_at(SKEL_SITE("skel_argmax"), skel_max, input)

/* skel_stencil(output, function(...), inputs..., .border = SKEL_MIRROR): one sweep of a function
   that reads neighbours, or of a skel_chain. The options are those of SKEL_BORDER_OPTIONS. */
#define skel_stencil(out, ...) SKEL_STENCIL("skel_stencil", out, __VA_ARGS__)
#define skel_map_stencil(out, ...) SKEL_STENCIL("skel_map_stencil", out, __VA_ARGS__)

/* skel_stencil_fold(&result, operator, function(...), inputs..., options...) folds what
   skel_stencil would give. */
#define skel_stencil_fold(result, op, ...)                                                         \
    skel_stencil_fold_at(SKEL_SITE("skel_stencil_fold"), result, SKEL_TYPE_OF(*(result)), op,      \
                         &(const skel_sweep){.fn = __VA_ARGS__})

/* skel_iterate(state, function(...), steps, inputs..., options...) replaces the state by
   function(state, inputs), `steps` times, and returns a skel_progress. The result always equals
   that many single sweeps. The options are the members of skel_iteration. The plus makes a
   container in place of the count a compile error. */
#define skel_iterate(state, fn, ...)                                                               \
    skel_iterate_at(SKEL_SITE("skel_iterate"), SKEL_OUTPUTS(state), (const skel_fn[1]){fn},        \
                    &(const skel_iteration){.steps = +__VA_ARGS__})

#define SKEL_INPUTS                                                                                \
    skel_data *input0, *input1, *input2, *input3, *input4, *input5, *input6, *input7;              \
    struct skel_at_most_8_inputs *too_many_inputs

/* .border and the single sides hold for every input, unless .input_borders[k] gives
   input k of the function others. */
#define SKEL_BORDER_OPTIONS                                                                        \
    SKEL_SIDES;                                                                                    \
    const skel_borders *input_borders[SKEL_MAX_FIELDS]

/* .series = skel_series(results, operator, function(...)): after the call's step k, results[k] is
   the fold of function(state...), or without a function of the first state field, as skel_map_fold
   and skel_fold would give it. Every rank gets them when the call returns. Valid until the
   enclosing block ends. */
#define skel_series(results, ...)                                                                  \
    (&(const skel_series_spec){results, SKEL_BUFFER(results), .op = __VA_ARGS__})

typedef struct {
    void *results;
    skel_buffer facts;
    skel_op op;
    skel_fn fn;
} skel_series_spec;

typedef struct {
    int64_t steps;
    SKEL_INPUTS;
    SKEL_BORDER_OPTIONS;
    int64_t first_step; /* the number of the first step, to go on from an earlier call */
    const skel_series_spec *series;
    /* A step first updates the cells whose indices have an even sum, and then, from those, the
     * rest. */
    bool red_black;

    /* Any of the four options below has the residual measured: after each step whose number + 1
       is a multiple of `every` (default 1 with a tolerance) and after the last step. */
    double tolerance; /* stop at a multiple of `every` if the residual is below this */
    int64_t every;
    skel_fn residual;    /* of the new state fields, then the old; default |new - old| */
    skel_op residual_op; /* default skel_max */
} skel_iteration;

typedef struct {
    int64_t steps;   /* done by this call */
    double residual; /* the latest; NaN if none was measured */
    bool converged;
} skel_progress;

/* The rest of this file is the machinery. */

typedef struct {
    skel_fn fn;
    SKEL_INPUTS;
} skel_mapping;

typedef struct {
    skel_fn fn;
    SKEL_INPUTS;
    SKEL_BORDER_OPTIONS;
} skel_sweep;

/* One container, or skel_fields. */
typedef struct {
    skel_data *one;
    skel_data *const *several;
} skel_outputs;

static inline skel_outputs skel_one_output(skel_data *one) { return (skel_outputs){one, NULL}; }
static inline skel_outputs skel_several_outputs(skel_data *const *several) {
    return (skel_outputs){NULL, several};
}

#define SKEL_OUTPUTS(out)                                                                          \
    _Generic((out), skel_data * * : skel_several_outputs, default : skel_one_output)(out)
#define SKEL_NO_FN                                                                                 \
    { .form = SKEL_FN_NONE }
#define SKEL_MAPPING(...) (&(const skel_mapping){.fn = __VA_ARGS__})
#define SKEL_MAP(call, out, ...)                                                                   \
    skel_map_at(SKEL_SITE(call), SKEL_OUTPUTS(out), SKEL_MAPPING(__VA_ARGS__))
#define SKEL_FOLD(call, result, op, ...)                                                           \
    skel_fold_at(SKEL_SITE(call), result, SKEL_TYPE_OF(*(result)), op, SKEL_MAPPING(__VA_ARGS__))
#define SKEL_STENCIL(call, out, ...)                                                               \
    skel_stencil_at(SKEL_SITE(call), SKEL_OUTPUTS(out), &(const skel_sweep){.fn = __VA_ARGS__})

SKEL_API void skel_map_at(const skel_site *site, skel_outputs outputs, const skel_mapping *call);
SKEL_API void skel_fold_at(const skel_site *site, void *result, skel_type type, skel_op op,
                           const skel_mapping *call);
SKEL_API int64_t skel_find_extreme_at(const skel_site *site, skel_op op, skel_data *input);
SKEL_API void skel_stencil_at(const skel_site *site, skel_outputs outputs, const skel_sweep *call);
SKEL_API void skel_stencil_fold_at(const skel_site *site, void *result, skel_type type, skel_op op,
                                   const skel_sweep *call);
SKEL_API skel_progress skel_iterate_at(const skel_site *site, skel_outputs state, const skel_fn *fn,
                                       const skel_iteration *call);

#endif
