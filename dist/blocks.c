#include "dist/blocks.h"

#include <math.h>

/* Whole subtrees of a fold must lie within blocks, for at most this loss in balance. */
static const double MOST_IMBALANCE = 1.03;

static double length_of(const skel_blocking *blocking, int axis) {
    return (double)skel_length(blocking->all.along[axis]);
}

double skel_cut_cells(const skel_blocking *blocking) {
    double cells = 0;
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
        cells += (double)(blocking->cuts[axis] - 1) *
                 length_of(blocking, (axis + 1) % SKEL_BRICK_AXES) *
                 length_of(blocking, (axis + 2) % SKEL_BRICK_AXES);
    return cells;
}

static int64_t col_granule_for(int64_t cols, int64_t cuts) {
    int64_t granule = (int64_t)1 << skel_log2_up(cols);
    const double most = MOST_IMBALANCE * (double)skel_divide_up(cols, cuts);
    while (granule > 1 &&
           (double)skel_length(skel_slice((skel_range){0, cols}, 0, cuts, granule)) > most)
        granule /= 2;
    return granule;
}

/* Of equals, the first is taken, which cuts the slower axes more and so has longer rows. */
skel_blocking skel_blocking_for(skel_shape shape, int ranks) {
    skel_blocking trial = {.all = skel_brick_of(shape, (skel_range){0, shape.rows})}, best = trial;
    double least = INFINITY;
    for (int across = 1; across <= ranks; across++)
        for (int down = 1; ranks % across == 0 && down <= ranks / across; down++) {
            const int deep = ranks / across / down;
            if (across * down * deep != ranks || (shape.dims < 3 && deep > 1)) continue;
            trial.cuts[SKEL_PLANES] = deep;
            trial.cuts[SKEL_ROWS] = down;
            trial.cuts[SKEL_COLS] = across;
            if (skel_cut_cells(&trial) >= least) continue;
            least = skel_cut_cells(&trial);
            best = trial;
        }
    best.col_granule = col_granule_for(best.all.cols.end, best.cuts[SKEL_COLS]);
    return best;
}

skel_brick skel_block_of(const skel_blocking *blocking, int rank) {
    static const int fastest_first[] = {SKEL_COLS, SKEL_ROWS, SKEL_PLANES};
    skel_brick block;
    int64_t rest = rank;
    for (int k = 0; k < SKEL_BRICK_AXES; rest /= blocking->cuts[fastest_first[k++]]) {
        const int axis = fastest_first[k];
        block.along[axis] =
            skel_slice(blocking->all.along[axis], rest % blocking->cuts[axis], blocking->cuts[axis],
                       axis == SKEL_COLS ? blocking->col_granule : 1);
    }
    return block;
}
