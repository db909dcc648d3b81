#include "cuda/binding.h"

#include <string.h>

/* Without `bound` it only measures. Equal border values are stored once. */
typedef struct {
    skel_gpu *gpu;
    unsigned char *bound;
    skel_bound_places places;
    skel_recipe *recipe;
    size_t used;
    int stored_count;
    struct {
        const skel_side *side;
        size_t size, offset;
    } stored[SKEL_GPU_SWEEP_BYTES / 16];
} binder;

static size_t take(binder *b, size_t bytes) {
    const size_t offset = b->used;
    b->used += (size_t)skel_round_up((int64_t)bytes, 16);
    return offset;
}

static bool is_same_value(const skel_side *a, const skel_side *b, size_t size) {
    if (a->function != b->function) return false;
    return a->constant == b->constant ||
           (a->constant && b->constant && memcmp(a->constant, b->constant, size) == 0);
}

static size_t store_value(binder *b, const skel_side *side, size_t element_size) {
    const size_t size = side->function ? skel_bound_bytes(side->function->fn->info) : element_size;
    if (size == 0) return 0;
    for (int k = 0; k < b->stored_count; k++)
        if (b->stored[k].size == size && is_same_value(b->stored[k].side, side, size))
            return b->stored[k].offset;
    const size_t offset = take(b, size);
    if (b->used > SKEL_GPU_SWEEP_BYTES) return 0;
    b->stored[b->stored_count++] = (__typeof__(*b->stored)){side, size, offset};
    if (b->bound && side->function)
        skel_bind(b->gpu, side->function, NULL, b->bound + offset);
    else if (b->bound && side->constant)
        memcpy(b->bound + offset, side->constant, size);
    return offset;
}

static uint8_t border_number(skel_recipe *recipe, const skel_fn_info *function) {
    int number = 0;
    while (number < recipe->border_count && recipe->borders[number] != function) number++;
    if (number == recipe->border_count) recipe->borders[recipe->border_count++] = function;
    return (uint8_t)number;
}

static skel_gpu_input bind_input(binder *b, const skel_input *input) {
    skel_gpu_input bound = {.radius = {(int32_t)input->radius[SKEL_ROWS],
                                       (int32_t)input->radius[SKEL_COLS],
                                       (int32_t)input->radius[SKEL_PLANES]}};
    for (int axis = 0; axis < SKEL_BRICK_AXES && skel_reads_neighbours(input->radius); axis++)
        for (int end = SKEL_LOW; end <= SKEL_HIGH; end++) {
            const skel_side *side = &input->side[axis][end];
            skel_gpu_side *to = &bound.side[axis][end];
            to->rule = (uint8_t)side->rule;
            if (side->function && b->recipe)
                to->function = border_number(b->recipe, side->function->fn->info);
            if (side->function || side->rule == SKEL_BORDER_CONSTANT)
                to->offset = (uint16_t)store_value(b, side, input->type->size);
        }
    return bound;
}

/* In order: what is bound to each stage and to the probe, the table of inputs, the border values.
 */
static void bind_stages(binder *b, const skel_pass *pass) {
    const skel_stage *end = pass->stages + pass->stage_count;
    size_t inputs = 0;
    for (const skel_stage *stage = pass->stages; stage < end; stage++) {
        const size_t offset = take(b, skel_bound_bytes(stage->fn->info));
        if (b->bound) skel_bind(b->gpu, stage, NULL, b->bound + offset);
        inputs += (size_t)stage->input_count;
    }
    const skel_stage *leaves = pass->probe ? pass->probe->stage : NULL;
    size_t offset = take(b, leaves ? skel_bound_bytes(leaves->fn->info) : 0);
    b->places.probe_at = (uint32_t)offset;
    if (b->bound && leaves) skel_bind(b->gpu, leaves, NULL, b->bound + offset);
    offset = take(b, inputs * sizeof(skel_gpu_input));
    b->places.inputs_at = (uint32_t)offset;
    for (const skel_stage *stage = pass->stages; stage < end; stage++)
        for (int k = 0; k < stage->input_count; k++, offset += sizeof(skel_gpu_input)) {
            const skel_gpu_input input = bind_input(b, &stage->input[k]);
            if (b->bound) memcpy(b->bound + offset, &input, sizeof input);
        }
}

bool skel_binding_fits(const skel_pass *pass) {
    binder b = {0};
    bind_stages(&b, pass);
    return b.used <= SKEL_GPU_SWEEP_BYTES;
}

skel_bound_places skel_bind_stages(skel_gpu *gpu, const skel_pass *pass, unsigned char *bound,
                                   skel_recipe *recipe) {
    if (!skel_binding_fits(pass))
        skel_fail("the parameters and border values of %s exceed the %d bytes that a GPU launch "
                  "has for them",
                  pass->stages->name, SKEL_GPU_SWEEP_BYTES);
    *recipe = (skel_recipe){.stage_count = pass->stage_count};
    for (int s = 0; s < pass->stage_count; s++) {
        recipe->stages[s] = pass->stages[s].fn->info;
        recipe->colours[s] = (unsigned char)pass->stages[s].colour;
    }
    if (pass->probe)
        skel_recipe_add_fold(recipe, skel_function_of(pass->probe->stage),
                             skel_function_of(pass->probe->widening), pass->probe->tree->op->info);
    binder b = {.gpu = gpu, .bound = bound, .recipe = recipe};
    bind_stages(&b, pass);
    return b.places;
}

void skel_bind_pass(skel_gpu *gpu, const skel_pass *pass, skel_sweep_arguments *args,
                    skel_recipe *recipe) {
    const int split = pass->split_axis;
    *args = (skel_sweep_arguments){.first_step = pass->first_step,
                                   .steps = (int32_t)pass->steps,
                                   .state_count = pass->state_count,
                                   .split_axis = split,
                                   .out_begin = pass->own.along[split].begin};
    for (int axis = 0; axis < SKEL_AXES; axis++) {
        args->extent[axis] = pass->extent[axis];
        args->goes_on[axis] = args->wraps[axis] = pass->wraps[axis];
        args->reach[axis] = (int32_t)pass->reach[axis];
        for (int s = 0; s < pass->stage_count; s++)
            args->radius[s][axis] = (int32_t)pass->stages[s].radius[axis];
    }
    for (int k = 0; k < pass->source_count; k++)
        for (int p = 0; p < pass->source[k].count; p++) {
            const skel_piece *piece = &pass->source[k].piece[p];
            args->source[k].cells[p] = piece->cells;
            args->source[k].range[p] =
                (skel_gpu_range){piece->rect.along[split].begin, piece->rect.along[split].end};
        }
    for (int k = 0; k < pass->stages[pass->stage_count - 1].output_count; k++)
        args->out[k] = pass->out[k];

    const skel_bound_places places = skel_bind_stages(gpu, pass, args->bound, recipe);
    args->probe.bound_at = places.probe_at;
    args->inputs_at = places.inputs_at;
}
