#include "data.h"

#include <string.h>

/* The slab as runs of cells without gaps: one for each row, or a single one. */
typedef struct {
    int64_t count;
    size_t bytes;
} runs;

static runs runs_of(const slab *grid) {
    const size_t row_bytes = (size_t)grid->layout.cols * grid->layout.cell_size;
    if (grid->pitch == grid->layout.cols) return (runs){1, (size_t)grid->layout.rows * row_bytes};
    return (runs){grid->layout.rows, row_bytes};
}

slab slab_copy_of(skel_data *data, int halo_rows, int halo_cols) {
    const skel_range rows = skel_local_rows(data);
    const raw_view view = view_of(data);
    const slab grid = slab_new((slab_layout){.first_row = rows.begin,
                                             .rows = rows.end - rows.begin,
                                             .cols = skel_cols(data) * skel_layers(data),
                                             .cell_size = view.cell_size,
                                             .halo_rows = halo_rows,
                                             .halo_cols = halo_cols});
    const runs run = runs_of(&grid);
    const char *cells = view.cells;
    for (int64_t i = 0; i < run.count; i++, cells += run.bytes)
        memcpy(slab_row(&grid, i), cells, run.bytes);
    skel_view_end(data);
    return grid;
}

slab slab_blank_like(const slab *model) {
    slab_layout layout = model->layout;
    layout.page_offset = 2048;
    return slab_new(layout);
}

void mirror_containers(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 0, 0);
    if (t->libskel.y) t->baseline.y = slab_copy_of(t->libskel.y, 0, 0);
    if (t->libskel.out) t->baseline.out = slab_blank_like(&t->baseline.x);
}

void iterate_baseline(trial *t, void (*sweep)(const slab *out, const slab *in)) {
    for (int64_t step = 0; step < t->steps; step++) {
        sweep(&t->baseline.out, &t->baseline.x);
        slab_swap(&t->baseline.x, &t->baseline.out);
    }
}

bool same_cells(skel_data *data, const slab *grid) {
    const runs run = runs_of(grid);
    const char *cells = view_of(data).cells;
    bool same = true;
    for (int64_t i = 0; same && i < run.count; i++, cells += run.bytes)
        same = memcmp(slab_row(grid, i), cells, run.bytes) == 0;
    skel_view_end(data);
    return same;
}

bool same_x(trial *t) { return same_cells(t->libskel.x, &t->baseline.x); }
bool same_out(trial *t) { return same_cells(t->libskel.out, &t->baseline.out); }
