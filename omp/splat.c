/* Strokes are sorted by tile, and each tile, or each strip of a heavy one, is drawn by one thread.
   It turns the boxes into a flat list of dabs, so that the brush's loop has no branch to
   mispredict.
 */
#include "omp/splat.h"

#include "dist/settings.h"
#include "omp/kernel.h"
#include "omp/machine.h"
#include "omp/splat_bins.h"
#include "omp/tasks.h"
#include <stdatomic.h>
#include <stdlib.h>

int64_t skel_cpu_strokes_at_once(void) {
    return skel_greater(skel_thread_limit(), 2) * 4 * SKEL_BUNDLE_STROKES;
}

static void run_tasks(skel_tasks tasks) {
    tasks.threads = (int)skel_lesser(skel_threads_for(tasks.work), tasks.count);
    if (tasks.count > 0) skel_run_tasks(&tasks);
}

static skel_range bundle_of(skel_strokes strokes, int64_t bundle) {
    const int64_t first = bundle * SKEL_BUNDLE_STROKES;
    return (skel_range){first, skel_lesser(first + SKEL_BUNDLE_STROKES, strokes.count)};
}

typedef struct {
    const skel_map_job *job;
    skel_kernel kernel;
    skel_splat_pass pass;
    int64_t first;
    skel_strokes strokes;
} placing;

static void place_bundle(const void *context, int64_t bundle, skel_worker worker SKEL_UNUSED) {
    const placing *p = context;
    const skel_stage *stage = p->job->stage;
    for (skel_range rest = bundle_of(p->strokes, bundle); rest.begin < rest.end;) {
        const int64_t position = p->first + rest.begin;
        skel_block block = {
            .rows = 1,
            .cols = skel_lesser(skel_length(rest), p->pass.piece - position % p->pass.piece),
            .col = skel_element_at(p->pass, position),
            .global_cols = p->job->grid_cols,
            .out = {p->strokes.boxes + rest.begin,
                    p->strokes.records + (size_t)rest.begin * stage->output[1]->size}};
        for (int k = 0; k < stage->input_count; k++)
            block.in[k] = p->job->in[k] +
                          (size_t)(block.col - p->job->cells.begin) * stage->input[k].type->size;
        skel_kernel_run(&p->kernel, &block);
        rest.begin += block.cols;
    }
}

static void place(skel_device *device SKEL_UNUSED, const skel_map_job *job, skel_splat_pass pass,
                  int64_t first, skel_strokes strokes) {
    placing p = {.job = job, .pass = pass, .first = first, .strokes = strokes};
    skel_kernel_prepare(&p.kernel, job->stage);
    run_tasks((skel_tasks){.work = {skel_kernel_kind(job->stage), (double)strokes.count},
                           .count = skel_divide_up(strokes.count, SKEL_BUNDLE_STROKES),
                           .run = place_bundle,
                           .context = &p});
}

/* Some rows of patches of one tile. */
typedef struct {
    int64_t tile_row, tile_col;
    skel_range patch_rows;
    double cost;
} strip;

typedef struct {
    skel_patched image;
    skel_strokes strokes;
    skel_kernel brush;
    int64_t bundle_count;
    char *bins;
    strip *strips; /* the heaviest first */
    _Atomic int64_t *strips_taken;
} drawing;

static skel_bins *bins_of(const drawing *d, int64_t bundle) {
    return (skel_bins *)(d->bins + (size_t)bundle * skel_bins_bytes(&d->image));
}

static void sort_bundle(const void *context, int64_t bundle, skel_worker worker) {
    const drawing *d = context;
    const skel_range range = bundle_of(d->strokes, bundle);
    skel_bins_fill(bins_of(d, bundle), &d->image, d->strokes.boxes + range.begin,
                   (int)skel_length(range), worker.scratch);
}

enum { DABS_AT_ONCE = 512 };

typedef uint32_t dab_vector __attribute__((vector_size(64), aligned(4), may_alias));

/* A thread's scratch. */
typedef struct {
    int32_t rows[SKEL_TILE_PATCHES][SKEL_PATCH_CELLS], cols[SKEL_TILE_PATCHES][SKEL_PATCH_CELLS];
    uint32_t list[DABS_AT_ONCE + SKEL_TILE_PATCHES * (SKEL_TILE_PATCHES + 1)];
} easel;

/* clang-format off */
#define PATCH(k, cols) SKEL_DAB(0, (k) / (cols), (k) % (cols))
#define FOUR_PATCHES(k, cols) PATCH(k, cols), PATCH(k + 1, cols), PATCH(k + 2, cols), PATCH(k + 3, cols)
#define PATCHES(cols) {FOUR_PATCHES(0, cols), FOUR_PATCHES(4, cols), FOUR_PATCHES(8, cols), FOUR_PATCHES(12, cols)}
/* clang-format on */

/* The first 16 patches of a box that is 1, 2, ... or 16 patches wide. */
static const dab_vector patches_by_width[] __attribute__((aligned(64))) = {
    PATCHES(1),  PATCHES(2),  PATCHES(3),  PATCHES(4),  PATCHES(5),  PATCHES(6),
    PATCHES(7),  PATCHES(8),  PATCHES(9),  PATCHES(10), PATCHES(11), PATCHES(12),
    PATCHES(13), PATCHES(14), PATCHES(15), PATCHES(16)};

/* Lists the dabs of entries until there are DABS_AT_ONCE or more. Returns the first entry left. */
SKEL_INLINE const uint16_t *list_dabs(skel_dabs *dabs, uint32_t *list, const uint16_t *entry,
                                      const uint16_t *end, skel_box frame, size_t record_bytes) {
    const skel_box *const boxes = dabs->boxes;
    const char *const records = dabs->records;
    uint32_t *next = list;
    for (; entry < end && next < list + DABS_AT_ONCE; entry++) {
        const uint32_t stroke = *entry;
        __builtin_prefetch(records + stroke * record_bytes);
        const skel_box box = skel_box_within(boxes[stroke], frame);
        if (box.top >= box.bottom || box.left >= box.right) continue;
        const uint32_t top = (uint32_t)box.top / SKEL_PATCH_SIDE;
        const uint32_t left = (uint32_t)box.left / SKEL_PATCH_SIDE;
        const uint32_t rows = (uint32_t)(box.bottom - 1) / SKEL_PATCH_SIDE + 1 - top;
        const uint32_t cols = (uint32_t)(box.right - 1) / SKEL_PATCH_SIDE + 1 - left;
        const uint32_t corner = SKEL_DAB(stroke, top, left);
        if (rows * cols <= 16) {
            *(dab_vector *)next = patches_by_width[cols - 1] + corner;
            next += rows * cols;
            continue;
        }
        for (uint32_t row = 0; row < rows; row++, next += cols)
            for (uint32_t col = 0; col < SKEL_TILE_PATCHES; col += 16)
                *(dab_vector *)(next + col) =
                    patches_by_width[15] + (corner + SKEL_DAB(0, row, col));
    }
    dabs->count = next - list;
    return entry;
}

typedef const uint16_t *dab_lister(skel_dabs *, uint32_t *, const uint16_t *, const uint16_t *,
                                   skel_box, size_t);

#define DEFINE_DAB_LISTER(isa, target, vector_bytes, unused)                                       \
    SKEL_LOOP target const uint16_t *list_dabs_##isa(skel_dabs *dabs, uint32_t *list,              \
                                                     const uint16_t *entry, const uint16_t *end,   \
                                                     skel_box frame, size_t record_bytes) {        \
        return list_dabs(dabs, list, entry, end, frame, record_bytes);                             \
    }
SKEL_FOR_ISAS(DEFINE_DAB_LISTER, ~)

static skel_box frame_of(const strip *s, skel_rect canvas) {
    const int64_t left = s->tile_col * SKEL_TILE_SIDE;
    return (skel_box){(int32_t)(canvas.rows.begin + s->patch_rows.begin * SKEL_PATCH_SIDE),
                      (int32_t)left,
                      (int32_t)skel_lesser(canvas.rows.begin + s->patch_rows.end * SKEL_PATCH_SIDE,
                                           canvas.rows.end),
                      (int32_t)skel_lesser(left + SKEL_TILE_SIDE, canvas.cols.end)};
}

static void number_cells(easel *e, skel_box frame) {
    for (int patch = 0; patch < SKEL_TILE_PATCHES; patch++)
        for (int lane = 0; lane < SKEL_PATCH_CELLS; lane++) {
            const int32_t row = frame.top + patch * SKEL_PATCH_SIDE + lane / SKEL_PATCH_SIDE;
            const int32_t col = frame.left + patch * SKEL_PATCH_SIDE + lane % SKEL_PATCH_SIDE;
            e->rows[patch][lane] = row < frame.bottom ? row : INT32_MAX;
            e->cols[patch][lane] = col < frame.right ? col : INT32_MAX;
        }
}

static void draw_next_strip(const void *context, int64_t task SKEL_UNUSED, skel_worker worker) {
    static dab_lister *const listers[] = SKEL_ISA_TABLE(list_dabs);
    const drawing *d = context;
    const skel_canvas *canvas = d->image.canvas;
    const strip *s = &d->strips[(*d->strips_taken)++];
    const skel_box frame = frame_of(s, canvas->rect);
    const size_t record_bytes = skel_record_bytes(canvas);
    const int isa = skel_isa();
    easel *e = (easel *)worker.scratch;
    number_cells(e, frame);
    skel_dabs dabs = {.list = e->list,
                      .patches = skel_patched_fetch(&d->image, s->patch_rows, s->tile_col),
                      .pitch = d->image.pitch,
                      .rows = e->rows,
                      .cols = e->cols,
                      .bound = d->brush.bound,
                      .whole = d->brush.whole};
    for (int64_t bundle = 0; bundle < d->bundle_count; bundle++) {
        const skel_bins *bins = bins_of(d, bundle);
        const skel_range entries = skel_entries_for(bins, s->tile_row, s->tile_col);
        const int64_t first = bundle * SKEL_BUNDLE_STROKES;
        dabs.boxes = d->strokes.boxes + first;
        dabs.records = d->strokes.records + (size_t)first * record_bytes;
        const uint16_t *entry = bins->entries + entries.begin, *end = bins->entries + entries.end;
        while (entry < end) {
            entry = listers[isa](&dabs, e->list, entry, end, frame, record_bytes);
            canvas->loops[isa](&dabs);
        }
    }
}

/* Lists the tiles that have entries, and returns their number. */
static int64_t weigh_tiles(const drawing *d, double *total_cost) {
    int64_t count = 0;
    for (int64_t row = 0; row < d->image.tile_rows; row++)
        for (int64_t col = 0; col < d->image.tile_cols; col++) {
            double cost = 0;
            for (int64_t bundle = 0; bundle < d->bundle_count; bundle++) {
                const skel_bins *bins = bins_of(d, bundle);
                cost += bins->cost * (float)skel_length(skel_entries_for(bins, row, col));
            }
            const int64_t top = row * SKEL_TILE_PATCHES;
            const int64_t bottom = skel_lesser(top + SKEL_TILE_PATCHES, d->image.patch_rows);
            if (cost > 0) d->strips[count++] = (strip){row, col, {top, bottom}, cost};
            *total_cost += cost;
        }
    return count;
}

/* Every strip goes through all the entries of its tile, so tiles are cut no finer than they must
   be. Adds fewer strips than the total cost is a multiple of `most_cost`. */
static int64_t cut_heavy_tiles(strip *strips, int64_t tiles, double most_cost) {
    int64_t count = tiles;
    for (strip *tile = strips; tile < strips + tiles; tile++) {
        const skel_range rows = tile->patch_rows;
        const int64_t parts = skel_lesser((int64_t)(tile->cost / most_cost) + 1, skel_length(rows));
        tile->cost /= (double)parts;
        for (int64_t part = 0; part < parts; part++) {
            strip *s = part ? &strips[count++] : tile;
            *s = *tile;
            s->patch_rows = skel_slice(rows, part, parts, 1);
        }
    }
    return count;
}

static int heaviest_first(const void *left, const void *right) {
    const double a = ((const strip *)left)->cost, b = ((const strip *)right)->cost;
    return (a < b) - (a > b);
}

static void draw_tiles(drawing *d) {
    const int64_t most_strips = d->image.tile_rows * d->image.tile_cols + 2 * skel_thread_limit();
    skel_memory strips = skel_memory_borrow(NULL, (size_t)most_strips * sizeof(strip), 1);
    d->strips = (strip *)strips.bytes;
    skel_work work = {skel_kernel_kind(d->brush.stage), 0};
    int64_t count = weigh_tiles(d, &work.cells);
    const int threads = skel_threads_for(work);
    if (threads > 1) {
        count = cut_heavy_tiles(d->strips, count, work.cells / (2 * threads));
        qsort(d->strips, (size_t)count, sizeof(strip), heaviest_first);
    }
    run_tasks((skel_tasks){.work = work,
                           .count = count,
                           .scratch_bytes = sizeof(easel),
                           .run = draw_next_strip,
                           .context = d});
    skel_memory_hand_back(&strips);
}

static void draw_at_once(skel_canvas *canvas, skel_strokes strokes) {
    _Atomic int64_t strips_taken = 0;
    drawing d = {.image = skel_patched_of(canvas),
                 .strokes = strokes,
                 .bundle_count = skel_divide_up(strokes.count, SKEL_BUNDLE_STROKES),
                 .strips_taken = &strips_taken};
    skel_kernel_prepare(&d.brush, canvas->brush);
    skel_memory bins =
        skel_memory_borrow(NULL, (size_t)d.bundle_count * skel_bins_bytes(&d.image), 1);
    d.bins = bins.bytes;
    run_tasks((skel_tasks){.work = {(uintptr_t)sort_bundle, (double)strokes.count},
                           .count = d.bundle_count,
                           .scratch_bytes = SKEL_BINNING_SCRATCH_BYTES,
                           .run = sort_bundle,
                           .context = &d});
    draw_tiles(&d);
    skel_memory_hand_back(&bins);
}

static void draw(skel_device *device SKEL_UNUSED, skel_canvas *canvas, skel_strokes strokes) {
    const int64_t most = skel_cpu_strokes_at_once();
    for (int64_t first = 0; first < strokes.count; first += most)
        draw_at_once(canvas, skel_some_strokes(strokes, skel_record_bytes(canvas), first, most));
}

const skel_painter skel_cpu_painter = {place, draw, skel_cpu_finish_canvas};
