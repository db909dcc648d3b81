/* Pooling on the CPU. A tile's rows are folded, and then its columns. Either way the work is laid
   out as joins of long lines, which the operator's own loops do in vectors. */
#include "omp/cells.h"
#include "omp/rearrange.h"
#include "omp/tasks.h"
#include <string.h>

enum {
    PIECE_BYTES = 4096,  /* longer rows are folded in pieces, and shorter ones many at once */
    WIDE_BYTES = 256,    /* longer items fill vectors by themselves */
    LONG_WINDOW = 128,   /* and so do longer windows */
    WORK_PER_OVERLAP = 8 /* a tile has this many times the cells that the next one reads again */
};

typedef struct {
    const skel_pool_job *job;
    skel_evaluator cells;
    skel_tree tree;
    int64_t size, grain; /* of a value; the fewest values that fill whole cache lines */
    int64_t tile[SKEL_AXES], across, tiles, task_count; /* a tile's sides count windows */
    int64_t packed_pitch; /* of narrow rows, a multiple of the stride; otherwise 0 */
    bool is_square;       /* the operator has a loop for these windows */
    bool streams;
} pooling;

static int64_t in_lines(const pooling *p, int64_t cells) {
    return (cells + p->grain - 1) & -p->grain;
}

/* Takes room from scratch memory. All that is taken lies a whole number of elements apart. */
static char *take(const pooling *p, char **scratch, int64_t cells) {
    char *room = *scratch;
    *scratch += in_lines(p, cells) * p->size;
    return room;
}

/* Both operands are in scratch memory. */
static void join(const pooling *p, char *to, const char *left, const char *right, int64_t cells) {
    skel_join_rows(p->job->op, to, left, 1, cells, (right - left) / p->size);
}

/* Windows over items, each of which has `width` cells that are folded side by side. */
typedef struct {
    const char *items;
    skel_windows w;
    int64_t width;
} line;

static char *other_room(char *const rooms[3], const char *a, const char *b) {
    for (int k = 0; k < 2; k++)
        if (rooms[k] != a && rooms[k] != b) return rooms[k];
    return rooms[2];
}

/* For a stride of 1. Each level joins subtrees of the one before, for all windows at once, and the
   bits of the window's length pick those that make up a window, from its end. */
static void fold_sliding(const pooling *p, char *to, line l, char *scratch) {
    const int64_t item_bytes = l.width * p->size, window = l.w.window;
    int64_t items = skel_span_of(l.w);
    char *rooms[3];
    for (int k = 0; k < 3; k++) rooms[k] = take(p, &scratch, items * l.width);
    const char *level = l.items, *tail = NULL, *tail_room = NULL;
    for (int64_t bit = 1; bit <= window; bit *= 2) {
        const bool is_last = 2 * bit > window;
        const char *subtrees = level + (window & -2 * bit) * item_bytes;
        if (window & bit && tail) {
            char *next = is_last ? to : other_room(rooms, level, tail_room);
            join(p, next, subtrees, tail, l.w.count * l.width);
            tail = tail_room = next;
        } else if (window & bit) {
            tail = subtrees;
            tail_room = level;
        }
        if (is_last) break;
        char *next = 2 * bit == window ? to : other_room(rooms, level, tail_room);
        items -= bit;
        join(p, next, level, level + bit * item_bytes, items * l.width);
        level = next;
    }
}

/* Phase k of a line has the items k, k + stride, k + 2 stride and so on. */
typedef struct {
    line first;
    int64_t pitch; /* in items */
} phases;

static phases split_into_phases(const pooling *p, line l, char **scratch) {
    enum { SHORT_STRIDE = 4 }; /* which is quicker to split in full */
    const int64_t stride = l.w.stride, item_bytes = l.width * p->size;
    const int64_t count = stride <= SHORT_STRIDE ? stride : skel_lesser(stride, l.w.window);
    const int64_t full = (skel_span_of(l.w) - 1) / stride, last = skel_span_of(l.w) - full * stride;
    const int64_t pitch = l.width == 1 ? in_lines(p, full + 1) : full + 1;
    char *room = take(p, scratch, count * pitch * l.width);
    if (full > 0)
        skel_transpose_tile(&(skel_copy_job){.to = room,
                                             .from = l.items,
                                             .size = item_bytes,
                                             .rows = full,
                                             .cols = count,
                                             .to_pitch = pitch,
                                             .from_pitch = stride});
    skel_copy_column(room + full * item_bytes, pitch * item_bytes,
                     l.items + full * stride * item_bytes, item_bytes, (size_t)item_bytes, last);
    l.items = room;
    return (phases){l, pitch};
}

/* The fold of some of each window's items: in `to`, or in a phase if it is only one. */
static const char *fold_phases(const pooling *p, char *to, const phases *all, skel_range some,
                               char *scratch) {
    const line l = all->first;
    if (skel_length(some) == 1)
        return l.items +
               (some.begin % l.w.stride * all->pitch + some.begin / l.w.stride) * l.width * p->size;
    const int64_t cut = some.begin + skel_highest_bit(skel_length(some) - 1);
    const skel_range halves[] = {{some.begin, cut}, {cut, some.end}};
    const char *folded[2];
    for (int k = 0; k < 2; k++) {
        char *room = skel_length(halves[k]) > 1 ? take(p, &scratch, l.w.count * l.width) : NULL;
        folded[k] = fold_phases(p, room, all, halves[k], scratch);
    }
    join(p, to, folded[0], folded[1], l.w.count * l.width);
    return to;
}

/* While windows begin and end between pairs of items, the pairs are their first level. */
static bool joins_pairs(const pooling *p, char *to, line *l, char **scratch) {
    if (l->w.window % 2 || l->w.stride % 2 || l->w.stride > l->w.window) return false;
    const int fan = l->width == 1 && p->tree.join && (l->w.window | l->w.stride) % 4 == 0 ? 4 : 2;
    l->w = (skel_windows){l->w.window / fan, l->w.stride / fan, l->w.count};
    const int64_t items = skel_span_of(l->w);
    char *next = l->w.window == 1 ? to : take(p, scratch, items * l->width);
    if (l->width == 1)
        skel_tree_join(&p->tree, next, l->items, items, fan);
    else
        skel_join_rows(p->job->op, next, l->items, items, l->width, l->width);
    l->items = next;
    return true;
}

static void fold_windows(const pooling *p, char *to, line l, bool is_in_scratch, char *scratch) {
    const int64_t item_bytes = l.width * p->size;
    if (l.w.count == 1) l.w.stride = l.w.window;
    while (joins_pairs(p, to, &l, &scratch)) is_in_scratch = true;
    if (l.items == to) return;
    if (l.width == 1 && l.w.window > LONG_WINDOW && 2 * l.w.stride >= l.w.window) {
        for (int64_t k = 0; k < l.w.count; k++)
            memcpy(to + k * item_bytes,
                   skel_tree_fold_rows(&p->tree, l.items + k * l.w.stride * item_bytes, 1,
                                       l.w.window, scratch),
                   (size_t)item_bytes);
    } else if (l.w.stride == 1 && l.w.window == 1) {
        memcpy(to, l.items, (size_t)(l.w.count * item_bytes));
    } else if (l.w.stride == 1) {
        const int64_t cells = skel_span_of(l.w) * l.width;
        if (!is_in_scratch)
            l.items = memcpy(take(p, &scratch, cells), l.items, (size_t)(cells * p->size));
        fold_sliding(p, to, l, scratch);
    } else if (l.width * p->size > WIDE_BYTES && l.w.window > 1) {
        const int64_t count = l.w.count, step = l.w.stride * item_bytes;
        phases one = {{l.items, {l.w.window, l.w.window, 1}, l.width}, .pitch = 1};
        for (int64_t k = 0; k < count; k++, one.first.items += step)
            fold_phases(p, to + k * item_bytes, &one, (skel_range){0, l.w.window}, scratch);
    } else {
        const phases all = split_into_phases(p, l, &scratch);
        const char *folded = fold_phases(p, to, &all, (skel_range){0, l.w.window}, scratch);
        if (folded != to) memcpy(to, folded, (size_t)(l.w.count * item_bytes));
    }
}

/* As many windows as begin within `cells`, or as keep the overlap small. */
static skel_windows tile_along(skel_windows w, int64_t cells) {
    const int64_t overlap = w.window - w.stride;
    const int64_t least = overlap > LONG_WINDOW ? overlap : WORK_PER_OVERLAP * overlap;
    const int64_t count = skel_greater(cells, least) / w.stride;
    w.count = skel_clamp(count > SKEL_CACHE_LINE ? count & -SKEL_CACHE_LINE : count, 1, w.count);
    return w;
}

static const char *values_at(const pooling *p, int64_t first, int64_t count, char **scratch) {
    const skel_map_job *values = &p->job->values;
    return skel_values_of(&p->cells,
                          skel_shifted((skel_range){first, first + count}, values->cells.begin),
                          values->stage ? take(p, scratch, count) : NULL);
}

/* As one line, in which the windows that go on into the next row give values that are not used. */
static void fold_narrow_rows(const pooling *p, char *to, int64_t first, int64_t rows,
                             skel_windows w, char *scratch) {
    const int64_t pitch = p->job->pitch, packed = p->packed_pitch, span = skel_span_of(w);
    const char *values = values_at(p, first, (rows - 1) * pitch + span, &scratch);
    if (packed != pitch) {
        char *room = take(p, &scratch, rows * packed);
        skel_copy_column(room, packed * p->size, values, pitch * p->size,
                         (size_t)(packed * p->size), rows - 1);
        memcpy(room + (rows - 1) * packed * p->size, values + (rows - 1) * pitch * p->size,
               (size_t)(span * p->size));
        values = room;
    }
    const int64_t unused = packed / w.stride - w.count;
    w.count += (rows - 1) * (packed / w.stride);
    fold_windows(p, to, (line){values, w, 1}, packed != pitch || p->job->values.stage, scratch);
    skel_repeat(to + w.count * p->size, to, (size_t)p->size, unused);
}

/* Row after row, so that memory is read in order, and each in pieces that stay in the L1 cache. */
static void fold_wide_rows(const pooling *p, char *to, int64_t first, int64_t rows, skel_windows w,
                           char *scratch) {
    const int64_t most = tile_along(w, PIECE_BYTES / p->size).count;
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < w.count; j += most) {
            const skel_windows piece = {w.window, w.stride, skel_lesser(most, w.count - j)};
            char *rest = scratch;
            const char *values =
                values_at(p, first + i * p->job->pitch + j * w.stride, skel_span_of(piece), &rest);
            fold_windows(p, to + (i * w.count + j) * p->size, (line){values, piece, 1},
                         p->job->values.stage, rest);
        }
}

/* The windows of a tile, whose first cell is `first` among the job's. */
typedef struct {
    int64_t first;
    skel_windows down, across;
} tile;

/* Returns the results, whose rows have `*width` cells. */
static char *fold_by_axes(const pooling *p, tile t, int64_t *width, char *scratch) {
    if (p->packed_pitch && t.across.count == 1) t.across.stride = p->packed_pitch;
    if (p->packed_pitch) *width = p->packed_pitch / t.across.stride;
    const int64_t rows = skel_span_of(t.down);
    char *folded = take(p, &scratch, rows * *width);
    (p->packed_pitch ? fold_narrow_rows : fold_wide_rows)(p, folded, t.first, rows, t.across,
                                                          scratch);
    if (rows == t.down.count) return folded;
    char *results = take(p, &scratch, t.down.count * *width);
    fold_windows(p, results, (line){folded, t.down, *width}, true, scratch);
    return results;
}

static void fold_squares(const pooling *p, char *to, tile t, char *scratch) {
    const int64_t rows = skel_span_of(t.down), cols = skel_span_of(t.across);
    int64_t pitch = p->job->pitch;
    const char *values = scratch;
    if (p->job->values.stage && t.across.count < p->job->along[SKEL_COLS].count) {
        for (int64_t i = 0; i < rows; i++) values_at(p, t.first + i * pitch, cols, &scratch);
        pitch = in_lines(p, cols);
    } else {
        values = values_at(p, t.first, (rows - 1) * pitch + cols, &scratch);
    }
    p->job->op->info->squares[skel_isa()](to, values, t.down.count, t.across.count, pitch,
                                          t.down.window);
}

static void pool_tile(const pooling *p, int64_t row, int64_t col, char *scratch) {
    const skel_pool_job *job = p->job;
    tile t = {.down = job->along[SKEL_ROWS], .across = job->along[SKEL_COLS]};
    const int64_t out_pitch = t.across.count * p->size;
    t.first = row * t.down.stride * job->pitch + col * t.across.stride;
    t.down.count = skel_lesser(p->tile[SKEL_ROWS], t.down.count - row);
    t.across.count = skel_lesser(p->tile[SKEL_COLS], t.across.count - col);
    char *to = job->values.out[0] + row * out_pitch + col * p->size, *results;
    const int64_t bytes = t.across.count * p->size;
    int64_t width = t.across.count;
    if (p->is_square) {
        const bool is_direct = t.down.count == 1 || bytes == out_pitch;
        results = is_direct ? to : take(p, &scratch, t.down.count * width);
        fold_squares(p, results, t, scratch);
        if (is_direct) return;
    } else {
        results = fold_by_axes(p, t, &width, scratch);
    }
    if (bytes == out_pitch && width == t.across.count)
        skel_store_bytes(to, results, (size_t)(t.down.count * bytes), p->streams);
    else
        for (int64_t i = 0; i < t.down.count; i++)
            skel_store_bytes(to + i * out_pitch, results + i * width * p->size, (size_t)bytes,
                             p->streams && !p->packed_pitch);
}

static void pool_task(const void *context, int64_t task, skel_worker worker) {
    const pooling *p = context;
    const skel_range tiles = skel_slice((skel_range){0, p->tiles}, task, p->task_count, 1);
    for (int64_t k = tiles.begin; k < tiles.end; k++)
        pool_tile(p, k / p->across * p->tile[SKEL_ROWS], k % p->across * p->tile[SKEL_COLS],
                  worker.scratch);
    if (p->streams) skel_finish_streaming();
}

/* Returns a bound on the cells that any line of a tile has, with its padding. */
static int64_t choose_tile(pooling *p) {
    const skel_pool_job *job = p->job;
    const int64_t piece = PIECE_BYTES / p->size;
    const bool is_unbuffered = p->is_square && !job->values.stage;
    skel_windows down = job->along[SKEL_ROWS], across = job->along[SKEL_COLS];
    if (job->pitch <= piece && skel_span_of(down) > 1) {
        p->packed_pitch = across.count == 1 || job->pitch % across.stride == 0
                              ? job->pitch
                              : skel_round_up(skel_span_of(across), across.stride);
        down = tile_along(down, (is_unbuffered ? 16 : 2) * piece / job->pitch);
    } else if (p->is_square) {
        down.count = job->values.stage ? tile_along(down, 0).count : 1;
        across = tile_along(across, (job->values.stage ? 2 : 16) * piece);
    } else {
        down = tile_along(down, 0);
        const int64_t fitting = skel_machine.l2_bytes / 4 / p->size / skel_span_of(down);
        across = tile_along(across, skel_greater(skel_lesser(fitting, 16 * piece), piece / 4));
    }
    p->tile[SKEL_ROWS] = down.count;
    p->tile[SKEL_COLS] = across.count;
    p->across = skel_divide_up(job->along[SKEL_COLS].count, across.count);
    p->tiles = p->across * skel_divide_up(job->along[SKEL_ROWS].count, down.count);
    const int64_t rows = skel_span_of(down), cols = in_lines(p, skel_span_of(across));
    const int64_t width = p->packed_pitch ? skel_greater(job->pitch, p->packed_pitch)
                          : p->is_square  ? cols + 1
                                          : across.count;
    return 2 * SKEL_CACHE_LINE + skel_greater(cols, rows * width);
}

/* Each level of fold_phases has two values for each window of a line. */
static int64_t cells_for_phases(skel_windows w, int64_t line_cells) {
    const int64_t spacing = w.stride == 1 ? w.window : skel_lesser(w.stride, w.window);
    return (line_cells / spacing + 2 * SKEL_CACHE_LINE) * 2 * skel_log2_up(w.window);
}

void skel_cpu_pool(skel_device *device, const skel_pool_job *job) {
    enum { MOST_LINES = 9 }; /* in use at once, besides those of fold_phases */
    const skel_windows down = job->along[SKEL_ROWS], across = job->along[SKEL_COLS];
    pooling p = {job, .tree = skel_tree_for(job->op, (skel_rect){{{0, 1}, {0, 1}}}),
                 .size = (int64_t)job->op->type.size};
    p.grain = skel_divide_up(SKEL_CACHE_LINE, skel_lowest_bit(p.size));
    p.is_square = job->op->info && p.size <= SKEL_SQUARES_BYTES && down.stride == 2 &&
                  across.stride == 2 && down.window == across.window && down.window / 2 == 1;
    skel_evaluator_prepare(&p.cells, &job->values, job->op->type.size);
    p.streams =
        !p.is_square &&
        skel_is_worth_streaming((double)(down.count * across.count * p.size) / skel_thread_limit());
    const int64_t line_cells = choose_tile(&p);
    const uintptr_t kind = skel_op_kind(job->op) + 13 * p.cells.kind +
                           (uintptr_t)(17 * down.window + 257 * across.window);
    skel_tasks tasks =
        skel_tasks_for((skel_work){kind, (double)skel_length(job->values.cells)}, pool_task, &p);
    const int64_t scratch_cells = MOST_LINES * line_cells + cells_for_phases(down, line_cells) +
                                  cells_for_phases(across, line_cells);
    tasks.scratch_bytes = (size_t)(scratch_cells * p.size);
    tasks.threads = (int)skel_clamp(skel_budget(device) / (scratch_cells * p.size), 1,
                                    skel_lesser(tasks.threads, p.tiles));
    p.task_count = tasks.count;
    skel_run_tasks(&tasks);
}
