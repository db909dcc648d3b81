/* A pass over a cube on the CPU.

   A tile is a rectangle of rows and columns through a band of planes. A wavefront moves through the
   band, and for each plane every level in turn computes the plane that the level before has made
   possible. Each input of each level has a ring of the planes that it still needs. Tiles overlap by
   what the levels reach, and so are independent. */
#ifndef SKEL_OMP_CUBE_H
#define SKEL_OMP_CUBE_H

#include "omp/kernel.h"
#include "omp/tasks.h"

typedef struct {
    size_t offset; /* within a step's rings */
    int64_t slots, pitch, plane_cells;
} skel_ring;

typedef struct {
    const skel_pass *pass;
    skel_kernel kernels[SKEL_MAX_STAGES];
    skel_brick region;
    int64_t tiles[SKEL_BRICK_AXES], col_granule;
    bool goes_on[SKEL_AXES]; /* see skel_setting */
    bool streams;            /* the last level's results */

    int64_t margin[SKEL_AXES]; /* of a ring's planes before their tile */
    skel_ring rings[SKEL_MAX_STAGES][SKEL_MAX_FIELDS];
    size_t step_bytes;   /* the rings of one step */
    size_t table_offset; /* in the scratch: for each input, where its planes are */
} skel_cube_plan;

int64_t skel_cube_depth(const skel_pass *pass);
void skel_cube_sweep(const skel_pass *pass, skel_brick region);

/* Computes one tile. The context is the plan. */
void skel_cube_run(const void *context, int64_t tile, skel_worker worker);

#endif
