#include "omp/lookahead.h"

#include "omp/window.h"

/* About as many as a core can have on their way at once, so that it need not wait. */
enum { BURST_LINES = 32 };

void skel_lookahead_aim(skel_lookahead *ahead, const skel_pass *pass, int64_t plane, skel_rect rect,
                        int64_t cells) {
    const skel_range rows = skel_overlap(rect.rows, pass->own.rows),
                     cols = skel_overlap(rect.cols, pass->own.cols);
    ahead->count = 0;
    if (!skel_has(pass->own.planes, plane) || skel_area((skel_rect){{rows, cols}}) == 0) return;
    int64_t all_lines = 0;
    for (int k = 0; k < pass->stages->input_count; k++) {
        const skel_input *input = &pass->stages->input[k];
        const skel_window in =
            skel_window_on(&pass->source[input->source].piece[SKEL_OWN], input->type, plane);
        skel_wanted_rows wanted = {skel_window_at(&in, rows.begin, cols.begin), skel_length(rows),
                                   skel_length(cols) * in.size / SKEL_CACHE_LINE + 1,
                                   in.pitch * in.size};
        if (skel_length(cols) == in.pitch) /* rows without gaps are one */
            wanted = (skel_wanted_rows){wanted.row, 1,
                                        wanted.rows * wanted.pitch / SKEL_CACHE_LINE + 1, 0};
        all_lines += wanted.rows * wanted.lines;
        ahead->wanted[ahead->count++] = wanted;
    }
    ahead->burst_cells = cells * BURST_LINES / skel_greater(all_lines, 1) + 1;
    ahead->line = ahead->credit = 0;
}

void skel_lookahead_fetch(skel_lookahead *ahead, int64_t cells) {
    int64_t lines = 0;
    for (ahead->credit += cells; ahead->credit > 0; ahead->credit -= ahead->burst_cells)
        lines += BURST_LINES;
    while (lines > 0 && ahead->count > 0) {
        skel_wanted_rows *next = &ahead->wanted[ahead->count - 1];
        const int64_t end = skel_lesser(ahead->line + lines, next->lines);
        for (int64_t k = ahead->line; k < end; k++)
            __builtin_prefetch(next->row + k * SKEL_CACHE_LINE, 0, 2); /* to the L2 cache */
        lines -= end - ahead->line;
        ahead->line = end < next->lines ? end : 0;
        if (end < next->lines) return;
        next->row += next->pitch;
        ahead->count -= --next->rows == 0;
    }
}
