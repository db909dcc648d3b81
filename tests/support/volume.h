/* A matrix or cube of uint32_t in any layout, beside the values that it should hold. */
#ifndef TESTS_VOLUME_H
#define TESTS_VOLUME_H

#include "random.h"

typedef struct {
    skel_data *data;
    int dims;
    int64_t extent[3], count; /* a matrix has one layer */
    uint32_t *cells;
} volume;

/* Collective. Random values, in rows or in blocks. Both last until the round ends. */
volume random_volume(int dims, int64_t most_cells);
volume volume_like(const volume *model);

static inline int64_t flat_index(const volume *v, const int64_t at[3]) {
    return (at[0] * v->extent[1] + at[1]) * v->extent[2] + at[2];
}

static inline void find_place(const volume *v, int64_t index, int64_t at[3]) {
    for (int axis = 2; axis >= 0; index /= v->extent[axis--]) at[axis] = index % v->extent[axis];
}

/* Local. Expects this rank's cells, through a view. */
#define expect_volume(v) expect_volume_at(HERE, v)
void expect_volume_at(const skel_site *site, const volume *v);

/* What skel_fold gives with the operator `tangle`. */
uint32_t tangle_volume(const volume *v, const uint32_t *cells);

#endif
