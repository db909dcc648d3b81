/* What a device does for the skeletons. A device only computes on one part: arguments have been
   checked and data has been moved before it is called. All pointers to cells are in its own memory.
   Its work happens in the order of the calls, but may still be going on when they return. */
#ifndef SKEL_DIST_DEVICE_H
#define SKEL_DIST_DEVICE_H

#include "dist/data.h"
#include "dist/order.h"
#include "dist/settings.h"
#include "dist/stage.h"
#include "dist/tree.h"

/* An element-wise stage over consecutive cells. An output may be exactly an input. */
typedef struct {
    const skel_stage *stage; /* in a fold, NULL takes the first input as it is */
    const skel_stage
        *widening; /* in a fold, may convert the stage's result to the operator's type */
    int64_t grid_cols, plane_rows; /* the latter only in a cube */
    int64_t step;
    skel_range cells; /* flat global indices */
    const char *in[SKEL_MAX_FIELDS];
    char *out[SKEL_MAX_FIELDS];
    skel_whole whole[SKEL_MAX_WHOLES]; /* the containers that are bound to the stage */
} skel_map_job;

static inline int skel_job_inputs(const skel_map_job *job) {
    return job->stage ? job->stage->input_count : 1;
}

/* The job for some of its cells, as far as the inputs go. Without a stage, they have `size` bytes.
 */
static inline skel_map_job skel_job_for(const skel_map_job *job, skel_range cells, size_t size) {
    skel_map_job part = *job;
    part.cells = cells;
    for (int k = 0; k < skel_job_inputs(job); k++)
        part.in[k] += (size_t)(cells.begin - job->cells.begin) *
                      (job->stage ? job->stage->input[k].type->size : size);
    return part;
}

/* Rows of varying lengths, laid end to end: row `rows.begin + k` ends at cell ends[k]. */
typedef struct {
    skel_range rows;
    int64_t first_cell; /* where the first begins */
    const int64_t *ends;
} skel_ragged;

/* A stable sort in place. The payload moves with the keys, and has 0, 4 or 8 bytes for each. */
typedef struct {
    char *keys, *payload;
    size_t key_size, payload_size;
    bool numbers_payload; /* it starts as 0, 1, 2, ..., whatever it holds */
    skel_order order;
    int64_t count;
} skel_sort_job;

/* to[k] = from[indices[k]], or to[indices[k]] = from[k]. The indices are valid. */
typedef struct {
    char *to;
    const char *from;
    const char *others; /* in a gather, a negative index i stands for others[~i] */
    size_t size;
    const char *indices;
    size_t index_size;
    int64_t count;
    size_t source_bytes; /* of `from` in a gather, or 0 if unknown */
} skel_index_job;

/* Cells in memory. Halos have virtual indices, which go on past the ends of a wrapped axis. */
typedef struct {
    union {
        skel_brick brick;
        skel_rect rect;
    };
    const char *cells;
    int64_t pitch; /* in elements */
} skel_piece;

/* Cells without gaps. */
static inline skel_piece skel_piece_of(skel_brick brick, const char *cells) {
    return (skel_piece){{brick}, cells, skel_length(brick.cols)};
}

enum {
    SKEL_OWN,
    SKEL_BEFORE,
    SKEL_AFTER,
    SKEL_PIECES_IN_ROWS,
    SKEL_PIECES = 1 + 2 * SKEL_BRICK_AXES
};

/* An input container as one part sees it: its own cells, and slabs that frame them. Those on a
   slower axis take the corners. There are none on an axis that the part has in full. */
typedef struct {
    int count;
    skel_piece piece[SKEL_PIECES];
} skel_field;

/* Copies a brick's cells between any pitches, which count elements. Columns have no gaps. */
typedef struct {
    char *to;
    const char *from;
    size_t size;
    int64_t extent[SKEL_BRICK_AXES], to_pitch[SKEL_BRICK_AXES], from_pitch[SKEL_BRICK_AXES];
} skel_brick_copy;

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
    /* Only for the CPU and one stage: just the last step is folded, as the first of the pass. The
       second half of the inputs are then the same fields as the first, a step earlier. */
    bool is_residual;
} skel_probe;

/* One pass over memory: the stages in turn, `steps` times over. In each step but the first, the
   first `state_count` inputs of the first stage are the last stage's results. */
typedef struct {
    const skel_stage *stages;
    int stage_count, state_count, source_count;
    int64_t first_step, steps;
    int64_t extent[SKEL_BRICK_AXES]; /* of the whole grid */
    bool wraps[SKEL_BRICK_AXES];
    int64_t reach[SKEL_BRICK_AXES]; /* of one step */
    int split_axis;
    bool is_in_blocks;

    skel_brick own; /* the part's cells, which the outputs hold without gaps */
    skel_field source[SKEL_MAX_SOURCES];
    char *out[SKEL_MAX_FIELDS]; /* none overlaps a source */
    const skel_probe *probe;    /* or NULL */

    /* If set, a device that keeps the calling thread busy calls this now and then. */
    void (*poll)(void *context);
    void *poll_context;
} skel_pass;

static inline skel_brick skel_pass_grid(const skel_pass *pass) {
    return (skel_brick){{{0, pass->extent[SKEL_ROWS]},
                         {0, pass->extent[SKEL_COLS]},
                         {0, pass->extent[SKEL_PLANES]}}};
}

static inline bool skel_is_on_cube(const skel_pass *pass) {
    return pass->split_axis == SKEL_PLANES;
}

struct skel_device {
    /* Its own memory, and host memory that it reaches quickly. NULL for the CPU. */
    const skel_space *memory, *pinned;
    bool is_reached_by_mpi;

    /* Either side of a copy may be host memory. */
    void (*fill)(skel_device *device, char *cells, int64_t count, const void *element, size_t size);
    void (*copy)(skel_device *device, char *to, const char *from, size_t bytes);
    void (*copy_brick)(skel_device *device, const skel_brick_copy *job); /* within its memory */
    void (*map)(skel_device *device, const skel_map_job *job);

    /* Adds the job's cells to the tree, which ends where they begin. */
    void (*fold)(skel_device *device, const skel_map_job *job, skel_tree *tree);

    /* How many of the pass's steps it is best to fuse; the cells are not yet set. */
    int64_t (*choose_depth)(skel_device *device, const skel_pass *pass);

    /* Computes a region of the part. The sources cover all that it depends on. */
    void (*sweep)(skel_device *device, const skel_pass *pass, skel_brick region);

    /* The block that a probe should have, if the part's alignment allows. */
    int64_t (*probe_block)(skel_device *device, const skel_pass *pass);

    /* Folds each of `rows` adjoining rows of `cols` values into `results`, which are in host memory
       (pinned, for a GPU, and there only once it has been waited for). */
    void (*fold_rows)(skel_device *device, const skel_tree *tree, const char *values, int64_t rows,
                      int64_t cols, char *results);

    /* Folds each row of the job's cells, or each column, into out[0]. */
    void (*fold_along)(skel_device *device, const skel_map_job *job, const skel_op *op,
                       bool each_row);

    /* Folds each row of `values`, which begin with the first, that has at most `longest` cells into
     * `results`. */
    void (*fold_ragged)(skel_device *device, const skel_op *op, const char *values,
                        skel_ragged rows, int64_t longest, char *results);

    /* Scans the job's cells, as an array of their own, into out[0]. `carry`, which is in host
       memory, takes the place of the identity. */
    void (*scan)(skel_device *device, const skel_map_job *job, const skel_op *op, const void *carry,
                 bool inclusive);

    /* Notes which cells the stage, which gives a bool, is true for, and returns how many. The marks
       are to be handed back. */
    int64_t (*mark)(skel_device *device, const skel_map_job *job, skel_memory *marks);

    /* Packs the marked ones among `cells`; for a NULL `from`, their numbers as int64_t. */
    void (*compact)(skel_device *device, const skel_memory *marks, skel_range cells, char *to,
                    const char *from, size_t size);

    /* A map whose cells lie in ragged rows, each of which has one of them or lies between two. */
    void (*expand)(skel_device *device, const skel_map_job *job, skel_ragged rows);

    void (*sort)(skel_device *device, const skel_sort_job *job);
    void (*take)(skel_device *device, const skel_index_job *job);

    /* Only for the indices within `wanted`, whose first `to` points at. Of equals, the last wins.
     */
    void (*put)(skel_device *device, const skel_index_job *job, skel_range wanted);

    /* Adds one to counts[b], in host memory, for each value b of the job that is below `bins`. The
       values are int32_t or int64_t. */
    void (*count_bins)(skel_device *device, const skel_map_job *job, size_t size, int64_t *counts,
                       int64_t bins);

    const struct skel_painter *painter;       /* dist/splat.h */
    const struct skel_rearranger *rearranger; /* dist/rearrange.h */

    /* The rest is for GPUs only. */

    size_t memory_bytes;
    size_t (*free_bytes)(skel_device *device);

    /* Goes before `fold`, which then only waits and collects, so that all devices work at once. */
    void (*start_fold)(skel_device *device, const skel_map_job *job, const skel_tree *tree);
    void (*wait)(skel_device *device);

    /* A copy from or to anywhere that runs beside the other work, in no order with it. */
    void (*transfer)(skel_device *device, char *to, const char *from, size_t bytes);
    void (*wait_for_transfers)(skel_device *device);
};

static inline bool skel_is_gpu(const skel_device *device) { return device->memory != NULL; }

/* Waits, so that the host may read or reuse its side at once. */
static inline void skel_copy_now(skel_device *device, char *to, const char *from, size_t bytes) {
    device->copy(device, to, from, bytes);
    if (skel_is_gpu(device)) device->wait(device);
}

/* A copy in the device's memory, which is to be handed back. */
static inline skel_memory skel_upload(skel_device *device, const void *from, size_t bytes) {
    const skel_memory memory = skel_memory_borrow(device->memory, bytes, 1);
    skel_copy_now(device, memory.bytes, from, bytes);
    return memory;
}

/* Adds the job's cells to the tree, and waits for that. */
static inline void skel_fold_job(skel_device *device, const skel_map_job *job, skel_tree *tree) {
    if (skel_is_gpu(device)) device->start_fold(device, job, tree);
    device->fold(device, job, tree);
}

/* The working memory that a call should keep within: SKEL_BUDGET, or a default. */
static inline int64_t skel_budget(const skel_device *device) {
    if (skel_settings.budget) return skel_settings.budget;
    return skel_is_gpu(device) ? (int64_t)device->memory_bytes / 16 : 256 << 20;
}

#endif
