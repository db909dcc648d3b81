/* Folds of rows or columns on the CPU. A pass folds each tile of the matrix along the axis, which
   leaves a smaller matrix for the next pass. A tile's length on that axis is a power of two. */
#include "omp/cells.h"
#include "omp/device.h"
#include "omp/tasks.h"
#include <string.h>

enum { ROWS_SHARING_COLUMNS = 64, FEWEST_IN_TILE = 8, LANES = 16, MOST_LEVELS = 64 };

typedef struct {
    skel_evaluator cells;
    skel_tree tree;
    bool each_row;
    int64_t chunk; /* the most cells that are folded at once */
    int64_t band;  /* the rows that are, in a fold of columns: a power of two */
    int64_t extent[SKEL_AXES], tile[SKEL_AXES], tiles[SKEL_AXES], task_count;
    char *out;
} pass;

static skel_range cells_in_row(const pass *p, int64_t row, skel_range cols) {
    return skel_shifted(cols, p->cells.job->cells.begin + row * p->extent[SKEL_COLS]);
}

/* Short pieces of rows are too far apart for the processor to fetch by itself. */
static void prefetch(const pass *p, skel_range cells) {
    const skel_map_job *job = p->cells.job;
    for (int k = 0; job->stage && k < job->stage->input_count; k++) {
        const size_t size = job->stage->input[k].type->size;
        const char *first = job->in[k] + (size_t)(cells.begin - job->cells.begin) * size;
        for (size_t at = 0; at < (size_t)skel_length(cells) * size && at < SKEL_BYTES_AHEAD / 4;
             at += SKEL_CACHE_LINE)
            SKEL_PREFETCH(first, at);
    }
}

/* The tile's values, row after row: in the input, or without gaps in `buffer`. */
static const char *values_in(const pass *p, skel_rect tile, char *buffer, int64_t *pitch) {
    const int64_t width = skel_length(tile.cols);
    skel_range cells = cells_in_row(p, tile.rows.begin, tile.cols);
    *pitch = p->extent[SKEL_COLS];
    if (width == *pitch || !p->cells.job->stage)
        return skel_values_of(&p->cells, (skel_range){cells.begin, cells.begin + skel_area(tile)},
                              buffer);
    for (int64_t i = 0; i < skel_length(tile.rows); i++, cells = skel_shifted(cells, *pitch)) {
        if (tile.rows.begin + i + 1 < p->extent[SKEL_ROWS])
            prefetch(p, skel_shifted(cells, *pitch));
        skel_values_of(&p->cells, cells, buffer + (size_t)(i * width) * p->cells.value_size);
    }
    *pitch = width;
    return buffer;
}

static void fold_rows_of(const pass *p, skel_rect tile, char *scratch) {
    const size_t size = p->cells.value_size;
    const int64_t width = skel_length(tile.cols), out_cols = p->tiles[SKEL_COLS];
    const bool has_gaps = !p->cells.job->stage && out_cols > 1;
    const int64_t most = has_gaps ? 1 : p->chunk / width;
    for (int64_t row = tile.rows.begin, pitch; row < tile.rows.end; row += most) {
        const int64_t count = skel_lesser(most, tile.rows.end - row);
        const char *values =
            values_in(p, (skel_rect){{{row, row + count}, tile.cols}}, scratch, &pitch);
        skel_copy_column(p->out +
                             (size_t)(row * out_cols + tile.cols.begin / p->tile[SKEL_COLS]) * size,
                         out_cols * (int64_t)size,
                         skel_tree_fold_rows(&p->tree, values, count, width,
                                             scratch + skel_line_bytes(p->chunk, size)),
                         (int64_t)size, size, count);
    }
}

/* Joins a few rows into `to`, level by level. Short rows of the input are read on into the next, to
   a length that fills vectors. */
static void fold_band(const pass *p, skel_rect band, char *to, char *scratch) {
    const size_t size = p->cells.value_size, buffer_bytes = skel_line_bytes(2 * p->chunk, size);
    const int64_t width = skel_length(band.cols), padded = skel_round_up(width, LANES);
    const bool pads = !p->cells.job->stage && p->tree.join && 2 * width >= padded &&
                      band.rows.end < p->extent[SKEL_ROWS];
    const int64_t cols = pads ? padded : width;
    int64_t pitch, rows = skel_length(band.rows);
    const char *from = values_in(p, band, scratch, &pitch);
    for (size_t turn = 0; rows > 2; rows = (rows + 1) / 2, turn ^= 1) {
        char *level = scratch + (1 + turn) * buffer_bytes;
        skel_join_rows(p->tree.op, level, from, rows / 2, cols, pitch);
        if (rows % 2)
            memcpy(level + (size_t)(rows / 2 * cols) * size,
                   from + (size_t)((rows - 1) * pitch) * size, (size_t)cols * size);
        from = level;
        pitch = cols;
    }
    if (rows == 2)
        skel_join_rows(p->tree.op, to, from, 1, width, pitch);
    else
        memcpy(to, from, (size_t)width * size);
}

/* Goes down the tile in bands, with a stack of the subtrees so far. Its rows change places rather
   than being copied, and the last join writes the result. */
static void fold_cols_of(const pass *p, skel_rect tile, char *scratch) {
    const int64_t size = (int64_t)p->cells.value_size, width = skel_length(tile.cols);
    const int64_t bands = skel_divide_up(skel_length(tile.rows), p->band);
    char *result =
        p->out +
        (tile.rows.begin / p->tile[SKEL_ROWS] * p->extent[SKEL_COLS] + tile.cols.begin) * size;
    char *stack[MOST_LEVELS], *memory = scratch + 3 * skel_line_bytes(2 * p->chunk, (size_t)size);
    for (int k = 0; k < MOST_LEVELS; k++) /* the scratch has those that are used */
        stack[k] = memory + k * skel_round_up(width, LANES) * size;
    for (int64_t k = 1, depth = 0, row = tile.rows.begin; k <= bands; k++, row += p->band) {
        const skel_rect band = {{{row, skel_lesser(row + p->band, tile.rows.end)}, tile.cols}};
        fold_band(p, band, bands == 1 ? result : stack[depth], scratch);
        depth++;
        for (const int left = k < bands ? __builtin_popcountl((uint64_t)k) : 1; depth > left;
             depth--) {
            char *first = stack[depth - 2], *joint = stack[depth];
            skel_join_rows(p->tree.op, k == bands && depth == 2 ? result : joint, first, 1, width,
                           (stack[depth - 1] - first) / size);
            stack[depth - 2] = joint;
            stack[depth] = first;
        }
    }
}

static void pass_task(const void *context, int64_t task, skel_worker worker) {
    const pass *p = context;
    const skel_range tiles = skel_slice((skel_range){0, p->tiles[SKEL_ROWS] * p->tiles[SKEL_COLS]},
                                        task, p->task_count, 1);
    for (int64_t k = tiles.begin; k < tiles.end; k++) {
        const int64_t at[SKEL_AXES] = {k / p->tiles[SKEL_COLS], k % p->tiles[SKEL_COLS]};
        skel_rect tile;
        for (int axis = 0; axis < SKEL_AXES; axis++)
            tile.along[axis] =
                (skel_range){at[axis] * p->tile[axis],
                             skel_lesser((at[axis] + 1) * p->tile[axis], p->extent[axis])};
        (p->each_row ? fold_rows_of : fold_cols_of)(p, tile, worker.scratch);
    }
}

/* The bytes that a function reads for a column, if it has arguments that all rows share. */
static int64_t shared_column_bytes(const skel_stage *stage) {
    int64_t bytes = 0;
    for (int k = 0; stage && k < stage->whole_count; k++)
        if (skel_is_replicated(stage, k)) bytes += (int64_t)stage->whole[k]->type.size;
    for (int k = 0; bytes > 0 && k < stage->input_count; k++)
        bytes += (int64_t)stage->input[k].type->size;
    return bytes;
}

/* Returns the scratch that a thread needs, as does the next. */
static size_t choose_tile_along_rows(pass *p) {
    const int64_t rows = p->extent[SKEL_ROWS], cols = p->extent[SKEL_COLS];
    const int64_t shared = shared_column_bytes(p->cells.job->stage),
                  fair_cols = cols / skel_divide_up(p->task_count, rows);
    const int64_t fitting =
        shared ? skel_lesser(skel_greater(skel_machine.l1_bytes / 2 / shared, ROWS_SHARING_COLUMNS),
                             p->chunk)
               : p->chunk;
    const int64_t most = skel_greater(skel_lesser(fitting, fair_cols), FEWEST_IN_TILE);
    const int64_t width = p->tile[SKEL_COLS] = cols <= most ? cols : skel_highest_bit(most);
    p->tile[SKEL_ROWS] =
        skel_lesser(skel_greater(p->chunk / width, shared ? ROWS_SHARING_COLUMNS : 1),
                    skel_greater(rows / p->task_count, 1));
    return skel_line_bytes(p->chunk, p->cells.value_size) +
           skel_tree_scratch_bytes(&p->tree, p->chunk);
}

static size_t choose_tile_along_cols(pass *p) {
    enum { TILES_PER_TASK = 4, FEWEST_ROWS = 32 };
    const int64_t rows = p->extent[SKEL_ROWS], cols = p->extent[SKEL_COLS];
    const int64_t width = p->tile[SKEL_COLS] = skel_lesser(cols, p->chunk / 4);
    const int64_t pieces = p->task_count == 1 ? 1
                                              : skel_divide_up(TILES_PER_TASK * p->task_count,
                                                               skel_divide_up(cols, width));
    p->band = skel_highest_bit(p->chunk / width);
    p->tile[SKEL_ROWS] = (int64_t)1 << skel_log2_up(skel_greater(rows / pieces, FEWEST_ROWS));
    return 3 * skel_line_bytes(2 * p->chunk, p->cells.value_size) +
           (size_t)((skel_log2_up(rows) + 2) * skel_round_up(width, LANES)) * p->cells.value_size;
}

void skel_cpu_fold_along(skel_device *device, const skel_map_job *job, const skel_op *op,
                         bool each_row) {
    const size_t size = op->type.size;
    pass p = {.tree = skel_tree_for(op, (skel_rect){{{0, 1}, {0, 1}}}),
              .each_row = each_row,
              .chunk = skel_greater(skel_chunk_for(size), 4 * FEWEST_IN_TILE),
              .extent = {skel_length(job->cells) / job->grid_cols, job->grid_cols},
              .out = job->out[0]};
    skel_evaluator_prepare(&p.cells, job, size);
    skel_tasks tasks = skel_tasks_for((skel_work){skel_op_kind(op) + (11 + each_row) * p.cells.kind,
                                                  (double)skel_length(job->cells)},
                                      pass_task, &p);
    p.task_count = tasks.count;
    tasks.scratch_bytes = (each_row ? choose_tile_along_rows : choose_tile_along_cols)(&p);
    for (int axis = 0; axis < SKEL_AXES; axis++)
        p.tiles[axis] = skel_divide_up(p.extent[axis], p.tile[axis]);

    const int64_t rows = each_row ? p.extent[SKEL_ROWS] : p.tiles[SKEL_ROWS],
                  cols = each_row ? p.tiles[SKEL_COLS] : p.extent[SKEL_COLS];
    skel_memory smaller = {0};
    if ((each_row ? cols : rows) > 1) {
        smaller = skel_memory_borrow(NULL, (size_t)(rows * cols) * size, 1);
        p.out = smaller.bytes;
    }
    skel_run_tasks(&tasks);
    if (smaller.bytes)
        skel_cpu_fold_along(device,
                            &(skel_map_job){.grid_cols = cols,
                                            .cells = {0, rows * cols},
                                            .in = {smaller.bytes},
                                            .out = {job->out[0]}},
                            op, each_row);
    skel_memory_hand_back(&smaller);
}
