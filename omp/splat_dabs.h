/* Drawing on one strip of a tile. Boxes become a flat list of dabs, so that small ones leave the
   brush's loop no branch to mispredict. */
#ifndef SKEL_OMP_SPLAT_DABS_H
#define SKEL_OMP_SPLAT_DABS_H

#include "omp/kernel.h"
#include "omp/splat_bins.h"

enum { SKEL_BOXES_AT_ONCE = 64 };

/* A thread's working memory. */
typedef struct {
    int32_t rows[SKEL_TILE_PATCHES][SKEL_PATCH_CELLS], cols[SKEL_TILE_PATCHES][SKEL_PATCH_CELLS];
    uint32_t list[SKEL_BOXES_AT_ONCE * SKEL_TILE_PATCHES];
    uint32_t margins[SKEL_BOXES_AT_ONCE * SKEL_TILE_PATCHES];
    skel_dabs dabs;
    skel_brush_loop *loop;
    size_t record_bytes;
    skel_box frame;
} skel_easel;

/* `brush` is the canvas's. */
void skel_easel_set_up(skel_easel *easel, const skel_patched *image, const skel_kernel *brush,
                       skel_range patch_rows, int64_t tile_col);

/* Draws the strokes with these numbers. */
void skel_easel_draw(skel_easel *easel, skel_strokes bundle, const uint16_t *entries,
                     int64_t count);

#endif
