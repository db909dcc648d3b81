/* How the CPU cuts a pass into tiles, and lays out the memory in which a thread works on one.

   A pass has levels: one per stage and step. A tile is a strip of columns, and a wavefront moves
   down it in batches of rows. For each batch every level in turn computes those rows that the level
   before has made possible. Levels between the first and the last live in shared buffers, each a
   few rows above the one it is computed from, so that a new row replaces one that has just been
   read for the last time, and the rows in use stay in cache. Tiles overlap by what the
   levels reach, and so are independent. */
#ifndef SKEL_OMP_PLAN_H
#define SKEL_OMP_PLAN_H

#include "omp/kernel.h"

#include "omp/tasks.h"

typedef struct {
    size_t offset; /* in the thread's scratch */
    int64_t pitch, size;
} skel_level_buffer;

typedef struct {
    const skel_pass *pass;
    skel_kernel kernels[SKEL_MAX_STAGES];
    skel_rect region;
    skel_work work;
    int threads;
    bool streams; /* the last level's results */
    bool looks_ahead;

    int64_t strips, bands, strip_granule;
    int64_t batch_rows;
    bool resident; /* a tile is one batch, and levels alternate between two halves of the buffers */
    bool goes_on[SKEL_AXES]; /* see skel_setting */

    int64_t live_rows, buffer_rows; /* rows move up when the live ones reach a buffer's end */
    int64_t margin;                 /* columns of a buffer to the left of its strip */
    int buffer_count;
    skel_level_buffer buffers[SKEL_MAX_STAGES * SKEL_MAX_FIELDS];
    unsigned char buffer_of[SKEL_MAX_STAGES][SKEL_MAX_FIELDS]; /* by stage and result */

    /* For an input that cannot be read where it is, because it needs ghosts or halos. */
    size_t staging_offset[SKEL_MAX_FIELDS];
    size_t probe_offset, scratch_bytes;
} skel_wave_plan;

static inline int64_t skel_level_count(const skel_pass *pass) {
    return pass->steps * pass->stage_count;
}

/* How many rows above its inputs a stage's results go. SKEL_TAPS writes a batch in any order. */
static inline int64_t skel_skew(const skel_stage *stage, int64_t batch_rows) {
    return stage->radius[SKEL_ROWS] + (stage->is_taps ? batch_rows : 1);
}

/* The fewest elements of this size that fill whole cache lines. */
static inline int64_t skel_line_cells(int64_t size) {
    return SKEL_CACHE_LINE >> __builtin_ctzll((uint64_t)size | SKEL_CACHE_LINE);
}

/* Rounds up to whole cache lines of such elements. */
static inline int64_t skel_in_lines(int64_t cells, int64_t size) {
    return (cells + skel_line_cells(size) - 1) & -skel_line_cells(size);
}

/* The bytes to skip in aligned memory so that the cell after a margin is aligned. The margins on
   the right of one row and on the left of the next may then share a line. */
static inline int64_t skel_indent(int64_t margin, int64_t size) {
    return (skel_in_lines(margin, size) - margin) * size;
}

/* A pitch for rows of `cols` cells that keeps them aligned and spreads them over the cache's sets.
 */
static inline int64_t skel_pitch_for(int64_t cols, int64_t size) {
    const int64_t pitch = skel_in_lines(cols, size);
    return pitch * size % 512 == 0 ? pitch + skel_line_cells(size) : pitch;
}

/* As skel_threads_for, but a further thread must first fetch the plan from another core's cache. */
int skel_threads_for_pass(skel_work work);

/* Whether the part's inputs and results stay in some cache from pass to pass. */
bool skel_pass_is_cached(const skel_pass *pass);

/* Whether the last level should stream its results; see skel_block. */
bool skel_pass_streams(const skel_pass *pass, int64_t cells_per_thread, int64_t tile_cols);

/* Computes one tile. The context is the plan. */
void skel_wavefront_run(const void *context, int64_t tile, skel_worker worker);

#endif
