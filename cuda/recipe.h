/* A recipe: all that the source of a kernel depends on. Sizes, radii that are bound at run time,
   border rules and constants are arguments instead, so that few kernels need compiling. */
#ifndef SKEL_CUDA_RECIPE_H
#define SKEL_CUDA_RECIPE_H

#include "dist/stage.h"
#include <skel/operator.h>
#include <stdio.h>

typedef enum {
    SKEL_MAP_KERNEL,
    SKEL_FOLD_KERNEL,
    SKEL_GLOBAL_KERNEL,
    SKEL_SHARED_KERNEL,
    SKEL_STREAMING_KERNEL,
    SKEL_BRICK_KERNEL,
    SKEL_SCAN_KERNEL,
    SKEL_ALONG_KERNEL,
    SKEL_RAGGED_FOLD_KERNEL,
    SKEL_EXPAND_KERNEL,
    SKEL_MOVES_KERNEL,
    SKEL_POOL_KERNEL,
    SKEL_REARRANGE_KERNEL,
    SKEL_PLACE_KERNEL,
    SKEL_TILES_KERNEL,
    SKEL_BRUSH_KERNEL,
    SKEL_SORT_KERNEL
} skel_kernel_form;

/* Its source in cuda/kernels, and whether that defines skel_second beside skel_main. */
typedef struct {
    const char *file;
    bool has_second;
} skel_form_facts;

extern const skel_form_facts skel_kernel_forms[];

enum { SKEL_MAX_BORDER_FUNCTIONS = 2 * SKEL_BRICK_AXES * SKEL_MAX_FIELDS };

/* Compared as bytes, so it has no padding and starts as zeros. */
typedef struct {
    skel_kernel_form form;
    int lane_cells, fused_steps;
    int stage_count, border_count, leaf_count;
    unsigned char colours[SKEL_MAX_STAGES];
    const skel_op_info *op;        /* of a fold or a series, */
    const skel_fn_info *leaves[2]; /* with its function and widening */
    const skel_fn_info *stages[SKEL_MAX_STAGES], *borders[SKEL_MAX_BORDER_FUNCTIONS];
} skel_recipe;

/* Either function may be NULL. */
void skel_recipe_add_fold(skel_recipe *recipe, const skel_fn_info *function,
                          const skel_fn_info *widening, const skel_op_info *op);

/* With an operator, either function may be NULL. Without one, there is no widening. */
skel_recipe skel_elementwise_recipe(skel_kernel_form form, const skel_fn_info *function,
                                    const skel_fn_info *widening, const skel_op_info *op);

/* For as many of the steps as fit in registers. False if the function is not of a kind for it. */
bool skel_streaming_recipe(const skel_fn_info *function, int64_t most_steps, skel_recipe *recipe);

/* What is bound to a function takes this many bytes of a kernel's arguments: its whole containers,
   then its parameters or, for SKEL_TAPS, the first sum, and then the place for faults if its
   offsets are checked. */
size_t skel_bound_bytes(const skel_fn_info *function);
size_t skel_parameters_offset(const skel_fn_info *function);
size_t skel_parameters_end(const skel_fn_info *function);

/* Writes the CUDA C++ of a recipe. */
void skel_write_source(FILE *out, const skel_recipe *recipe);

#endif
