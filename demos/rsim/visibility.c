/* K is symmetric, so only half of its square tiles are traced: those on the diagonals 0 to n / 2,
   which wrap round and so give every row as many. The others are their mirror images. */
#include "demos/common/progress.h"
#include "demos/rsim/rays.h"

enum {
    PASSES = 16,                /* over K, if progress is shown */
    MOST_DIAGONALS_MIRRORED = 4 /* at once, which bounds the copies */
};

/* clang-format off */
SKEL_FN(strip, trace, (in(strip, old), index(row, col), of_row(facet, from),
                       whole(facet_strip, columns), whole(tree_node, tree),
                       whole(blocker, blockers), param(sampling, how), param(int64_t, first),
                       param(int64_t, end)), {
    const int64_t gap = col - row / STRIP;
    const int64_t diagonal = gap < 0 ? gap + skel_whole_length(columns) : gap;
    if (diagonal < first || diagonal >= end) return old;
    return trace_strip(&from, &columns[col], how, tree, blockers);
})

/* The flat index in K of a tile's row k, and that of its image's. Tiles count along the diagonals,
   which have n each, from diagonal `first`. */
SKEL_FN(int64_t, locate, (index(tile, k), out(int64_t, image), param(int64_t, n),
                          param(int64_t, first)), {
    const int64_t down = tile % n, across = (down + first + tile / n) % n;
    *image = (across * STRIP + k) * n + down;
    return (down * STRIP + k) * n + across;
})

SKEL_FN(strip, transpose, (index(tile, k), row(strip, rows)), {
    strip column;
    for (int r = 0; r < STRIP; r++) column.k[r] = rows[r].k[k];
    return column;
})
/* clang-format on */

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static void mirror(skel_data *kernel, int64_t first, int64_t diagonals) {
    const int64_t n = skel_cols(kernel);
    skel_data *tiles = skel_matrix(strip, diagonals * n, STRIP), *images = skel_like(strip, tiles);
    skel_data *from = skel_like(int64_t, tiles), *to = skel_like(int64_t, tiles);
    skel_map_index(skel_fields(from, to), locate(n, first));
    skel_take(tiles, kernel, from);
    skel_map_index(images, transpose(tiles));
    skel_put(kernel, to, images);
    skel_free(tiles);
    skel_free(images);
    skel_free(from);
    skel_free(to);
}

void visibility_fill(skel_data *kernel, const scene *s, sampling how, bool force_progress) {
    const int64_t n = s->outline.strips, traced = n / 2 + 1, mirrored_end = (n + 1) / 2;
    const demo_progress run = progress_start(traced, 1, force_progress);
    const int64_t band = run.shown ? (traced + PASSES - 1) / PASSES : traced;
    for (int64_t first = 0; first < traced; first += band) {
        progress_show(&run, "visibility: diagonal", first);
        const int64_t end = least(first + band, traced);
        skel_map_pairs(kernel, trace(s->facets, s->columns, s->tree, s->blockers, how, first, end),
                       kernel);
    }
    for (int64_t first = 1; first < mirrored_end; first += MOST_DIAGONALS_MIRRORED)
        mirror(kernel, first, least(MOST_DIAGONALS_MIRRORED, mirrored_end - first));
    progress_finish(&run);
}

void visibility_of_some(skel_data *rows, skel_data *facets, const scene *s, sampling how) {
    skel_map_pairs(rows, trace(facets, s->columns, s->tree, s->blockers, how, INT64_MIN, INT64_MAX),
                   rows);
}
