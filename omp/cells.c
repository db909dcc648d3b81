#include "omp/cells.h"

void skel_evaluator_prepare(skel_evaluator *evaluator, const skel_map_job *job, size_t value_size) {
    evaluator->job = job;
    evaluator->value_size = value_size;
    evaluator->kind = job->stage ? skel_kernel_kind(job->stage) : value_size;
    evaluator->streams = evaluator->is_in_place = evaluator->is_cached = false;
    if (job->stage) skel_kernel_prepare(&evaluator->kernel, job->stage);
    if (job->widening) skel_kernel_prepare(&evaluator->widening, job->widening);
    for (int k = 0; job->stage && job->stage->uses_rows && k < job->stage->whole_count; k++)
        evaluator->kernel.whole[k] = job->whole[k];
}

/* As one long row, unless the function tells rows apart. */
void skel_compute(const skel_evaluator *evaluator, skel_range cells, char *out[SKEL_MAX_FIELDS],
                  void *work) {
    const skel_map_job *job = evaluator->job;
    const skel_stage *stage = job->stage;
    const int64_t width = job->grid_cols;
    skel_block block;
    block.global_cols = width;
    block.step = job->step;
    block.plane = block.global_rows = 0;
    block.work = work;
    block.ends = NULL;
    block.streams = evaluator->streams;
    block.is_cached = evaluator->is_cached;
    block.is_coloured = false;
    while (cells.begin < cells.end) {
        block.rows = 1;
        block.cols = skel_lesser(skel_length(cells), (int64_t)1 << 31);
        block.row = 0;
        block.col = cells.begin;
        if (stage->uses_row_and_col) {
            block.row = cells.begin / width;
            block.col = cells.begin % width;
            if (block.col == 0) block.rows = skel_greater(block.cols / width, 1);
            block.cols = skel_lesser(block.cols, width - block.col);
        }
        if (stage->uses_row_and_col && stage->is_on_cube) {
            block.global_rows = job->plane_rows;
            block.plane = block.row / job->plane_rows;
            block.row %= job->plane_rows;
            block.rows = skel_lesser(block.rows, job->plane_rows - block.row);
        }
        /* Overlapping groups spare short rows their scalar ends. */
        block.may_repeat = block.rows > 1 && !evaluator->is_in_place && !stage->is_single;
        for (int k = 0; k < stage->input_count; k++) {
            block.in[k] =
                job->in[k] + (cells.begin - job->cells.begin) * (int64_t)stage->input[k].type->size;
            block.in_pitch[k] = width;
        }
        for (int k = 0; k < stage->output_count; k++) {
            block.out[k] = out[k];
            block.out_pitch[k] = width;
        }
        skel_kernel_run(&evaluator->kernel, &block);
        const int64_t done = block.rows * block.cols;
        for (int k = 0; k < stage->output_count; k++)
            out[k] += done * (int64_t)stage->output[k]->size;
        cells.begin += done;
    }
}

const char *skel_values_of(const skel_evaluator *evaluator, skel_range cells, char *buffer) {
    enum { NARROW_CELLS = 1024 };
    const skel_map_job *job = evaluator->job;
    if (!job->stage)
        return job->in[0] + (size_t)(cells.begin - job->cells.begin) * evaluator->value_size;
    if (!job->widening) {
        skel_compute(evaluator, cells, (char *[SKEL_MAX_FIELDS]){buffer}, NULL);
        return buffer;
    }
    _Alignas(SKEL_CACHE_LINE) char narrow[NARROW_CELLS * sizeof(int32_t)];
    for (int64_t done = 0; done < skel_length(cells); done += NARROW_CELLS) {
        skel_block block = {.rows = 1,
                            .cols = skel_lesser(NARROW_CELLS, skel_length(cells) - done),
                            .in = {narrow},
                            .out = {buffer + (size_t)done * evaluator->value_size}};
        skel_compute(evaluator, skel_shifted((skel_range){0, block.cols}, cells.begin + done),
                     (char *[SKEL_MAX_FIELDS]){narrow}, NULL);
        skel_kernel_run(&evaluator->widening, &block);
    }
    return buffer;
}
