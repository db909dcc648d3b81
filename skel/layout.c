#include "skel/layout.h"

#include "dist/blocks.h"
#include "dist/shuffle.h"

/* A move packs, sends and unpacks every cell, and there are two. */
enum { MOVES_IN_HALOS = 8 };

static bool saves_enough(const skel_program *program, int64_t steps) {
    const skel_data *model = program->model;
    const skel_blocking blocks = skel_blocking_for(model->shape, model->team->ranks);
    const double in_rows = (double)(model->team->ranks - 1) * (double)skel_row_cells(model->shape);
    int64_t reach = 0;
    for (int s = 0; s < program->stage_count; s++)
        reach += program->stages[s].radius[skel_split_axis(model->shape)];
    const double saved = 2 * (double)reach * (double)steps * (in_rows - skel_cut_cells(&blocks));
    return in_rows >= 2 * skel_cut_cells(&blocks) &&
           saved >= MOVES_IN_HALOS * (double)skel_cell_count(model) * program->source_count;
}

static void set_wish(const skel_program *program, bool wants_blocks) {
    for (int k = 0; k < program->source_count + program->output_count; k++) {
        skel_data *data = k < program->source_count ? program->sources[k]
                                                    : program->outputs[k - program->source_count];
        data->split.wants_blocks = wants_blocks;
        if (!wants_blocks) skel_data_lay_out(data, false);
    }
}

bool skel_borrow_blocks(const skel_program *program, int64_t steps) {
    const skel_data *model = program->model;
    if (model->team->ranks == 1 || model->shape.dims == 1 ||
        skel_settings.layout == SKEL_LAYOUT_ROWS)
        return false;
    const bool is_forced = skel_settings.layout == SKEL_LAYOUT_BLOCKS;
    if (!is_forced && !saves_enough(program, steps)) return false;
    skel_parts parts;
    skel_program_parts(program, &parts);
    if (model->split.wants_blocks) return false;

    /* A GPU fuses a matrix's steps only in rows. */
    bool can = is_forced || model->shape.dims == 3 || model->team->devices->gpu_count == 0;
    for (int k = 0; k < program->source_count; k++) can &= program->sources[k]->views == 0;
    if (!skel_team_reduce(model->team, can, SKEL_REDUCE_MIN)) return false;
    set_wish(program, true);
    return true;
}

void skel_return_to_rows(const skel_program *program) { set_wish(program, false); }
