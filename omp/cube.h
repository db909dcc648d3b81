/* A pass over a cube on the CPU.

   A tile is a rectangle of rows and columns through a band of planes. A wavefront moves through the
   band, and for each plane every level in turn computes the plane that the level before has made
   possible. Results that go from level to level share a ring of planes: a new plane replaces the
   oldest that it is computed from, a few rows higher, so that a row is written where one has just
   been read for the last time. Any other input has a ring for each level. Tiles overlap by what the
   levels reach, and so are independent. */
#ifndef SKEL_OMP_CUBE_H
#define SKEL_OMP_CUBE_H

#include "omp/kernel.h"
#include "omp/tasks.h"

typedef struct {
    size_t offset, step_bytes; /* in the scratch, and on to the next step's ring */
    int64_t slots, pitch, plane_cells;
    int64_t rows_above; /* the tile, in the first level */
} skel_ring;

typedef struct {
    const skel_pass *pass;
    skel_kernel kernels[SKEL_MAX_STAGES];
    skel_brick region;
    int64_t tiles[SKEL_BRICK_AXES], col_granule;
    bool goes_on[SKEL_AXES]; /* see skel_setting */
    bool streams;            /* the last level's results */
    bool looks_ahead;

    int64_t margin; /* columns of a ring to the left of its tile */
    skel_ring rings[SKEL_MAX_STAGES][SKEL_MAX_FIELDS];
    size_t table_offset; /* in the scratch: for each input, where its planes are */
} skel_cube_plan;

/* Whether an input is, at least after the first step, a result of the level before. */
static inline bool skel_is_handed_on(const skel_pass *pass, const skel_input *input) {
    return input->source < pass->state_count;
}

/* How far the newest plane of input k's ring is beyond the one that the stage computes. */
static inline int64_t skel_planes_ahead(const skel_pass *pass, const skel_stage *stage, int k) {
    const skel_input *input = &stage->input[k];
    return (skel_is_handed_on(pass, input) ? stage->radius : input->radius)[SKEL_PLANES];
}

int64_t skel_cube_depth(const skel_pass *pass);
void skel_cube_sweep(const skel_pass *pass, skel_brick region);

/* Computes one tile. The context is the plan. */
void skel_cube_run(const void *context, int64_t tile, skel_worker worker);

#endif
