#include "cuda/recipe.h"

#include "cuda/kernels/arguments.h"

enum { VECTOR_BYTES = 16, MOST_BYTES_PER_LANE = 128, RING_REGISTERS = 96, MOST_FUSED_STEPS = 8 };

const skel_form_facts skel_kernel_forms[] = {
    [SKEL_MAP_KERNEL] = {"map", false},
    [SKEL_FOLD_KERNEL] = {"fold", true},
    [SKEL_GLOBAL_KERNEL] = {"global_sweep", false},
    [SKEL_SHARED_KERNEL] = {"shared_sweep", false},
    [SKEL_STREAMING_KERNEL] = {"streaming_sweep", false},
    [SKEL_BRICK_KERNEL] = {"brick_sweep", false},
    [SKEL_SCAN_KERNEL] = {"scan", true},
    [SKEL_ALONG_KERNEL] = {"along", true},
    [SKEL_RAGGED_FOLD_KERNEL] = {"ragged_fold", false},
    [SKEL_EXPAND_KERNEL] = {"expand", false},
    [SKEL_MOVES_KERNEL] = {"moves", false},
    [SKEL_PLACE_KERNEL] = {"splat_place", false},
    [SKEL_TILES_KERNEL] = {"splat_tiles", true},
    [SKEL_BRUSH_KERNEL] = {"splat_brush", false},
    [SKEL_POOL_KERNEL] = {"pool", false},
    [SKEL_REARRANGE_KERNEL] = {"rearrange", true},
    [SKEL_SORT_KERNEL] = {"sort", true},
};

typedef struct {
    int64_t narrowest, widest, total;
} sizes;

static void note_size(sizes *s, const skel_type *type) {
    const int64_t size = (int64_t)type->size;
    *s = (sizes){skel_lesser(s->narrowest, size), skel_greater(s->widest, size), s->total + size};
}

static sizes sizes_of(const skel_stage *stage) {
    sizes s = {.narrowest = VECTOR_BYTES};
    for (int k = 0; k < stage->input_count; k++) note_size(&s, stage->input[k].type);
    for (int k = 0; k < stage->output_count; k++) note_size(&s, stage->output[k]);
    return s;
}

void skel_recipe_add_fold(skel_recipe *recipe, const skel_fn_info *function,
                          const skel_fn_info *widening, const skel_op_info *op) {
    recipe->op = op;
    if (function) recipe->leaves[recipe->leaf_count++] = function;
    if (widening) recipe->leaves[recipe->leaf_count++] = widening;
}

skel_recipe skel_elementwise_recipe(skel_kernel_form form, const skel_fn_info *function,
                                    const skel_fn_info *widening, const skel_op_info *op) {
    skel_stage stage;
    skel_stage_outline(&stage, function);
    sizes s = sizes_of(&stage);
    if (op) note_size(&s, &op->type);
    skel_recipe recipe = {.form = form,
                          .lane_cells = (int)skel_highest_bit(skel_clamp(
                              MOST_BYTES_PER_LANE / s.total, 1, VECTOR_BYTES / s.narrowest))};
    /* A function that takes a row or has working memory is work enough for a thread. */
    for (int k = 0; k < stage.whole_count; k++)
        stage.is_single |= stage.whole[k]->role == SKEL_ARG_ROW_IN;
    if (stage.is_single || form == SKEL_ALONG_KERNEL || form == SKEL_POOL_KERNEL)
        recipe.lane_cells = 1;
    if (op)
        skel_recipe_add_fold(&recipe, function, widening, op);
    else
        recipe.stages[recipe.stage_count++] = function;
    return recipe;
}

/* The state must come back as the first inputs, and only the state may have neighbours. */
static bool can_iterate_in_registers(const skel_stage *stage) {
    if (stage->input_count < stage->output_count) return false;
    for (int k = 0; k < stage->input_count; k++)
        if (k < stage->output_count ? !skel_same_type(stage->input[k].type, stage->output[k])
                                    : skel_reads_neighbours(stage->input[k].radius))
            return false;
    return true;
}

/* Functions with whole containers are left out because that kernel also evaluates neighbourhoods
   that do not exist, whose values might be bad indices. So are those whose offsets are checked. */
bool skel_streaming_recipe(const skel_fn_info *function, int64_t most_steps, skel_recipe *recipe) {
    const bool iterates = most_steps > 1;
    skel_stage stage;
    skel_stage_outline(&stage, function);
    const sizes s = sizes_of(&stage);
    if (skel_checks_offsets(function)) return false;
    if (stage.whole_count > 0 || stage.input_count == 0 || s.widest > VECTOR_BYTES) return false;
    const int64_t lane_cells = skel_highest_bit(skel_lesser(VECTOR_BYTES / s.widest, 4));
    if (stage.radius[SKEL_ROWS] > 2 || stage.radius[SKEL_COLS] > skel_lesser(lane_cells, 2))
        return false;
    if (iterates && !can_iterate_in_registers(&stage)) return false;

    int64_t words = 0;
    for (int k = 0; k < (iterates ? stage.output_count : stage.input_count); k++)
        words += skel_divide_up((int64_t)stage.input[k].type->size, 4);
    const int64_t per_step = words * skel_greater(2 * stage.radius[SKEL_ROWS], 1) *
                             (lane_cells + 2 * stage.radius[SKEL_COLS]);
    const int64_t within_strip =
        SKEL_GPU_WARP * lane_cells / 8 / skel_greater(stage.radius[SKEL_COLS], 1);
    const int64_t steps = skel_lesser(skel_lesser(RING_REGISTERS / per_step, within_strip),
                                      skel_lesser(most_steps, MOST_FUSED_STEPS));
    *recipe = (skel_recipe){.form = SKEL_STREAMING_KERNEL,
                            .lane_cells = (int)lane_cells,
                            .fused_steps = (int)steps,
                            .stage_count = 1,
                            .stages = {function}};
    return steps >= (iterates ? 2 : 1);
}

size_t skel_parameters_offset(const skel_fn_info *function) {
    size_t offset = 0;
    for (const skel_arg *arg = function->args; arg->role != SKEL_ARG_END; arg++)
        if (arg->role >= SKEL_ARG_WHOLE) offset += SKEL_GPU_WHOLE_BYTES;
    return offset;
}

size_t skel_parameters_end(const skel_fn_info *function) {
    size_t end = 0;
    for (const skel_arg *arg = function->args; arg->role != SKEL_ARG_END; arg++)
        if (arg->role == SKEL_ARG_PARAM || arg->role == SKEL_ARG_RANDOM ||
            arg->role == SKEL_ARG_SUM)
            end = arg->offset + arg->type.size;
        else if (arg->role == SKEL_ARG_WORK)
            end = arg->offset + sizeof(int64_t);
    return skel_parameters_offset(function) + (size_t)skel_round_up((int64_t)end, VECTOR_BYTES);
}

size_t skel_bound_bytes(const skel_fn_info *function) {
    return skel_parameters_end(function) +
           (skel_checks_offsets(function) ? SKEL_GPU_CHECK_BYTES : 0);
}
