/* Sharing the rows of a splat's image among the ranks by the work that they hold. */
#include "skel/splat_ranks.h"

#include <stdlib.h>

/* Costs are in the time that a brush takes for a cell. */
enum { SAMPLES = 1 << 14, STROKE_COST = 32, MOVED_CELL_COST = 8 };

/* Collective. The cost of all rows before each one, and of all, by a sample of the strokes. */
static double *costs_before(const skel_data *image, skel_strokes strokes) {
    const int64_t rows = image->shape.rows, stride = strokes.count / SAMPLES | 1;
    int64_t *rises = skel_allocate((size_t)rows + 1, sizeof *rises);
    for (int64_t k = 0; k < strokes.count; k += stride) {
        const skel_box box =
            skel_box_within(&strokes.boxes[k], skel_frame_of(skel_grid_of(image->shape)));
        if (skel_box_is_empty(box)) continue;
        const int64_t width = box.right - box.left + SKEL_PATCH_SIDE, height = box.bottom - box.top;
        const int64_t cost = stride * (width + (SKEL_PATCH_SIDE * width + STROKE_COST) / height);
        rises[box.top] += cost;
        rises[box.bottom] -= cost;
    }
    image->team->transport->add_up(image->team->comm, rises, (size_t)rows);
    double *before = skel_allocate((size_t)rows + 1, sizeof *before);
    for (int64_t row = 0, cost = 0; row < rows; row++)
        before[row + 1] = before[row] + (double)(cost += rises[row]);
    free(rises);
    return before;
}

static double heaviest_share(const double *before, const int64_t *bounds, int ranks) {
    double most = 0;
    for (int rank = 0; rank < ranks; rank++) {
        const double share = before[bounds[rank + 1]] - before[bounds[rank]];
        most = share > most ? share : most;
    }
    return most;
}

void skel_share_rows_by_work(skel_splat_image *image, skel_strokes strokes, int64_t repeats) {
    const skel_data *drawn = image->drawn;
    const int ranks = drawn->team->ranks;
    const int64_t rows = drawn->shape.rows;
    double *before = costs_before(drawn, strokes);
    int64_t *bounds = skel_allocate((size_t)ranks + 1, sizeof *bounds), row = 0;
    for (int rank = 1; rank < ranks; bounds[rank++] = row)
        while (row < rows && before[row] + before[row + 1] < 2 * before[rows] * rank / ranks) row++;
    bounds[ranks] = rows;
    const double gain =
        heaviest_share(before, drawn->split.bounds, ranks) - heaviest_share(before, bounds, ranks);
    if (gain * (double)repeats * ranks > MOVED_CELL_COST * (double)skel_cell_count(drawn))
        skel_splat_image_resplit(image, bounds);
    free(bounds);
    free(before);
}
