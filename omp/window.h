/* Windows: rectangles of cells in memory, addressed by virtual grid index. */
#ifndef SKEL_OMP_WINDOW_H
#define SKEL_OMP_WINDOW_H

#include "omp/kernel.h"
#include "omp/lookahead.h"

typedef struct {
    char *cells; /* the cell at (row, col) */
    int64_t row, col;
    int64_t pitch, size; /* elements from row to row, and bytes per element */
    bool streams;        /* see skel_block */
} skel_window;

static inline char *skel_window_at(const skel_window *window, int64_t row, int64_t col) {
    return window->cells + ((row - window->row) * window->pitch + col - window->col) * window->size;
}

static inline skel_window skel_window_on(const skel_piece *piece, const skel_type *type,
                                         int64_t plane) {
    const int64_t size = (int64_t)type->size;
    char *cells =
        (char *)piece->cells + (plane - piece->brick.planes.begin) * skel_area(piece->rect) * size;
    return (skel_window){cells, piece->rect.rows.begin, piece->rect.cols.begin, piece->pitch, size,
                         false};
}

static inline skel_rect skel_around(skel_rect rect, const int64_t radius[SKEL_AXES]) {
    return (skel_rect){
        {skel_widened(rect.rows, radius[SKEL_ROWS]), skel_widened(rect.cols, radius[SKEL_COLS])}};
}

/* The grid and step that a window belongs to. */
typedef struct {
    const skel_pass *pass;
    int64_t step;
    /* Whether the window holds computed cells beyond the ends of an axis, as it may where the axis
       wraps. If not, the cells there are ghosts, to be filled from the border rules. */
    bool goes_on[SKEL_AXES];
    int64_t plane;                      /* of a cube, */
    const int64_t *const *plane_tables; /* and each input's skel_block.in_planes, or NULL */
    skel_lookahead *ahead;              /* or NULL */
} skel_setting;

/* The cells of `rect` that are not ghosts. */
static inline skel_rect skel_without_ghosts(const skel_setting *setting, skel_rect rect) {
    for (int axis = 0; axis < SKEL_AXES; axis++)
        if (!setting->goes_on[axis])
            rect.along[axis] =
                skel_overlap(rect.along[axis], (skel_range){0, setting->pass->extent[axis]});
    return rect;
}

/* Computes `rect` from top to bottom. The function sees wrapped indices. */
void skel_window_compute(const skel_setting *setting, const skel_kernel *kernel, skel_rect rect,
                         const skel_window in[], const skel_window out[]);

/* Copies `rect`, which has no ghosts, from a container and its halos. */
void skel_window_gather(const skel_setting *setting, const skel_field *field, skel_rect rect,
                        const skel_window *to);

/* Fills the ghosts of `rect`, which reaches at most the input's radius beyond the grid and as far
   into it. Its other cells must be there. */
void skel_window_fill_ghosts(const skel_setting *setting, const skel_input *input, skel_rect rect,
                             const skel_window *window);

/* Fills `rect` of a plane beyond a side of the cube whose rule gives values. */
void skel_window_fill_plane(const skel_setting *setting, const skel_input *input, skel_rect rect,
                            const skel_window *window);

#endif
