#include "dist/stage.h"

#include <string.h>

/* Tiles and halos multiply a radius by depths and sizes, which must not overflow. */
enum { LARGEST_RADIUS = 1 << 28 };

void skel_stage_add_input(skel_stage *stage, const skel_type *type, const char *name,
                          const int64_t radius[SKEL_BRICK_AXES]) {
    skel_input *input = &stage->input[stage->input_count++];
    input->type = type;
    input->name = name;
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) {
        if (radius[axis] > LARGEST_RADIUS)
            skel_fail("the radius of %s, %ld, is above the limit of 2^28", stage->name,
                      radius[axis]);
        input->radius[axis] = radius[axis];
        stage->radius[axis] = skel_greater(stage->radius[axis], radius[axis]);
    }
}

void skel_stage_outline(skel_stage *stage, const skel_fn_info *function) {
    memset(stage, 0, offsetof(skel_stage, output));
    if (!function) return;
    stage->name = function->source.name;
    stage->output[stage->output_count++] = &function->result;
    for (const skel_arg *arg = function->args; arg->role != SKEL_ARG_END; arg++) {
        switch (arg->role) {
        case SKEL_ARG_IN:
        case SKEL_ARG_AROUND:
            skel_stage_add_input(stage, &arg->type, arg->name,
                                 (int64_t[]){arg->row_radius, arg->col_radius, arg->plane_radius});
            break;
        case SKEL_ARG_OUT: stage->output[stage->output_count++] = &arg->type; break;
        case SKEL_ARG_PLANE: stage->has_plane_index = true; break;
        case SKEL_ARG_ROW: stage->has_grid_index = true; break;
        case SKEL_ARG_RANDOM:
        case SKEL_ARG_FLAT_INDEX: stage->has_flat_index = true; break;
        case SKEL_ARG_OF_COL: stage->uses_cols = true; break;
        case SKEL_ARG_WORK: stage->work = arg; break;
        case SKEL_ARG_SUM: stage->is_taps = true; break;
        default: break;
        }
        if (arg->role >= SKEL_ARG_WHOLE) stage->whole[stage->whole_count++] = arg;
        stage->uses_rows |= arg->role >= SKEL_ARG_OF_ROW;
        stage->is_single |= arg->role == SKEL_ARG_WORK || arg->role == SKEL_ARG_ROW_OUT;
    }
    stage->uses_row_and_col = stage->has_grid_index || stage->uses_rows || stage->uses_cols;
    stage->uses_index = stage->uses_row_and_col || stage->has_flat_index;
}

int64_t skel_work_length(const skel_stage *stage) {
    int64_t length;
    memcpy(&length, stage->fn->bound + stage->work->offset, sizeof length);
    return length;
}

int64_t skel_work_bytes(const skel_stage *stage) {
    if (!stage->work) return 0;
    return skel_round_up(skel_work_length(stage) * (int64_t)stage->work->type.size + 1,
                         SKEL_CACHE_LINE);
}
