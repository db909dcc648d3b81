#include "omp/splat_bins.h"

#include "dist/settings.h"
#include <string.h>

size_t skel_bins_bytes(const skel_patched *image) {
    const size_t starts = (size_t)(image->tile_rows * image->tile_cols + 2) * sizeof(uint32_t);
    return (size_t)skel_round_up((int64_t)(sizeof(skel_bins) + starts), SKEL_CACHE_LINE);
}

/* The bins that each box touches. */
typedef struct {
    uint32_t first[SKEL_BUNDLE_STROKES]; /* UINT32_MAX for none */
    uint32_t more[SKEL_BUNDLE_STROKES];  /* rows of bins << 16 | columns */
    uint16_t shown[SKEL_BUNDLE_STROKES]; /* the boxes that touch any */
} spans;

_Static_assert(sizeof(spans) <= SKEL_BINNING_SCRATCH_BYTES, "they are in the scratch");

typedef struct {
    skel_box frame;
    int shift; /* from cells to bins */
    uint32_t cols, count;
} bin_grid;

typedef struct {
    uint32_t entries; /* too few only if too many to fit */
    uint32_t dabs;    /* roughly, and at most a tile's for a box */
} totals;

SKEL_INLINE uint32_t at_most(uint32_t x, uint32_t limit) { return x < limit ? x : limit; }

SKEL_INLINE totals find_spans(spans *restrict found, const skel_box *restrict boxes, int count,
                              bin_grid grid) {
    enum { TOO_MANY = SKEL_BUNDLE_ENTRIES + 1 };
    uint32_t entries = 0, dabs = 0;
    for (int k = 0; k < count; k++) {
        const skel_box box = skel_box_within(&boxes[k], grid.frame);
        const uint32_t shows = (uint32_t)skel_box_is_empty(box) - 1;
        const uint32_t row = (uint32_t)(box.top >> grid.shift);
        const uint32_t col = (uint32_t)(box.left >> grid.shift);
        const uint32_t down = (uint32_t)((box.bottom - 1) >> grid.shift) - row;
        const uint32_t across = (uint32_t)((box.right - 1) >> grid.shift) - col;
        const uint32_t bins = (down + 1) * (across + 1);
        const uint32_t height = at_most((uint32_t)(box.bottom - box.top), SKEL_TILE_SIDE);
        const uint32_t width = at_most((uint32_t)(box.right - box.left), SKEL_TILE_SIDE);
        found->first[k] = (row * grid.cols + col) | ~shows;
        found->more[k] = down << 16 | across;
        entries += at_most(bins, TOO_MANY) & shows;
        dabs += ((height + 3) * (width + 3) / SKEL_PATCH_CELLS) & shows;
    }
    return (totals){entries, dabs};
}

#define DEFINE_SPAN_FINDER(isa, target, vector_bytes, unused)                                      \
    SKEL_LOOP target totals find_spans_##isa(spans *found, const skel_box *boxes, int count,       \
                                             bin_grid grid) {                                      \
        return find_spans(found, boxes, count, grid);                                              \
    }
SKEL_FOR_ISAS(DEFINE_SPAN_FINDER, ~)

/* Advances the cursor of each bin once for every box in it, and writes the entries if given. */
SKEL_INLINE void advance(uint32_t *restrict cursors, uint16_t *restrict entries, const spans *found,
                         int count, uint32_t bin_cols) {
    for (const uint16_t *shown = found->shown; shown < found->shown + count; shown++) {
        const uint16_t k = *shown;
        const uint32_t first = found->first[k], more = found->more[k];
        if (__builtin_expect(more == 0, true)) {
            const uint32_t at = cursors[first]++;
            if (entries) entries[at] = k;
            continue;
        }
        for (uint32_t row = 0; row <= more >> 16; row++)
            SKEL_KEEP_LOOP for (uint32_t col = 0; col <= (more & 0xffff); col++) {
                const uint32_t at = cursors[first + row * bin_cols + col]++;
                if (entries) entries[at] = k;
            }
    }
}

static bin_grid grid_of(const skel_patched *image, int coarseness) {
    const uint32_t rows = (uint32_t)((image->tile_rows - 1) >> coarseness) + 1;
    const uint32_t cols = (uint32_t)((image->tile_cols - 1) >> coarseness) + 1;
    return (bin_grid){skel_frame_of(image->canvas->rect), SKEL_TILE_SHIFT + coarseness, cols,
                      rows * cols};
}

void skel_bins_fill(skel_bins *bins, const skel_patched *image, const skel_box *boxes, int count,
                    char *scratch) {
    static totals (*const finders[])(spans *, const skel_box *, int, bin_grid) =
        SKEL_ISA_TABLE(find_spans);
    spans *const found = (spans *)scratch;
    bin_grid grid;
    totals sums;
    bins->coarseness = -1;
    do {
        grid = grid_of(image, ++bins->coarseness);
        sums = finders[skel_isa()](found, boxes, count, grid);
    } while (sums.entries > SKEL_BUNDLE_ENTRIES);
    bins->bin_cols = grid.cols;
    int shown = 0;
    for (int k = 0; k < count; shown += found->first[k++] != UINT32_MAX)
        found->shown[shown] = (uint16_t)k;

    /* Counting bin b at b + 2 puts its cursor at b + 1, where it stops at the next one's start. */
    memset(bins->starts, 0, (grid.count + 2) * sizeof(uint32_t));
    advance(bins->starts + 2, NULL, found, shown, grid.cols);
    for (uint32_t bin = 2; bin < grid.count; bin++) bins->starts[bin + 1] += bins->starts[bin];
    advance(bins->starts + 1, bins->entries, found, shown, grid.cols);
    bins->cost = 1 + (float)sums.dabs / (float)skel_greater(bins->starts[grid.count], 1);
}
