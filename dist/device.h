/* What a device does for the skeletons. A device only computes on one part: arguments have been
   checked and data has been moved before it is called. All pointers to cells are in its own memory.
   Its work happens in the order of the calls, but may still be going on when they return. */
#ifndef SKEL_DIST_DEVICE_H
#define SKEL_DIST_DEVICE_H

#include "dist/data.h"
#include "dist/stage.h"
#include "dist/tree.h"

/* An element-wise stage over consecutive cells. An output may be exactly an input. */
typedef struct {
    const skel_stage *stage; /* in a fold, NULL takes the first input as it is */
    const skel_stage
        *widening; /* in a fold, may convert the stage's result to the operator's type */
    int64_t grid_cols;
    skel_range cells; /* flat global indices */
    const char *in[SKEL_MAX_FIELDS];
    char *out[SKEL_MAX_FIELDS];
} skel_map_job;

/* Cells in memory. Halos have virtual indices, which go on past the ends of a wrapped axis. */
typedef struct {
    skel_rect rect;
    const char *cells;
    int64_t pitch; /* in elements */
} skel_piece;

enum { SKEL_OWN, SKEL_BEFORE, SKEL_AFTER, SKEL_PIECES };

/* An input container as one part sees it. A part that has the whole container has no halos. */
typedef struct {
    skel_piece piece[SKEL_PIECES];
} skel_field;

enum { SKEL_MAX_SOURCES = 2 * SKEL_MAX_FIELDS };

/* A fold of the state after every step of a pass. The device folds each row of its part in blocks
   of `block` cells, from the part's first column on, and leaves a value for each in `partials`: by
   step, then row, then block. Regions begin at multiples of `block`, a power of two. */
typedef struct {
    const skel_stage *stage,
        *widening;         /* as in skel_map_job; the stage's inputs are the state's first */
    const skel_tree *tree; /* for its operator */
    int64_t block, blocks_per_row;
    char *partials;
} skel_probe;

/* One pass over memory: the stages in turn, `steps` times over. In each step but the first, the
   first `state_count` inputs of the first stage are the last stage's results. */
typedef struct {
    const skel_stage *stages;
    int stage_count, state_count, source_count;
    int64_t first_step, steps;
    int64_t extent[SKEL_AXES]; /* of the whole grid */
    bool wraps[SKEL_AXES];
    int64_t reach[SKEL_AXES]; /* of one step */
    int split_axis;

    skel_rect own; /* the part's cells, which the outputs hold without gaps */
    skel_field source[SKEL_MAX_SOURCES];
    char *out[SKEL_MAX_FIELDS]; /* none overlaps a source */
    const skel_probe *probe;    /* or NULL */

    /* If set, a device that keeps the calling thread busy calls this now and then. */
    void (*poll)(void *context);
    void *poll_context;
} skel_pass;

struct skel_device {
    /* Its own memory, and host memory that it reaches quickly. NULL for the CPU. */
    const skel_space *memory, *pinned;
    bool is_reached_by_mpi;

    /* Either side of a copy may be host memory. */
    void (*fill)(skel_device *device, char *cells, int64_t count, const void *element, size_t size);
    void (*copy)(skel_device *device, char *to, const char *from, size_t bytes);
    void (*map)(skel_device *device, const skel_map_job *job);

    /* Adds the job's cells to the tree, which ends where they begin. */
    void (*fold)(skel_device *device, const skel_map_job *job, skel_tree *tree);

    /* How many of the pass's steps it is best to fuse; the cells are not yet set. */
    int64_t (*choose_depth)(skel_device *device, const skel_pass *pass);

    /* Computes a region of the part. The sources cover all that it depends on. */
    void (*sweep)(skel_device *device, const skel_pass *pass, skel_rect region);

    /* The block that a probe should have, if the part's alignment allows. */
    int64_t (*probe_block)(skel_device *device, const skel_pass *pass);

    /* Folds each of `rows` adjoining rows of `cols` values into `results`, which are in host memory
       (pinned, for a GPU, and there only once it has been waited for). */
    void (*fold_rows)(skel_device *device, const skel_tree *tree, const char *values, int64_t rows,
                      int64_t cols, char *results);

    /* The rest is for GPUs only. */

    /* Goes before `fold`, which then only waits and collects, so that all devices work at once. */
    void (*start_fold)(skel_device *device, const skel_map_job *job, const skel_tree *tree);
    void (*wait)(skel_device *device);

    /* A copy from or to anywhere that runs beside the other work, in no order with it. */
    void (*transfer)(skel_device *device, char *to, const char *from, size_t bytes);
    void (*wait_for_transfers)(skel_device *device);
};

static inline bool skel_is_gpu(const skel_device *device) { return device->memory != NULL; }

#endif
