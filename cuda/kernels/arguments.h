/* The arguments of the kernels. Compiled both as host C and as device code. */
#ifndef SKEL_CUDA_KERNELS_ARGUMENTS_H
#define SKEL_CUDA_KERNELS_ARGUMENTS_H

#ifdef __cplusplus
#include "cuda/kernels/prelude.cuh"
#else
#include <stdint.h>
#endif

#include "dist/order.h"

enum {
    SKEL_GPU_WARP = 32,
    SKEL_GPU_BLOCK = 256,
    SKEL_GPU_THREAD_FOLD = 16,  /* the most values that one thread folds by itself */
    SKEL_GPU_THREAD_PLANES = 8, /* that one thread takes of a cube */
    SKEL_GPU_SORT_TILE = 4096,
    SKEL_GPU_SORT_SHARED_BYTES = 19 << 10,
    SKEL_GPU_COUNTED = 1 << 16, /* the values of a histogram that a block takes */
    SKEL_GPU_SHARED_BINS = 4096,

    SKEL_GPU_FIELDS = 8,
    SKEL_GPU_STAGES = 16,
    SKEL_GPU_RUNS = 80,   /* subtrees in a part of up to 2^40 rows */
    SKEL_GPU_REGIONS = 4, /* the frame round an interior */
    /* What is bound to one stage: its whole containers, then its parameters, then a check. */
    SKEL_GPU_WHOLE_BYTES = 32,
    SKEL_GPU_CHECK_BYTES = 16, /* for the address of a skel_reach_fault */
    SKEL_GPU_STAGE_BYTES = 8 * SKEL_GPU_WHOLE_BYTES + 256 + SKEL_GPU_CHECK_BYTES,
    SKEL_GPU_SWEEP_BYTES = 2176 /* what a launch's 4096 bytes leave for stages and borders */
};

typedef struct {
    int64_t begin, end;
} skel_gpu_range;

typedef struct {
    skel_gpu_range along[2]; /* rows, columns */
} skel_gpu_rect;

typedef struct {
    int64_t first_cell, count, grid_cols, plane_rows, step;
    int32_t is_aligned; /* all inputs and outputs begin at multiples of 16 bytes */
    char *work;
    int64_t work_bytes; /* for each thread */
    const void *in[SKEL_GPU_FIELDS];
    void *out[SKEL_GPU_FIELDS];
    __attribute__((aligned(16))) unsigned char bound[SKEL_GPU_STAGE_BYTES];
} skel_map_arguments;

/* The input is cut into segments, each a whole subtree, and each segment into units that a group of
   lanes folds into one value of out[0]. */
typedef struct {
    skel_map_arguments map;
    int64_t units;
    int32_t group_lanes, rounds; /* a unit is `rounds` vectors for each lane */

    /* Either all segments have one length, or a table gives where each begins. */
    int64_t segment_length, units_per_segment;
    int32_t runs;
    int64_t run_cell[SKEL_GPU_RUNS + 1], run_unit[SKEL_GPU_RUNS + 1];
} skel_fold_arguments;

typedef struct {
    skel_map_arguments map;
    const void *carry;
    void *units;      /* a value for each full unit */
    int32_t is_upper; /* the input has values of the operator's type, and no function applies */
    int32_t inclusive;
} skel_scan_arguments;

/* Cell k of line i is at i * line_pitch + k * cell_pitch. */
typedef struct {
    skel_map_arguments map;
    int64_t lines, length, line_pitch, cell_pitch;
} skel_along_arguments;

/* Rows that follow one another from the cell `ragged_from`. */
typedef struct {
    skel_map_arguments map;
    const int64_t *ends;
    int64_t first_row, rows, ragged_from;
    int64_t longest; /* that is to be folded */
    const void *identity;
} skel_ragged_arguments;

typedef enum {
    SKEL_GPU_NOTE_FLAGS,
    SKEL_GPU_COMPACT,
    SKEL_GPU_COPY_BRICK,
    SKEL_GPU_TAKE,
    SKEL_GPU_CLEAR_CLAIMS,
    SKEL_GPU_CLAIM,
    SKEL_GPU_PUT,
    SKEL_GPU_COUNT_BINS
} skel_move_step;

typedef struct {
    skel_move_step step;
    int64_t count, size;
    char *to;
    const char *from, *others, *indices;
    uint64_t index_size;
    skel_gpu_range wanted; /* the cells that are marked or written, or the bins */
    uint32_t *words;       /* of marks or claims */
    int64_t *counts;
    int64_t extent[3], to_pitch[3], from_pitch[3]; /* of a brick */
} skel_move_arguments;

typedef struct {
    void *keys[2], *payloads[2]; /* from and to */
    uint64_t key_size, payload_size;
    int32_t numbers_payload, shift;
    skel_order order;
    int64_t count;
    int64_t *places; /* by digit and then tile: counts, which are then summed */
    unsigned long long *varying;
} skel_sort_arguments;

/* A container and its halos, by ranges of the split axis. The first piece is the part's own. */
typedef struct {
    const void *cells[3];
    skel_gpu_range range[3];
} skel_gpu_field;

typedef struct {
    uint8_t rule;
    uint8_t function; /* its position among the kernel's border functions */
    uint16_t offset;  /* of the constant, or of what is bound to the function */
} skel_gpu_side;

typedef struct {
    int32_t radius[3];
    skel_gpu_side side[3][2];
} skel_gpu_input;

typedef struct {
    void *partials;                          /* from the launch's first step on */
    skel_gpu_rect region;                    /* the cells to record */
    int64_t origin[2], rows, blocks_per_row; /* of the part */
    int32_t block;
    uint32_t bound_at;
} skel_gpu_probe;

typedef struct {
    int64_t extent[2], first_step;
    int32_t steps, state_count, split_axis;
    int32_t wraps[2];
    int32_t goes_on[2]; /* cells beyond the ends are computed, rather than taken from the borders */
    int32_t radius[SKEL_GPU_STAGES][2], reach[2];

    skel_gpu_field source[2 * SKEL_GPU_FIELDS];
    void *out[SKEL_GPU_FIELDS];
    int64_t out_begin; /* on the split axis */

    skel_gpu_rect region[SKEL_GPU_REGIONS];
    uint32_t first_tile[SKEL_GPU_REGIONS + 1];
    int32_t tile[2];
    int32_t
        skipped_cols; /* at the left of the first region, so that its tiles begin at whole blocks */

    /* In shared memory: windows of one shape, at these offsets. Levels alternate between two sets.
     */
    int32_t margin[2], pitch;
    uint32_t source_window[2 * SKEL_GPU_FIELDS], result_window[2][SKEL_GPU_FIELDS];

    skel_gpu_probe probe;
    uint32_t inputs_at; /* where `bound` has a skel_gpu_input for each input of each stage */
    __attribute__((aligned(16))) unsigned char bound[SKEL_GPU_SWEEP_BYTES];
} skel_sweep_arguments;

typedef struct {
    skel_gpu_range along[3]; /* rows, columns, planes */
} skel_gpu_brick;

/* A part's own cells, and then the low and high slab on each axis, which fill up `outer`. */
typedef struct {
    skel_gpu_brick own, outer;
    const void *cells[7];
} skel_gpu_framed;

typedef struct {
    int64_t extent[3], step;
    int32_t wraps[3];
    uint32_t tiles[2], inputs_at;
    skel_gpu_brick own, region;
    skel_gpu_brick interior; /* the cells whose neighbours are all the part's own */
    skel_gpu_framed source[SKEL_GPU_FIELDS];
    void *out[SKEL_GPU_FIELDS];
    __attribute__((aligned(16))) unsigned char bound[SKEL_GPU_SWEEP_BYTES];
} skel_brick_arguments;

#endif
