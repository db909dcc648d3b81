#include "rearrange.h"

#include <mpi.h>
#include <string.h>

static inline int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }

#define DEFINE_POOL(name, window, stride, join)                                                    \
    void name(const slab *out, const slab *x) {                                                    \
        if (x->ranks > 1 && x->layout.halo_rows) slab_exchange(x, false);                          \
        const int64_t skipped = out->layout.first_row * (stride)-x->layout.first_row;              \
        const int64_t pitch = x->pitch, cols = out->layout.cols;                                   \
        _Pragma("omp parallel for") for (int64_t i = 0; i < out->layout.rows; i++) {               \
            const float *restrict from = slab_row(x, skipped + i * (stride));                      \
            float *restrict to = slab_row(out, i);                                                 \
            for (int64_t j = 0; j < cols; j++) {                                                   \
                float value = join##_FIRST(from[j * (stride)]);                                    \
                _Pragma("GCC unroll 64") for (int k = 1; k < (window) * (window); k++) value =     \
                    join(value, from[k / (window)*pitch + j * (stride) + k % (window)]);           \
                to[j] = value;                                                                     \
            }                                                                                      \
        }                                                                                          \
    }
#define LARGER_FIRST(x) (x)
#define LARGER(a, x) ((x) > (a) ? (x) : (a))
#define ADD_SHARE_FIRST(x) (0.0625f * (x))
#define ADD_SHARE(a, x) ((a) + 0.0625f * (x))

DEFINE_POOL(baseline_max_of_2_by_2, 2, 2, LARGER)
DEFINE_POOL(baseline_max_of_3_by_3, 3, 2, LARGER)
DEFINE_POOL(baseline_max_of_7_by_7, 7, 1, LARGER)
DEFINE_POOL(baseline_mean_of_4_by_4, 4, 4, ADD_SHARE)

/* Rank r has the rows from bounds[r] up to bounds[r + 1]. */
static void find_bounds(const slab *grid, int64_t *bounds) {
    const int64_t end = grid->layout.first_row + grid->layout.rows;
    bounds[0] = 0;
    MPI_Allgather(&end, 1, MPI_INT64_T, bounds + 1, 1, MPI_INT64_T, MPI_COMM_WORLD);
}

static void transpose(float *restrict to, int64_t to_pitch, const float *restrict from,
                      int64_t from_pitch, int64_t rows, int64_t cols) {
    enum { BLOCK = 64 };
#pragma omp parallel for collapse(2)
    for (int64_t col = 0; col < cols; col += BLOCK)
        for (int64_t row = 0; row < rows; row += BLOCK)
            for (int64_t j = col; j < lesser(col + BLOCK, cols); j++)
                for (int64_t i = row; i < lesser(row + BLOCK, rows); i++)
                    to[j * to_pitch + i] = from[i * from_pitch + j];
}

void baseline_transpose(const slab *out, const slab *x, const slab *sent, const slab *received) {
    const int ranks = x->ranks;
    const int64_t rows = x->layout.rows, cols = out->layout.rows;
    int64_t row_at[ranks + 1], col_at[ranks + 1];
    int sent_count[ranks], sent_at[ranks], received_count[ranks], received_at[ranks];
    find_bounds(x, row_at);
    find_bounds(out, col_at);
    for (int peer = 0; peer < ranks; peer++) {
        const bool is_own = peer == x->rank;
        const int64_t width = col_at[peer + 1] - col_at[peer];
        sent_at[peer] = (int)(col_at[peer] * rows);
        sent_count[peer] = is_own ? 0 : (int)(width * rows);
        received_at[peer] = (int)(row_at[peer] * cols);
        received_count[peer] = is_own ? 0 : (int)((row_at[peer + 1] - row_at[peer]) * cols);
        transpose(is_own ? (float *)out->cells + row_at[peer]
                         : (float *)sent->cells + sent_at[peer],
                  is_own ? out->pitch : rows, (const float *)x->cells + col_at[peer], x->pitch,
                  rows, width);
    }
    if (ranks == 1) return;
    MPI_Alltoallv(sent->cells, sent_count, sent_at, MPI_FLOAT, received->cells, received_count,
                  received_at, MPI_FLOAT, MPI_COMM_WORLD);
#pragma omp parallel for
    for (int64_t j = 0; j < cols; j++)
        for (int peer = 0; peer < ranks; peer++) {
            const int64_t length = row_at[peer + 1] - row_at[peer];
            if (peer != x->rank)
                memcpy((float *)slab_row(out, j) + row_at[peer],
                       (const float *)received->cells + received_at[peer] + j * length,
                       (size_t)length * sizeof(float));
        }
}

void baseline_rotate_rows(const slab *out, const slab *x, const int32_t *amounts, int64_t step) {
    const size_t cols = (size_t)x->layout.cols;
#pragma omp parallel for
    for (int64_t i = 0; i < x->layout.rows; i++) {
        const size_t amount = (size_t)amounts[i * step];
        const float *from = slab_row(x, i);
        float *to = slab_row(out, i);
        memcpy(to, from + cols - amount, amount * sizeof(float));
        memcpy(to + amount, from, (cols - amount) * sizeof(float));
    }
}

void baseline_rotate_each_col(const slab *out, const slab *x, const int32_t *amounts) {
    const int64_t rows = x->layout.rows, cols = x->layout.cols;
    const float *restrict from = x->cells;
    float *restrict to = out->cells;
#pragma omp parallel for
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < cols; j++)
            to[i * cols + j] = from[(i - amounts[j] + (i < amounts[j] ? rows : 0)) * cols + j];
}

static void copy_floats(float *restrict to, const float *restrict from, int64_t count) {
    enum { PIECE = 1 << 16 };
#pragma omp parallel for
    for (int64_t k = 0; k < count; k += PIECE)
        memcpy(to + k, from + k, (size_t)lesser(PIECE, count - k) * sizeof(float));
}

/* What is left of the move between two ranks. */
static row_move between(row_move move, const int64_t *bounds, int receiver, int sender) {
    const int64_t first =
        greater(0, greater(bounds[receiver] - move.to, bounds[sender] - move.from));
    const int64_t end =
        lesser(move.rows, lesser(bounds[receiver + 1] - move.to, bounds[sender + 1] - move.from));
    return (row_move){move.to + first - bounds[receiver], move.from + first - bounds[sender],
                      end - first};
}

void baseline_move_rows(const slab *out, const slab *x, const row_move *moves, int count) {
    const int64_t cols = x->layout.cols;
    int64_t bounds[x->ranks + 1];
    MPI_Request requests[2 * count * x->ranks];
    int posted = 0;
    find_bounds(x, bounds);
    for (int k = 0; k < count; k++)
        for (int peer = 0; peer < x->ranks; peer++) {
            const row_move in = between(moves[k], bounds, x->rank, peer),
                           away = between(moves[k], bounds, peer, x->rank);
            if (peer != x->rank && in.rows > 0)
                MPI_Irecv(slab_row(out, in.to), (int)(in.rows * cols), MPI_FLOAT, peer, 0,
                          MPI_COMM_WORLD, &requests[posted++]);
            if (peer != x->rank && away.rows > 0)
                MPI_Isend(slab_row(x, away.from), (int)(away.rows * cols), MPI_FLOAT, peer, 0,
                          MPI_COMM_WORLD, &requests[posted++]);
        }
    for (int k = 0; k < count; k++) {
        const row_move own = between(moves[k], bounds, x->rank, x->rank);
        if (own.rows > 0)
            copy_floats(slab_row(out, own.to), slab_row(x, own.from), own.rows * cols);
    }
    MPI_Waitall(posted, requests, MPI_STATUSES_IGNORE);
}

void baseline_permute_rows(const slab *out, const slab *x, const int64_t *targets) {
#pragma omp parallel for
    for (int64_t i = 0; i < x->layout.rows; i++)
        memcpy(slab_row(out, targets[i]), slab_row(x, i), (size_t)x->layout.cols * sizeof(float));
}
