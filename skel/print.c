/* skel_print: one line per row, with the middle of a large container left out. */
#include "dist/element.h"
#include "skel/checks.h"
#include <stdlib.h>

enum { MOST_PRINTED_IN_FULL = 1000, PRINTED_AT_EACH_END = 3 };

static bool is_left_out(int64_t index, int64_t count, bool abridged) {
    return abridged && index >= PRINTED_AT_EACH_END && index < count - PRINTED_AT_EACH_END;
}

static void print_row(skel_data *data, int64_t row, int64_t cols, bool abridged,
                      skel_layout layout) {
    const bool prints = data->team->rank == 0;
    char *element = skel_allocate(1, data->type.size);
    for (int64_t col = 0; col < cols; col++) {
        if (is_left_out(col, cols, abridged)) {
            if (prints) fputs(" ...", stdout);
            col = cols - PRINTED_AT_EACH_END;
        }
        skel_data_get(data, row * cols + col, element);
        if (prints && col > 0) putchar(' ');
        if (prints) skel_print_element(stdout, element, layout);
    }
    if (prints) putchar('\n');
    free(element);
}

void skel_print_at(const skel_site *site, skel_data *data) {
    skel_enter(site);
    skel_check_container(data, "the container", SKEL_READ);
    const skel_layout layout = skel_layout_of(&data->type);
    const skel_rect grid = skel_grid_of(data->shape);
    const bool abridged = skel_area(grid) > MOST_PRINTED_IN_FULL;
    for (int64_t row = 0; row < grid.rows.end && grid.cols.end > 0; row++) {
        if (is_left_out(row, grid.rows.end, abridged)) {
            if (data->team->rank == 0) puts("...");
            row = grid.rows.end - PRINTED_AT_EACH_END;
        }
        const bool begins_plane = data->shape.dims == 3 && row > 0 && row % data->shape.cols == 0;
        if (begins_plane && data->team->rank == 0) putchar('\n');
        print_row(data, row, grid.cols.end, abridged, layout);
    }
}
