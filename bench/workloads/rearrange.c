/* Pooling, transposing, rotating and moving partitions, against plain loops. */
#include "bench/baseline/rearrange.h"
#include "bench/baseline/irregular.h"
#include "ordered_calls.h"
#include "sequence.h"

#include <string.h>

/* The inputs of pooling are whole numbers, so that a mean is exact in any order. */
static void create_pooled(trial *t, int window, int stride) {
    t->libskel.x = new_whole_floats(t->shape, 1);
    t->libskel.out = skel_matrix(float, skel_pooled(t->shape.rows, window, stride),
                                 skel_pooled(t->shape.cols, window, stride));
}

/* Windows that do not overlap need no halo if every rank's rows begin with one. */
static void mirror_pooled(trial *t, int window, int stride) {
    const bool is_aligned = window == stride && t->shape.rows % (stride * skel_ranks()) == 0;
    t->baseline.x = slab_copy_of(t->libskel.x, is_aligned ? 0 : window - 1, 0);
    slab_layout layout = t->baseline.x.layout;
    const int64_t end = (layout.first_row + layout.rows + stride - 1) / stride,
                  rows = skel_rows(t->libskel.out);
    layout.first_row = (layout.first_row + stride - 1) / stride;
    layout.rows = (end < rows ? end : rows) - layout.first_row;
    layout.cols = skel_cols(t->libskel.out);
    layout.halo_rows = 0;
    t->baseline.out = slab_new(layout);
}

#define POOLING(name, side, step, call, ...)                                                       \
    static void create_##name(trial *t) { create_pooled(t, side, step); }                          \
    static void mirror_##name(trial *t) { mirror_pooled(t, side, step); }                          \
    static void name##_libskel(trial *t) {                                                         \
        call(t->libskel.out, __VA_ARGS__, t->libskel.x, .window = (side), .stride = (step));       \
    }                                                                                              \
    static void name##_baseline(trial *t) { baseline_##name(&t->baseline.out, &t->baseline.x); }   \
    static const workload name = {GIGACELLS,      create_##name,   mirror_##name,                  \
                                  name##_libskel, name##_baseline, .agree = same_out_sequence};

SKEL_FN(float, sixteenth, (in(float, x)), { return 0.0625f * x; })

POOLING(max_of_2_by_2, 2, 2, skel_pool, skel_max)
POOLING(max_of_3_by_3, 3, 2, skel_pool, skel_max)
POOLING(max_of_7_by_7, 7, 1, skel_pool, skel_max)
POOLING(mean_of_4_by_4, 4, 4, skel_map_pool, skel_sum, sixteenth())

static void create_transposed(trial *t) {
    create_x(t);
    t->libskel.out = skel_matrix(float, t->shape.cols, t->shape.rows);
}
static void mirror_transposed(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 0, 0);
    t->baseline.out = slab_room_for(t->libskel.out);
    if (skel_ranks() == 1) return;
    t->baseline.state[0] = slab_blank_like(&t->baseline.x);
    t->baseline.state[1] = slab_blank_like(&t->baseline.out);
}
static void transpose_libskel(trial *t) { skel_transpose(t->libskel.out, t->libskel.x); }
static void transpose_baseline(trial *t) {
    baseline_transpose(&t->baseline.out, &t->baseline.x, &t->baseline.state[0],
                       &t->baseline.state[1]);
}
static const workload transpose = {GIGABYTES(8),      create_transposed,  mirror_transposed,
                                   transpose_libskel, transpose_baseline, .agree = same_out};

/* For workloads whose `out` is like `x`. */
#define MOVING(name, create)                                                                       \
    static const workload name = {GIGABYTES(8),   create,          mirror_containers,              \
                                  name##_libskel, name##_baseline, .agree = same_out};

static void rows_libskel(trial *t) { skel_rotate_rows(t->libskel.out, t->libskel.x, 1); }
static void rows_baseline(trial *t) {
    baseline_rotate_rows(&t->baseline.out, &t->baseline.x, &(int32_t){1}, 0);
}
MOVING(rows, create_x_out)

static void cols_libskel(trial *t) { skel_rotate_cols(t->libskel.out, t->libskel.x, 1); }
static void cols_baseline(trial *t) {
    const int64_t last = t->shape.rows - 1;
    baseline_move_rows(&t->baseline.out, &t->baseline.x, (row_move[]){{1, 0, last}, {0, last, 1}},
                       2);
}
MOVING(cols, create_x_out)

/* The skew with which Cannon's algorithm begins. */
SKEL_FN(int32_t, skew, (index(k), param(int64_t, length)), { return (int32_t)(k % length); })

static void create_skewed(trial *t, int64_t lines, int64_t length) {
    create_x_out(t);
    t->libskel.y = skel_array(int32_t, lines);
    skel_map_index(t->libskel.y, skew(length));
}

static void each_row_libskel(trial *t) {
    skel_rotate_rows(t->libskel.out, t->libskel.x, t->libskel.y);
}
static void create_each_row(trial *t) {
    create_skewed(t, t->shape.rows, t->shape.cols);
    each_row_libskel(t); /* which splits the amounts like the rows */
}
static void each_row_baseline(trial *t) {
    baseline_rotate_rows(&t->baseline.out, &t->baseline.x, t->baseline.y.cells, 1);
}
MOVING(each_row, create_each_row)

static void create_each_col(trial *t) { create_skewed(t, t->shape.cols, t->shape.rows); }
static void each_col_libskel(trial *t) {
    skel_rotate_cols(t->libskel.out, t->libskel.x, t->libskel.y);
}
static void each_col_baseline(trial *t) {
    baseline_rotate_each_col(&t->baseline.out, &t->baseline.x, t->baseline.y.cells);
}
MOVING(each_col, create_each_col)

enum { PARTITIONS = 4 };
static const int64_t TARGETS[PARTITIONS] = {2, 0, 3, 1};

static void move_partitions(trial *t, bool broadcasts) {
    const int64_t length = t->shape.rows / PARTITIONS;
    row_move moves[PARTITIONS];
    for (int k = 0; k < PARTITIONS; k++)
        moves[k] = (row_move){TARGETS[k] * length, broadcasts ? 0 : k * length, length};
    baseline_move_rows(&t->baseline.out, &t->baseline.x, moves, PARTITIONS);
}

static void permute_libskel(trial *t) {
    skel_permute_partitions(t->libskel.out, t->libskel.x, PARTITIONS, TARGETS);
}
static void permute_baseline(trial *t) { move_partitions(t, false); }
MOVING(permute, create_x_out)

static void broadcast_libskel(trial *t) {
    skel_broadcast_partition(t->libskel.out, t->libskel.x, PARTITIONS, 0);
}
static void broadcast_baseline(trial *t) { move_partitions(t, true); }
MOVING(broadcast, create_x_out)

/* A prime above the number of rows visits them all. */
SKEL_FN(int64_t, scattered, (index(k), param(int64_t, rows)), { return k * 2147483647 % rows; })

static void create_shuffle(trial *t) {
    create_x_out(t);
    t->libskel.y = skel_array(int64_t, t->shape.rows);
    skel_map_index(t->libskel.y, scattered(t->shape.rows));
}
static void shuffle_libskel(trial *t) {
    skel_permute_partitions(t->libskel.out, t->libskel.x, t->shape.rows, t->baseline.y.cells);
}
static void shuffle_baseline(trial *t) {
    baseline_permute_rows(&t->baseline.out, &t->baseline.x, t->baseline.y.cells);
}
MOVING(shuffle, create_shuffle)

/* Here `y` is libskel's buffer. */
static void mirror_gathered(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 0, 0);
    t->baseline.y = slab_room_for_all(t->libskel.x);
    t->baseline.out = slab_room_for_all(t->libskel.x);
}
static void gather_libskel(trial *t) { skel_all_gather(t->libskel.x, t->baseline.y.cells); }
static void gather_baseline(trial *t) {
    const row_move all = {0, 0, t->shape.rows};
    if (skel_ranks() == 1)
        baseline_move_rows(&t->baseline.out, &t->baseline.x, &all, 1);
    else
        baseline_gather_all(&t->baseline.out, &t->baseline.x);
}
static bool same_buffers(trial *t) {
    return memcmp(t->baseline.y.cells, t->baseline.out.cells,
                  (size_t)slab_cells(&t->baseline.out) * sizeof(float)) == 0;
}
static const workload gather = {GIGABYTES(4),   create_x,        mirror_gathered,
                                gather_libskel, gather_baseline, .agree = same_buffers};

/* clang-format off */
#define SQUARE MATRIX(4096, 4096), LEVEL
#define ODD    MATRIX(5003, 3001), LEVEL
static const bench_case cases[] = {
    {"pool-2",              &max_of_2_by_2,  SQUARE},
    {"pool-3",              &max_of_3_by_3,  SQUARE},
    {"pool-7-sliding",      &max_of_7_by_7,  ODD},
    {"pool-mean",           &mean_of_4_by_4, SQUARE},
    {"transpose",           &transpose,      SQUARE},
    {"transpose-tall",      &transpose,      MATRIX(1 << 22, 3), LEVEL},
    {"transpose-flat",      &transpose,      MATRIX(3, 1 << 22), LEVEL},
    {"rotate-rows",         &rows,           SQUARE},
    {"rotate-cols",         &cols,           SQUARE},
    {"rotate-each-row",     &each_row,       ODD},
    {"rotate-each-col",     &each_col,       ODD, .one_rank = true},
    {"partition-permute",   &permute,        SQUARE},
    {"partition-rows",      &shuffle,        MATRIX(400000, 37), LEVEL, .one_rank = true},
    {"partition-broadcast", &broadcast,      SQUARE},
    {"all-gather",          &gather,         ODD},
};
/* clang-format on */

REGISTER_CASES(cases, 105)
