/* The arguments of the splat kernels. Compiled both as host C and as device code. */
#ifndef SKEL_CUDA_KERNELS_SPLAT_ARGUMENTS_H
#define SKEL_CUDA_KERNELS_SPLAT_ARGUMENTS_H

#include "cuda/kernels/arguments.h"
#include "dist/splat_pass.h"

enum { SKEL_GPU_TILE_SIDE = 16 }; /* so that a block has a thread for each cell */

/* The map's count and outputs are the strokes', and its first cell is that of the inputs. */
typedef struct {
    skel_map_arguments map;
    skel_splat_pass pass;
    int64_t first_position;
} skel_place_arguments;

typedef struct {
    skel_box frame; /* the canvas, whose tiles are numbered row by row */
    int32_t tile_cols;
    void *cells;

    skel_box *boxes;
    void *records;
    int64_t strokes;
    int64_t *ends; /* of each stroke's entries */

    int64_t first_entry, entries; /* of a batch */
    uint32_t *tile_of, *stroke_of;
    __attribute__((aligned(16))) unsigned char bound[SKEL_GPU_STAGE_BYTES];
} skel_tile_arguments;

#endif
