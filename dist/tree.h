/* The fold tree. Neighbours pair up, level by level, within each row and then over the rows, and an
   odd one out moves up unchanged. Any run of cells comes to a few whole subtrees, and those are all
   that threads, devices and ranks pass to each other. */
#ifndef SKEL_DIST_TREE_H
#define SKEL_DIST_TREE_H

#include "dist/geometry.h"
#include "dist/memory.h"
#include "dist/team.h"
#include <skel/operator.h>

/* The subtrees of one run of cells, in order. */
typedef struct {
    const skel_op *op;
    skel_join_loop *join; /* NULL for a function pointer */
    int64_t rows, cols;   /* a single row where that gives the same tree */
    int col_bits, capacity;

    /* One block of memory, so that it is one message. */
    int64_t *count;
    skel_range *spans; /* in positions, where every row is padded to 2^col_bits */
    char *values;
} skel_tree;

/* A tree for a grid with at least one cell. It needs memory before use. */
skel_tree skel_tree_for(const skel_op *op, skel_rect grid);
size_t skel_tree_bytes(const skel_tree *tree);
/* Gives the tree skel_tree_bytes of memory, aligned to a cache line. *count = 0 empties it. */
void skel_tree_place(skel_tree *tree, void *memory);

/* The longest run from the flat index `cells.begin` that is a whole subtree, within `cells` and of
   at most `limit` cells. It lies within one row, or it is several whole rows. */
int64_t skel_tree_next_run(const skel_tree *tree, skel_range cells, int64_t limit);

/* Folds and adds such a run, from one value per cell or, within a row, from one for every 2^k
   cells. `memory` has skel_tree_scratch_bytes for at least `count` cells. */
void skel_tree_add_run(skel_tree *tree, skel_range run, const char *elements, int64_t count,
                       void *memory);
size_t skel_tree_scratch_bytes(const skel_tree *tree, int64_t cells);

/* Adds any cells, from one value for every `cells_per_value` of them: a row, or a power of two that
   `cells.begin` is a multiple of. `memory` is for `most_values` cells. */
void skel_tree_add_values(skel_tree *tree, skel_range cells, int64_t cells_per_value,
                          const char *values, int64_t most_values, void *memory);

/* Folds each of `rows` adjoining rows of `cols` values, and returns one value per row, somewhere in
   the input or in `memory`, which is for as many cells. Only the tree's operator is used. */
const char *skel_tree_fold_rows(const skel_tree *tree, const char *values, int64_t rows,
                                int64_t cols, void *memory);

/* Adds such a run by its folded value. */
void skel_tree_add_subtree(skel_tree *tree, skel_range run, const void *value);

/* `count` joins of `width` neighbours each, as in skel_join_loop, for any operator. */
void skel_tree_join(const skel_tree *tree, char *to, const char *from, int64_t count, int width);

/* As in skel_join_rows_loop, for any operator. */
void skel_join_rows(const skel_op *op, char *to, const char *from, int64_t count, int64_t cols,
                    int64_t pitch);

/* An empty tree for an array of `cells`, in memory that is to be handed back. */
skel_tree skel_tree_borrow(const skel_op *op, int64_t cells, skel_memory *memory);

/* What a scan gives where the tree ends: its subtrees, joined to `start` from left to right. */
void skel_tree_prefix(const skel_tree *tree, const void *start, void *result);

/* Adds a tree that begins where this one ends. */
void skel_tree_append(skel_tree *tree, const skel_tree *next);

/* Collective. Joins `count` trees of one kind over all ranks. They lie one after another in memory,
   from `first` on, and `scratch` is as large as they are together. */
void skel_tree_finish(const skel_tree *first, int64_t count, const skel_team *team, char *scratch,
                      void *results);

/* Tree number `k` of those that lie in `memory`. */
static inline skel_tree skel_tree_number(skel_tree tree, char *memory, int64_t k) {
    skel_tree_place(&tree, memory + (size_t)k * skel_tree_bytes(&tree));
    return tree;
}

#endif
