#include "dist/tree.h"

#include "dist/element.h"
#include "dist/settings.h"
#include <string.h>

static const int64_t PAST_ALL_POSITIONS = (int64_t)1 << 62;

static size_t in_lines(size_t bytes) {
    return (size_t)skel_round_up((int64_t)bytes, SKEL_CACHE_LINE);
}

skel_tree skel_tree_for(const skel_op *op, skel_rect grid) {
    skel_tree tree = {.op = op, .rows = grid.rows.end, .cols = grid.cols.end};
    tree.join = op->info ? op->info->loop[skel_isa()] : NULL;
    if (tree.cols == skel_lowest_bit(tree.cols)) {
        tree.cols *= tree.rows;
        tree.rows = 1;
    }
    tree.col_bits = skel_log2_up(tree.cols);
    /* Subtrees grow and then shrink along a run; one more is being added and one is a joint. */
    tree.capacity = 2 * (tree.col_bits + skel_log2_up(tree.rows)) + 4;
    return tree;
}

static size_t values_offset(const skel_tree *tree) {
    return in_lines((size_t)(tree->capacity + 1) * sizeof(skel_range));
}

size_t skel_tree_bytes(const skel_tree *tree) {
    return values_offset(tree) + in_lines((size_t)tree->capacity * tree->op->type.size);
}

void skel_tree_place(skel_tree *tree, void *memory) {
    tree->count = memory;
    tree->spans = (skel_range *)memory + 1;
    tree->values = (char *)memory + values_offset(tree);
}

void skel_tree_join(const skel_tree *tree, char *to, const char *from, int64_t count, int width) {
    if (tree->join) {
        tree->join(to, from, count, width);
        return;
    }
    const size_t size = tree->op->type.size;
    for (; count > 0; count--, to += size, from += 2 * size)
        tree->op->callback(to, from, from + size, tree->op->context);
}

void skel_join_rows(const skel_op *op, char *to, const char *from, int64_t count, int64_t cols,
                    int64_t pitch) {
    if (op->info) {
        op->info->join_rows[skel_isa()](to, from, count, cols, pitch);
        return;
    }
    const int64_t size = (int64_t)op->type.size;
    for (; count > 0; count--, from += 2 * pitch * size)
        for (int64_t j = 0; j < cols; j++, to += size)
            op->callback(to, from + j * size, from + (pitch + j) * size, op->context);
}

skel_tree skel_tree_borrow(const skel_op *op, int64_t cells, skel_memory *memory) {
    skel_tree tree = skel_tree_for(op, (skel_rect){{{0, 1}, {0, cells}}});
    *memory = skel_memory_borrow(NULL, skel_tree_bytes(&tree), 1);
    skel_tree_place(&tree, memory->bytes);
    *tree.count = 0;
    return tree;
}

void skel_tree_prefix(const skel_tree *tree, const void *start, void *result) {
    const size_t size = tree->op->type.size;
    char *pair = tree->values + (size_t)*tree->count * size;
    memmove(result, start, size);
    for (int64_t k = 0; k < *tree->count; k++) {
        memcpy(pair, result, size);
        memcpy(pair + size, tree->values + (size_t)k * size, size);
        skel_tree_join(tree, result, pair, 1, 2);
    }
}

/* A span that ends a row, or the grid, takes in the padding after it and so counts as complete. */
static bool are_siblings(skel_range left, skel_range right) {
    const int64_t size = left.end - left.begin;
    return size == skel_lowest_bit(size) && (left.begin & (2 * size - 1)) == 0 &&
           right.end - right.begin >= size;
}

static void push(skel_tree *tree, skel_range span, const void *value) {
    const int64_t size = (int64_t)tree->op->type.size;
    int64_t top = *tree->count;
    memcpy(tree->values + top * size, value, (size_t)size);
    for (; top > 0 && are_siblings(tree->spans[top - 1], span); top--) {
        char *left = tree->values + (top - 1) * size, *joint = left + 2 * size;
        skel_tree_join(tree, joint, left, 1, 2);
        memcpy(left, joint, (size_t)size);
        span.begin = tree->spans[top - 1].begin;
    }
    tree->spans[top] = span;
    *tree->count = top + 1;
}

static int64_t position_of(const skel_tree *tree, int64_t cell) {
    if (cell == tree->rows * tree->cols) return PAST_ALL_POSITIONS;
    return tree->rows == 1 ? cell : (cell / tree->cols << tree->col_bits) + cell % tree->cols;
}

void skel_tree_add_subtree(skel_tree *tree, skel_range run, const void *value) {
    push(tree, (skel_range){position_of(tree, run.begin), position_of(tree, run.end)}, value);
}

void skel_tree_append(skel_tree *tree, const skel_tree *next) {
    for (int64_t k = 0; k < *next->count; k++)
        push(tree, next->spans[k], next->values + (size_t)k * next->op->type.size);
}

/* On one axis: the longest subtree from `start` with at most `limit` leaves. */
static int64_t subtree_length(int64_t start, int64_t limit, int64_t axis_end) {
    const int64_t aligned = start ? skel_lowest_bit(start) : PAST_ALL_POSITIONS;
    const int64_t rest = axis_end - start;
    if (rest <= limit && rest <= aligned) return rest;
    return skel_lesser(aligned, skel_highest_bit(limit));
}

int64_t skel_tree_next_run(const skel_tree *tree, skel_range cells, int64_t limit) {
    limit = skel_lesser(limit, skel_length(cells));
    if (tree->rows == 1) return subtree_length(cells.begin, limit, tree->cols);
    const int64_t row = cells.begin / tree->cols, col = cells.begin % tree->cols;
    if (col == 0 && limit >= tree->cols)
        return subtree_length(row, limit / tree->cols, tree->rows) * tree->cols;
    return subtree_length(col, limit, tree->cols);
}

size_t skel_tree_scratch_bytes(const skel_tree *tree, int64_t cells) {
    return 5 * in_lines((size_t)cells * tree->op->type.size);
}

typedef struct {
    char *levels[2]; /* that the joins alternate between */
    char *spare, *tails, *results;
} workspace;

enum { WIDE_PIECE = SKEL_WIDE_JOIN * SKEL_WIDE_JOIN };

static int widest_join(const skel_tree *tree, int64_t rows, int64_t cols) {
    if (!tree->join || cols % 4) return 2;
    const bool is_wide = cols % SKEL_WIDE_JOIN == 0 && rows * cols % WIDE_PIECE == 0;
    return is_wide && tree->op->type.size <= SKEL_WIDE_JOIN_BYTES ? SKEL_WIDE_JOIN : 4;
}

/* Joins adjoining rows, all at once, until their length is odd. If that is 1 and `last` is given,
   the final join goes there. */
static const char *join_while_even(const skel_tree *tree, char *const levels[2], const char *from,
                                   int64_t rows, int64_t cols, char *last) {
    while (cols % 2 == 0) {
        const int width = widest_join(tree, rows, cols);
        cols >>= __builtin_ctz((unsigned)width);
        char *to = cols == 1 && last ? last : levels[from == levels[0]];
        skel_tree_join(tree, to, from, rows * cols, width);
        from = to;
    }
    return from;
}

/* to[i] folds the `length` values, a power of two, at `from` + i * `pitch` bytes. They are first
   brought together, so that short blocks fill vectors too. */
static void fold_blocks(const skel_tree *tree, char *const levels[2], char *to, const char *from,
                        int64_t pitch, int64_t rows, int64_t length) {
    enum { WORTH_A_CALL = 256 };
    const int64_t size = (int64_t)tree->op->type.size;
    if (length == 1) {
        skel_copy_column(to, size, from, pitch, (size_t)size, rows);
        return;
    }
    if (rows > 1 && length * size < WORTH_A_CALL) {
        skel_copy_column(levels[0], length * size, from, pitch, (size_t)(length * size), rows);
        from = levels[0];
    } else if (rows > 1) {
        const int width = widest_join(tree, 1, length);
        length /= width;
        char *joined = length == 1 ? to : levels[0];
        for (int64_t i = 0; i < rows; i++)
            skel_tree_join(tree, joined + i * length * size, from + i * pitch, length, width);
        from = joined;
    }
    join_while_even(tree, levels, from, rows, length, to);
}

/* Folds each of `rows` adjoining rows, and returns one value per row, somewhere in the workspace or
   the input. A row is cut by its length's binary digits, and the blocks are joined from the right.
 */
static const char *fold_rows(const skel_tree *tree, const workspace *work, const char *from,
                             int64_t rows, int64_t cols) {

    const int64_t size = (int64_t)tree->op->type.size;
    if (cols < 4 * WIDE_PIECE || cols % WIDE_PIECE == 0) {
        from = join_while_even(tree, work->levels, from, rows, cols, NULL);
        cols >>= __builtin_ctzl((uint64_t)cols);
    }
    if (cols == 1) return from;
    char *const levels[] = {work->levels[from == work->levels[0]], work->spare};
    const int64_t stride = rows * size;
    int64_t blocks = 0;
    for (int64_t done = 0, length; done < cols; done += length) {
        length = skel_highest_bit(cols - done);
        fold_blocks(tree, levels, work->tails + blocks++ * stride, from + done * size, cols * size,
                    rows, length);
    }
    int64_t tail = blocks - 1; /* it goes to and fro between the last block's place and the next */
    for (int64_t k = blocks - 2; k >= 0; k--) {
        const int64_t next = 2 * blocks - 1 - tail;
        skel_join_rows(tree->op, work->tails + next * stride, work->tails + k * stride, 1, rows,
                       (tail - k) * rows);
        tail = next;
    }
    return work->tails + tail * stride;
}

/* Short rows go in groups that stay in the L1 cache, and each fetches the next. A wide join does
   that by itself. */
static const char *fold_many_rows(const skel_tree *tree, const workspace *work, const char *from,
                                  int64_t rows, int64_t cols) {
    const int64_t size = (int64_t)tree->op->type.size, row_bytes = cols * size;
    if (rows * row_bytes <= SKEL_BYTES_AHEAD || 2 * row_bytes > SKEL_BYTES_AHEAD ||
        cols % SKEL_WIDE_JOIN == 0)
        return fold_rows(tree, work, from, rows, cols);
    const int64_t group = skel_highest_bit(SKEL_BYTES_AHEAD * 3 / 2 / row_bytes);
    for (int64_t row = 0; row < rows; row += group, from += group * row_bytes) {
        const int64_t count = skel_lesser(group, rows - row);
        for (int64_t at = 0; at < count * row_bytes; at += SKEL_CACHE_LINE)
            SKEL_PREFETCH(from, group * row_bytes + at);
        memcpy(work->results + row * size, fold_rows(tree, work, from, count, cols),
               (size_t)(count * size));
    }
    return work->results;
}

static workspace workspace_in(char *memory, const skel_tree *tree, int64_t count) {
    const size_t each = in_lines((size_t)count * tree->op->type.size);
    return (workspace){
        {memory, memory + each}, memory + 2 * each, memory + 3 * each, memory + 4 * each};
}

const char *skel_tree_fold_rows(const skel_tree *tree, const char *values, int64_t rows,
                                int64_t cols, void *memory) {
    const workspace work = workspace_in(memory, tree, rows * cols);
    return fold_many_rows(tree, &work, values, rows, cols);
}

void skel_tree_add_run(skel_tree *tree, skel_range run, const char *elements, int64_t count,
                       void *memory) {
    const workspace work = workspace_in(memory, tree, count);
    if (count > tree->cols) {
        count /= tree->cols;
        elements = memmove(work.levels[0], fold_many_rows(tree, &work, elements, count, tree->cols),
                           (size_t)count * tree->op->type.size);
    }
    skel_tree_add_subtree(tree, run, fold_rows(tree, &work, elements, 1, count));
}

void skel_tree_add_values(skel_tree *tree, skel_range cells, int64_t cells_per_value,
                          const char *values, int64_t most_values, void *memory) {
    while (cells.begin < cells.end) {
        const int64_t length = skel_tree_next_run(tree, cells, most_values * cells_per_value),
                      count = skel_divide_up(length, cells_per_value);
        skel_tree_add_subtree(tree, (skel_range){cells.begin, cells.begin + length},
                              skel_tree_fold_rows(tree, values, 1, count, memory));
        cells.begin += length;
        values += (size_t)count * tree->op->type.size;
    }
}

void skel_tree_finish(const skel_tree *first, int64_t count, const skel_team *team, char *scratch,
                      void *results) {
    char *const mine = (char *)first->count;
    const size_t bytes = (size_t)count * skel_tree_bytes(first), size = first->op->type.size;
    for (int gap = 1; gap < team->ranks; gap *= 2) {
        if (team->rank & gap) {
            skel_team_exchange(team, &(skel_message){team->rank - gap, true, mine, bytes}, 1);
            break;
        }
        if (team->rank + gap >= team->ranks) continue;
        skel_team_exchange(team, &(skel_message){team->rank + gap, false, scratch, bytes}, 1);
        for (int64_t k = 0; k < count; k++) {
            skel_tree tree = skel_tree_number(*first, mine, k);
            const skel_tree next = skel_tree_number(*first, scratch, k);
            skel_tree_append(&tree, &next);
        }
    }
    for (int64_t k = 0; k < count; k++)
        memcpy((char *)results + (size_t)k * size, skel_tree_number(*first, mine, k).values, size);
    team->transport->broadcast(team->comm, results, (size_t)count * size, 0);
}
