#include "sections.h"

#include "demos/common/failure.h"
#include "html.h"
#include "plot.h"

#include <stdlib.h>

enum { WORST_SHOWN = 40 };

static bool is_wrong(const row *r) { return is(r->verdict, "WRONG"); }
static bool is_skipped(const row *r) { return is(r->verdict, "skipped"); }
static bool is_measured(const row *r) { return *r->verdict && !is_skipped(r); }
static bool is_ranked(const row *r) {
    return is_wrong(r) || is(r->verdict, "met") || is(r->verdict, "MISSED");
}
static bool is_of_macro(const row *r) { return is(r->rival, "macro") && is(r->sweep, "table"); }
static bool is_of_ranks(const row *r) { return is(r->sweep, "ranks"); }
static bool is_of_files(const row *r) { return is(r->sweep, "files"); }
static bool is_of_table(const row *r) { return is(r->sweep, "table") && is_measured(r); }

static double standing(const row *r) {
    return is_wrong(r) ? -1 : r->target > 0 ? r->ratio / r->target : 0;
}

static int worst_first(const void *left, const void *right) {
    const double a = standing(left), b = standing(right);
    return (a > b) - (a < b);
}

static size_t count_of(rows all, const char *verdict) {
    size_t count = 0;
    FOR_ROWS(r, all) count += is(r->verdict, verdict);
    return count;
}

static void heading(FILE *page, const char *title, const char *text) {
    fprintf(page, "<h2>%s</h2><p>%s</p>\n", title, text);
}

static void folded(FILE *page, const char *title, rows all, row_test *passes) {
    fprintf(page, "<details><summary>%s</summary>", title);
    html_rows(page, all, passes, SIZE_MAX);
    fputs("</details>\n", page);
}

void write_summary(FILE *page, rows all) {
    fprintf(page,
            "<p>Wrong results: %zu. Targets met: %zu, missed: %zu, missed for a stated "
            "reason: %zu. Rows skipped: %zu.</p>\n",
            count_of(all, "WRONG"), count_of(all, "met"), count_of(all, "MISSED"),
            count_of(all, "explained"), count_of(all, "skipped"));
    heading(
        page, "Worst ratios first",
        "By the ratio over its target. A ratio above 1 is in libskel's favour, a layout is ranks "
        "x threads, and the spread is the highest minus the lowest, over the median.");
    const rows sorted = {demo_allocate(all.count + 1, sizeof(row)), all.count};
    for (size_t k = 0; k < all.count; k++) sorted.at[k] = all.at[k];
    qsort(sorted.at, sorted.count, sizeof(row), worst_first);
    html_rows(page, sorted, is_ranked, WORST_SHOWN);
    folded(page, "Every row that has a target, in that order", sorted, is_ranked);
    free(sorted.at);
}

static void add_with_rivals(plot *p, const row *r) {
    const label where = say("%s %s", r->variant, layout_of(r).text);
    const char *const own = *r->rival ? "libskel" : "";
    plot_add(p, say("%s %s", own, where.text), (plot_point){r->x, r->libskel, r->spread});
    plot_add(p, say("%s %s", r->rival, layout_of(r).text),
             (plot_point){r->x, r->rival_value, r->rival_spread});
}

static void add_scaling(plot *p, const row *r) {
    const plot_point point = {r->x, r->libskel, r->spread};
    if (r->ranks == 1) plot_add(p, say("%s, by threads", r->sweep), point);
    if (r->threads == 1) plot_add(p, say("%s, by ranks", r->sweep), point);
    if (r->ranks > 1 && r->threads > 1)
        plot_add(p, say("%s, by ranks of %g threads", r->sweep, r->threads), point);
}

/* A plot for each subject that has the first sweep. It may also show a second one. */
typedef struct {
    const char *sweep, *x_label, *second_sweep;
    void (*add)(plot *, const row *); /* add_with_rivals if NULL */
} gallery;

static void write_gallery(FILE *page, rows all, gallery g) {
    FOR_ROWS(first, all) {
        if (!is(first->sweep, g.sweep) || first->libskel == 0) continue;
        plot p = {first->subject, g.x_label, .y_label = first->unit};
        bool is_first = true;
        FOR_ROWS(r, all) {
            if (!is(r->subject, first->subject) || r->libskel == 0) continue;
            is_first &= r >= first || !is(r->sweep, g.sweep);
            if (is(r->sweep, g.sweep) || (g.second_sweep && is(r->sweep, g.second_sweep)))
                (g.add ? g.add : add_with_rivals)(&p, r);
        }
        if (is_first) plot_write(page, &p);
    }
}

static void write_experiments(FILE *page, rows all) {
    heading(page, "Radius",
            "Splotch's is the mean of the particles that it draws. On a GPU the "
            "lines are kinds of memory and sizes of tile.");
    write_gallery(page, all, (gallery){"radius", .x_label = "radius in pixels"});
    heading(page, "Tiles and fused steps", "Each setting takes the place of the library's choice.");
    write_gallery(page, all, (gallery){"tile-cols", .x_label = "SKEL_TILE_COLS"});
    write_gallery(page, all, (gallery){"depth", .x_label = "SKEL_DEPTH"});
    heading(page, "Back ends",
            "The rate by instruction set, and the ratio to the native baseline.");
    html_grid(page, all, "isa");
    size_t on_gpu = 0, skipped = 0;
    FOR_ROWS(r, all) {
        on_gpu += is(r->backend, "cuda");
        skipped += is(r->backend, "cuda") && is_skipped(r);
    }
    fprintf(page, "<p>Of %zu rows for a GPU, %zu are skipped; the last section says why.</p>\n",
            on_gpu, skipped);
    write_gallery(page, all, (gallery){"cpu-share", .x_label = "SKEL_CPU_SHARE"});
}

void write_sweeps(FILE *page, rows all) {
    heading(page, "The tables", "The cases that carry the project's targets.");
    folded(page, "Show them", all, is_of_table);
    heading(page, "Ceilings", "What the fastest of three plain loops moves, by its working set.");
    write_gallery(page, all, (gallery){"bandwidth", .x_label = "bytes"});
    heading(page, "Sizes", "Bars show the spread.");
    write_gallery(page, all, (gallery){"size", .x_label = "cells"});
    heading(page, "Shapes", "The rate, and the ratio to the first rival.");
    html_grid(page, all, "shape");
    write_experiments(page, all);
    heading(page, "Threads and ranks",
            "Each demo as a program, on 2 ranks of 1 thread and on 1 rank of 2, in turn.");
    html_rows(page, all, is_of_ranks, SIZE_MAX);
    heading(page, "Strong and weak scaling",
            "Weak scaling keeps the cells per core. Each layout is a separate process, so only the "
            "ratios in brackets come from one run.");
    write_gallery(page, all, (gallery){"weak", "cores", "strong", add_scaling});
    html_grid(page, all, "strong");
    heading(page, "Function pointers against macros",
            "libskel through a pointer, against the same through SKEL_FN.");
    html_rows(page, all, is_of_macro, SIZE_MAX);
    heading(page, "Files",
            "The share of a demo's run that is neither its computation nor the start of its "
            "process: files, and set-up.");
    html_rows(page, all, is_of_files, SIZE_MAX);
}

void write_all_rows(FILE *page, rows all) {
    heading(page, "All rows", "They are also in results.csv.");
    folded(page, "Measured", all, is_measured);
    folded(page, "Skipped", all, is_skipped);
}
