/* Sorting a bundle of consecutive strokes by the tiles that they touch. */
#ifndef SKEL_OMP_SPLAT_BINS_H
#define SKEL_OMP_SPLAT_BINS_H

#include "omp/splat_canvas.h"

enum { SKEL_BUNDLE_STROKES = 1 << 14, SKEL_BUNDLE_ENTRIES = 4 * SKEL_BUNDLE_STROKES };

/* A bin is a square of 2^coarseness tiles a side: one tile, unless the boxes are so large that
   their entries would not fit. */
typedef struct {
    int coarseness;
    int64_t bin_cols;
    float cost; /* of an average entry, in dabs */
    uint16_t entries[SKEL_BUNDLE_ENTRIES];
    uint32_t starts[]; /* bin b has the entries from starts[b] up to starts[b + 1] */
} skel_bins;

size_t skel_bins_bytes(const skel_patched *image);

enum { SKEL_BINNING_SCRATCH_BYTES = 10 * SKEL_BUNDLE_STROKES };

void skel_bins_fill(skel_bins *bins, const skel_patched *image, const skel_box *boxes, int count,
                    char *scratch);

/* The entries of the strokes that may touch a tile, in order. */
static inline skel_range skel_entries_for(const skel_bins *bins, int64_t row, int64_t col) {
    const int64_t bin = (row >> bins->coarseness) * bins->bin_cols + (col >> bins->coarseness);
    return (skel_range){bins->starts[bin], bins->starts[bin + 1]};
}

#endif
