/* The CPU's copy of a canvas, in patches. A tile's rows are fetched when they are first drawn on.
 */
#ifndef SKEL_OMP_SPLAT_CANVAS_H
#define SKEL_OMP_SPLAT_CANVAS_H

#include "dist/splat.h"

enum { SKEL_TILE_SHIFT = 7, SKEL_TILE_SIDE = 1 << SKEL_TILE_SHIFT };
enum { SKEL_TILE_PATCHES = SKEL_TILE_SIDE / SKEL_PATCH_SIDE }; /* along a side */

/* Patches and tiles count from the canvas's first cell. */
typedef struct {
    const skel_canvas *canvas;
    int64_t patch_rows, tile_rows, tile_cols;
    int64_t patch_bytes, pitch;
    char *patches;
    bool *is_fetched; /* by row of patches, then column of tiles */
} skel_patched;

/* Takes its memory on the first call for a canvas. */
skel_patched skel_patched_of(skel_canvas *canvas);

/* Returns the first patch of those rows in a column of tiles. */
char *skel_patched_fetch(const skel_patched *image, skel_range patch_rows, int64_t tile_col);

void skel_cpu_finish_canvas(skel_device *device, skel_canvas *canvas);

#endif
