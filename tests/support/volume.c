#include "volume.h"
#include "affine.h"
#include "twin.h"

/* Calls back with the flat index of each of this rank's cells, in the order of a view. */
static void for_local_cells(const volume *v, uint32_t *view,
                            void (*visit)(const volume *, int64_t, uint32_t *)) {
    const skel_range mine[] = {skel_local_rows(v->data), skel_local_cols(v->data),
                               skel_local_layers(v->data)};
    for (int64_t i = mine[0].begin; i < mine[0].end; i++)
        for (int64_t j = mine[1].begin; j < mine[1].end; j++)
            for (int64_t k = mine[2].begin; k < mine[2].end; k++)
                visit(v, flat_index(v, (int64_t[]){i, j, k}), view++);
    skel_view_end(v->data);
}

static void write_cell(const volume *v, int64_t index, uint32_t *cell) { *cell = v->cells[index]; }
static void read_cell(const volume *v, int64_t index, uint32_t *cell) { v->cells[index] = *cell; }

volume volume_like(const volume *model) {
    volume v = *model;
    const int64_t *n = v.extent;
    v.data = keep(v.dims == 3 ? skel_cube(uint32_t, n[0], n[1], n[2])
                              : skel_matrix(uint32_t, n[0], n[1]));
    if (one_in(2)) {
        note("(blocks)");
        skel_distribute(v.data, SKEL_IN_BLOCKS);
    }
    v.cells = scratch(uint32_t, v.count);
    for (int64_t k = 0; k < v.count; k++) v.cells[k] = random_bits();
    for_local_cells(&v, skel_view_write(uint32_t, v.data), write_cell);
    return v;
}

volume random_volume(int dims, int64_t most_cells) {
    static const int longest[] = {1, 2, 4, 9, 9, 20, 40, 300};
    volume v = {.dims = dims, .extent = {1, 1, 1}};
    do {
        for (int axis = 0; axis < dims; axis++) {
            const int most = RANDOM_ITEM(longest);
            v.extent[axis] = one_in(60) ? 0 : random_between((most + 1) / 2, most);
        }
        v.count = v.extent[0] * v.extent[1] * v.extent[2];
    } while (v.count > most_cells);
    note("%d axes of %ldx%ldx%ld", dims, v.extent[0], v.extent[1], v.extent[2]);
    return volume_like(&v);
}

void expect_volume_at(const skel_site *site, const volume *v) {
    volume found = *v;
    found.cells = scratch(uint32_t, v->count);
    for (int64_t k = 0; k < v->count; k++) found.cells[k] = v->cells[k];
    for_local_cells(&found, (uint32_t *)skel_view_read(uint32_t, v->data), read_cell);
    expect_bytes_at(site, "the cells", found.cells, v->cells, (size_t)v->count * sizeof *v->cells);
}

uint32_t tangle_volume(const volume *v, const uint32_t *cells) {
    if (v->count == 0) return *(const uint32_t *)tangle.identity;
    double *numbers = scratch(double, v->count);
    for (int64_t k = 0; k < v->count; k++) numbers[k] = cells[k];
    const int64_t last = v->extent[v->dims - 1];
    return (uint32_t)fold_tree(numbers, v->count / last, last, tangle_serially);
}
