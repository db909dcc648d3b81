/* Streams matrices through rank 0 a band of rows at a time, so that no rank holds a whole one. */
#ifndef DEMOS_ROWS_H
#define DEMOS_ROWS_H

#include <skel.h>

enum { ROWS_MAX_PLANES = 4 };

/* Matrices of one shape and type, such as the channels of an image. */
typedef struct {
    skel_data *plane[ROWS_MAX_PLANES];
    int count;
    size_t cell_bytes;
} demo_planes;

#define ONE_PLANE(T, matrix) ((demo_planes){{matrix}, 1, sizeof(T)})

/* Called on rank 0 for each row in order, with that row of every plane. May call demo_fail. */
typedef void row_visitor(void *const cells[], int64_t row, void *context);

/* Collective. The visitor reads the rows. */
void rows_gather(demo_planes planes, row_visitor *visit, void *context);

/* Collective. The visitor fills the rows, which it gets zeroed. */
void rows_scatter(demo_planes planes, row_visitor *visit, void *context);

#endif
