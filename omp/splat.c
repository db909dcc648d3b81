/* Strokes are sorted by tile, and each tile, or each strip of a heavy one, is drawn by one thread.
 */
#include "omp/splat.h"

#include "omp/cells.h"
#include "omp/splat_dabs.h"
#include "omp/tasks.h"
#include <math.h>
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
    skel_evaluator evaluator;
    skel_splat_pass pass;
    int64_t first;
    skel_strokes strokes;
} placing;

static void place_bundle(const void *context, int64_t bundle, skel_worker worker SKEL_UNUSED) {
    const placing *p = context;
    const skel_range range = bundle_of(p->strokes, bundle);
    const skel_strokes strokes = skel_some_strokes(
        p->strokes, p->evaluator.job->stage->output[1]->size, range.begin, SKEL_BUNDLE_STROKES);
    char *out[SKEL_MAX_FIELDS] = {(char *)strokes.boxes, strokes.records};
    for (skel_range rest = skel_shifted(range, p->first); rest.begin < rest.end;) {
        const skel_range elements = skel_next_elements(p->pass, rest);
        skel_compute(&p->evaluator, elements, out, NULL);
        rest.begin += skel_length(elements);
    }
}

static void place(skel_device *device SKEL_UNUSED, const skel_map_job *job, skel_splat_pass pass,
                  int64_t first, skel_strokes strokes) {
    placing p = {.pass = pass, .first = first, .strokes = strokes};
    skel_evaluator_prepare(&p.evaluator, job, 0);
    run_tasks((skel_tasks){.work = {p.evaluator.kind, (double)strokes.count},
                           .count = skel_divide_up(strokes.count, SKEL_BUNDLE_STROKES),
                           .run = place_bundle,
                           .context = &p});
}

/* Some rows of patches of one tile. */
typedef struct {
    int64_t tile_row, tile_col;
    skel_range patch_rows;
    double cost, origin; /* the latter is the mean number of its strokes' bundles */
} strip;

typedef struct {
    skel_patched image;
    skel_strokes strokes;
    skel_kernel brush;
    int64_t bundle_count;
    char *bins;
    strip *strips;
    skel_range *lots; /* the strips that each thread starts on, the heaviest first */
    int64_t longest_lot;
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

static void draw_strip(const void *context, int64_t task, skel_worker worker) {
    const drawing *d = context;
    const skel_range lot = d->lots[task / d->longest_lot];
    if (task % d->longest_lot >= skel_length(lot)) return;
    const strip *s = &d->strips[lot.begin + task % d->longest_lot];
    skel_easel *easel = (skel_easel *)worker.scratch;
    skel_easel_set_up(easel, &d->image, &d->brush, s->patch_rows, s->tile_col);
    for (int64_t bundle = 0; bundle < d->bundle_count; bundle++) {
        const skel_bins *bins = bins_of(d, bundle);
        const skel_range entries = skel_entries_for(bins, s->tile_row, s->tile_col);
        const skel_strokes strokes = skel_some_strokes(
            d->strokes, easel->record_bytes, bundle * SKEL_BUNDLE_STROKES, SKEL_BUNDLE_STROKES);
        skel_easel_draw(easel, strokes, bins->entries + entries.begin, skel_length(entries));
    }
}

/* Lists the tiles that have entries, and returns their number. */
static int64_t weigh_tiles(const drawing *d, double *total_cost) {
    int64_t count = 0;
    for (int64_t row = 0; row < d->image.tile_rows; row++)
        for (int64_t col = 0; col < d->image.tile_cols; col++) {
            double cost = 0, moment = 0;
            for (int64_t bundle = 0; bundle < d->bundle_count; bundle++) {
                const skel_bins *bins = bins_of(d, bundle);
                const double more =
                    bins->cost * (float)skel_length(skel_entries_for(bins, row, col));
                cost += more;
                moment += more * (double)bundle;
            }
            const int64_t top = row * SKEL_TILE_PATCHES;
            const int64_t bottom = skel_lesser(top + SKEL_TILE_PATCHES, d->image.patch_rows);
            if (cost > 0)
                d->strips[count++] = (strip){row, col, {top, bottom}, cost, moment / cost};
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

static int earliest_first(const void *left, const void *right) {
    const double a = ((const strip *)left)->origin, b = ((const strip *)right)->origin;
    return (a > b) - (a < b);
}

/* Neighbours in an array often lie near each other, so a thread that gets the strips of the bundles
   that it placed finds most strokes, and the tiles of the last round, in its own cache. */
static void share_out(drawing *d, int64_t count, double total_cost, int threads) {
    qsort(d->strips, (size_t)count, sizeof(strip), earliest_first);
    double given = 0;
    for (int64_t thread = 0, next = 0; thread < threads; thread++) {
        const double due =
            thread + 1 < threads ? total_cost * (double)(thread + 1) / threads : INFINITY;
        const int64_t first = next;
        while (next < count && given + d->strips[next].cost / 2 < due)
            given += d->strips[next++].cost;
        qsort(d->strips + first, (size_t)(next - first), sizeof(strip), heaviest_first);
        d->lots[thread] = (skel_range){first, next};
        d->longest_lot = skel_greater(d->longest_lot, next - first);
    }
}

static void draw_tiles(drawing *d) {
    const int64_t most_strips = d->image.tile_rows * d->image.tile_cols + 2 * skel_thread_limit();
    skel_memory strips = skel_memory_borrow(NULL, (size_t)most_strips * sizeof(strip), 1);
    d->strips = (strip *)strips.bytes;
    skel_work work = {skel_kernel_kind(d->brush.stage), 0};
    int64_t count = weigh_tiles(d, &work.cells);
    const int threads = skel_threads_for(work);
    if (threads > 1) count = cut_heavy_tiles(d->strips, count, 0.75 * work.cells / threads);
    d->lots = skel_allocate((size_t)threads, sizeof *d->lots);
    share_out(d, count, work.cells, threads);
    if (count > 0)
        skel_run_tasks(&(skel_tasks){.work = work,
                                     .threads = threads,
                                     .count = threads * d->longest_lot,
                                     .scratch_bytes = sizeof(skel_easel),
                                     .run = draw_strip,
                                     .context = d});
    free(d->lots);
    skel_memory_hand_back(&strips);
}

static void draw_at_once(skel_canvas *canvas, skel_strokes strokes) {
    drawing d = {.image = skel_patched_of(canvas),
                 .strokes = strokes,
                 .bundle_count = skel_divide_up(strokes.count, SKEL_BUNDLE_STROKES)};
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
