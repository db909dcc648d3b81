#include "omp/window.h"

#include "dist/border.h"
#include "omp/colours.h"
#include <skel/taps.h>
#include <string.h>

static void run(const skel_kernel *kernel, skel_block *block) {
    if (kernel->stage->colour)
        skel_kernel_run_coloured(kernel, block);
    else
        skel_kernel_run(kernel, block);
}

static void run_looking_ahead(const skel_kernel *kernel, skel_block *block, skel_lookahead *ahead) {
    const int64_t end = block->row + block->rows;
    const int64_t burst_rows = skel_round_up(skel_divide_up(ahead->burst_cells, block->cols),
                                             kernel->stage->is_taps ? SKEL_TAPS_ROWS : 1);
    for (; block->row < end; skel_block_skip_rows(block, kernel->stage, block->rows)) {
        block->rows = skel_lesser(end - block->row, burst_rows);
        skel_lookahead_fetch(ahead, block->rows * block->cols);
        run(kernel, block);
    }
}

static void compute_block(const skel_setting *setting, const skel_kernel *kernel, skel_rect rect,
                          const int64_t index[SKEL_AXES], const skel_window in[],
                          const skel_window out[]) {
    const skel_stage *stage = kernel->stage;
    skel_block block;
    block.rows = rect.rows.end - rect.rows.begin;
    block.cols = rect.cols.end - rect.cols.begin;
    block.row = index[SKEL_ROWS];
    block.col = index[SKEL_COLS];
    block.global_cols = setting->pass->extent[SKEL_COLS];
    block.global_rows = setting->pass->extent[SKEL_ROWS];
    block.plane = setting->pass->wraps[SKEL_PLANES]
                      ? skel_wrapped(setting->plane, setting->pass->extent[SKEL_PLANES])
                      : setting->plane;
    block.step = setting->step;
    for (int k = 0; k < stage->input_count; k++) {
        block.in[k] = skel_window_at(&in[k], rect.rows.begin, rect.cols.begin);
        block.in_pitch[k] = in[k].pitch;
        if (setting->plane_tables) block.in_planes[k] = setting->plane_tables[k];
    }
    block.streams = out->streams;
    block.may_repeat = true;
    block.is_coloured = block.is_cached = false;
    for (int k = 0; k < stage->output_count; k++) {
        block.out[k] = skel_window_at(&out[k], rect.rows.begin, rect.cols.begin);
        block.out_pitch[k] = out[k].pitch;
    }
    if (setting->ahead && setting->ahead->count > 0)
        run_looking_ahead(kernel, &block, setting->ahead);
    else
        run(kernel, &block);
}

/* The start of `range` up to where its wrapped index jumps. `*index` is that of its first cell. */
static skel_range until_seam(const skel_pass *pass, int axis, skel_range range, int64_t *index) {
    *index = range.begin;
    if (!pass->wraps[axis]) return range;
    *index = skel_wrapped(range.begin, pass->extent[axis]);
    return (skel_range){range.begin,
                        skel_lesser(range.end, range.begin + pass->extent[axis] - *index)};
}

/* As skel_window_compute, with the function's indices moved by `shift` from the cells' places. */
static void compute_shifted(const skel_setting *setting, const skel_kernel *kernel, skel_rect rect,
                            const int64_t shift[SKEL_AXES], const skel_window in[],
                            const skel_window out[]) {
    const skel_pass *pass = setting->pass;
    int64_t index[SKEL_AXES];
    const bool has_seam = until_seam(pass, SKEL_COLS, rect.cols, index).end < rect.cols.end;
    for (skel_rect rest = rect, block; rest.rows.begin < rect.rows.end;
         rest.rows.begin = block.rows.end) {
        block.rows = until_seam(pass, SKEL_ROWS, rest.rows, &index[SKEL_ROWS]);
        index[SKEL_ROWS] += shift[SKEL_ROWS];
        if (has_seam) block.rows.end = block.rows.begin + 1; /* so that rows finish in order */
        for (rest.cols = rect.cols; rest.cols.begin < rect.cols.end;
             rest.cols.begin = block.cols.end) {
            block.cols = until_seam(pass, SKEL_COLS, rest.cols, &index[SKEL_COLS]);
            index[SKEL_COLS] += shift[SKEL_COLS];
            compute_block(setting, kernel, block, index, in, out);
        }
    }
}

void skel_window_compute(const skel_setting *setting, const skel_kernel *kernel, skel_rect rect,
                         const skel_window in[], const skel_window out[]) {
    static const int64_t zero[SKEL_AXES];
    if (kernel->stage->uses_index)
        compute_shifted(setting, kernel, rect, zero, in, out);
    else
        compute_block(setting, kernel, rect, zero, in, out);
}

/* The piece that holds a virtual cell, or its image; `at` becomes the index within that piece. */
static const skel_piece *piece_with(const skel_pass *pass, const skel_field *field,
                                    int64_t at[SKEL_BRICK_AXES]) {
    const skel_piece *piece = field->piece;
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
        if (skel_length(piece->brick.along[axis]) == pass->extent[axis])
            at[axis] = skel_wrapped(at[axis], pass->extent[axis]);
    while (!skel_has(piece->brick.rows, at[SKEL_ROWS]) ||
           !skel_has(piece->brick.cols, at[SKEL_COLS]) ||
           !skel_has(piece->brick.planes, at[SKEL_PLANES]))
        piece++;
    return piece;
}

void skel_window_gather(const skel_setting *setting, const skel_field *field, skel_rect rect,
                        const skel_window *to) {
    const int64_t size = to->size;
    for (int64_t i = rect.rows.begin, rows = 0; i < rect.rows.end; i += rows)
        for (int64_t j = rect.cols.begin, cols; j < rect.cols.end; j += cols) {
            int64_t at[SKEL_BRICK_AXES] = {i, j, setting->plane};
            const skel_piece *piece = piece_with(setting->pass, field, at);
            rows = skel_lesser(rect.rows.end - i, piece->rect.rows.end - at[SKEL_ROWS]);
            cols = skel_lesser(rect.cols.end - j, piece->rect.cols.end - at[SKEL_COLS]);
            const int64_t first =
                (at[SKEL_PLANES] - piece->brick.planes.begin) * skel_area(piece->rect) +
                (at[SKEL_ROWS] - piece->rect.rows.begin) * piece->pitch + at[SKEL_COLS] -
                piece->rect.cols.begin;
            skel_copy_column(skel_window_at(to, i, j), to->pitch * size,
                             piece->cells + first * size, piece->pitch * size,
                             (size_t)(cols * size), rows);
        }
}

static int64_t resolved(const skel_setting *setting, const skel_input *input, int axis,
                        int64_t index) {
    const skel_side *sides = input->side[axis];
    return skel_border_index(index, setting->pass->extent[axis], (int)sides[SKEL_LOW].rule,
                             (int)sides[SKEL_HIGH].rule);
}

static void evaluate(const skel_setting *setting, const skel_side *side, skel_rect rect,
                     int64_t row_shift, int64_t col_shift, const skel_window *window) {
    skel_kernel kernel;
    skel_kernel_prepare(&kernel, side->function);
    compute_shifted(setting, &kernel, rect, (int64_t[]){row_shift, col_shift}, window, window);
}

static void fill_ghost_column(const skel_setting *setting, const skel_input *input, skel_range rows,
                              int64_t col, const skel_window *window) {
    const int64_t image = resolved(setting, input, SKEL_COLS, col),
                  pitch = window->pitch * window->size;
    const skel_side *side = &input->side[SKEL_COLS][image < 0 ? SKEL_LOW : SKEL_HIGH];
    char *to = skel_window_at(window, rows.begin, col);
    if (image >= 0 && image < setting->pass->extent[SKEL_COLS])
        skel_copy_column(to, pitch, skel_window_at(window, rows.begin, image), pitch,
                         (size_t)window->size, skel_length(rows));
    else if (side->function)
        evaluate(setting, side, (skel_rect){{rows, {col, col + 1}}}, 0, image - col, window);
    else
        skel_copy_column(to, pitch, side->constant, 0, (size_t)window->size, skel_length(rows));
}

/* Fills a row with a side's values for the row `image`. */
static void fill_from_side(const skel_setting *setting, const skel_input *input,
                           const skel_side *side, int64_t row, int64_t image, skel_range cols,
                           const skel_window *window) {
    const skel_pass *pass = setting->pass;
    if (!side->function) {
        skel_repeat(skel_window_at(window, row, cols.begin), side->constant, (size_t)window->size,
                    skel_length(cols));
        return;
    }
    const skel_range plain = pass->wraps[SKEL_COLS]
                                 ? cols
                                 : skel_overlap(cols, (skel_range){0, pass->extent[SKEL_COLS]});
    for (skel_range run = {cols.begin, cols.begin}; run.end < cols.end; run.begin = run.end) {
        const bool is_plain = run.begin == plain.begin;
        run.end = is_plain ? plain.end : run.begin + 1;
        const int64_t col_shift =
            is_plain ? 0 : resolved(setting, input, SKEL_COLS, run.begin) - run.begin;
        evaluate(setting, side, (skel_rect){{{row, row + 1}, run}}, image - row, col_shift, window);
    }
}

static void fill_ghost_row(const skel_setting *setting, const skel_input *input, int64_t row,
                           skel_range cols, const skel_window *window) {
    const int64_t image = resolved(setting, input, SKEL_ROWS, row);
    if (image >= 0 && image < setting->pass->extent[SKEL_ROWS])
        memcpy(skel_window_at(window, row, cols.begin), skel_window_at(window, image, cols.begin),
               (size_t)(skel_length(cols) * window->size));
    else
        fill_from_side(setting, input, &input->side[SKEL_ROWS][image < 0 ? SKEL_LOW : SKEL_HIGH],
                       row, image, cols, window);
}

void skel_window_fill_ghosts(const skel_setting *setting, const skel_input *input, skel_rect rect,
                             const skel_window *window) {
    const skel_rect real = skel_without_ghosts(setting, rect);
    for (int64_t col = rect.cols.begin; col < real.cols.begin; col++)
        fill_ghost_column(setting, input, real.rows, col, window);
    for (int64_t col = real.cols.end; col < rect.cols.end; col++)
        fill_ghost_column(setting, input, real.rows, col, window);
    for (int64_t row = rect.rows.begin; row < real.rows.begin; row++)
        fill_ghost_row(setting, input, row, rect.cols, window);
    for (int64_t row = real.rows.end; row < rect.rows.end; row++)
        fill_ghost_row(setting, input, row, rect.cols, window);
}

void skel_window_fill_plane(const skel_setting *setting, const skel_input *input, skel_rect rect,
                            const skel_window *window) {
    const skel_side *side = &input->side[SKEL_PLANES][setting->plane < 0 ? SKEL_LOW : SKEL_HIGH];
    for (int64_t row = rect.rows.begin; row < rect.rows.end; row++)
        fill_from_side(setting, input, side, row,
                       setting->pass->wraps[SKEL_ROWS] ? row
                                                       : resolved(setting, input, SKEL_ROWS, row),
                       rect.cols, window);
}
