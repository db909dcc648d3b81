#include "demos/common/rows.h"

#include "demos/common/failure.h"

#include <stdlib.h>
#include <string.h>

/* Per plane: enough to hide the latency of a collective, and still in cache. */
enum { BAND_BYTES = 1 << 19 };

typedef struct {
    demo_planes planes;
    size_t row_bytes, capacity;
    int64_t first, count;
    char *memory; /* on rank 0 alone */
} band;

static band new_band(demo_planes planes) {
    band made = {planes, .row_bytes = (size_t)skel_cols(planes.plane[0]) * planes.cell_bytes};
    made.capacity = BAND_BYTES / made.row_bytes + 1;
    if (skel_rank() == 0)
        made.memory = demo_allocate(made.capacity * (size_t)planes.count, made.row_bytes);
    demo_agree();
    return made;
}

static bool advance(band *rows) {
    rows->first += rows->count;
    const int64_t left = skel_rows(rows->planes.plane[0]) - rows->first;
    rows->count = left < (int64_t)rows->capacity ? left : (int64_t)rows->capacity;
    return left > 0;
}

static void *row_of(const band *rows, int plane, int64_t row) {
    if (!rows->memory) return NULL;
    return rows->memory + ((size_t)plane * rows->capacity + (size_t)row) * rows->row_bytes;
}

static void visit_band(const band *rows, row_visitor *visit, void *context) {
    for (int64_t row = 0; rows->memory && row < rows->count; row++) {
        void *cells[ROWS_MAX_PLANES];
        for (int k = 0; k < rows->planes.count; k++) cells[k] = row_of(rows, k, row);
        visit(cells, rows->first + row, context);
    }
    demo_agree();
}

void rows_gather(demo_planes planes, row_visitor *visit, void *context) {
    band rows = new_band(planes);
    while (advance(&rows)) {
        for (int k = 0; k < planes.count; k++)
            skel_gather_rows(planes.plane[k], rows.first, rows.count, row_of(&rows, k, 0));
        visit_band(&rows, visit, context);
    }
    free(rows.memory);
}

void rows_scatter(demo_planes planes, row_visitor *visit, void *context) {
    band rows = new_band(planes);
    while (advance(&rows)) {
        if (rows.memory)
            memset(rows.memory, 0, (size_t)planes.count * rows.capacity * rows.row_bytes);
        visit_band(&rows, visit, context);
        for (int k = 0; k < planes.count; k++)
            skel_scatter_rows(planes.plane[k], rows.first, rows.count, row_of(&rows, k, 0));
    }
    free(rows.memory);
}
