#include "demos/laser/plots.h"

#include "demos/common/chart.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { WIDTH = 960, HEIGHT = 540, HEADING = 64, PANEL_WIDTH = 480, PANEL_HEIGHT = 400 };

/* From Okabe and Ito's set, which colour-blind readers can tell apart. */
static const chart_colour ORANGE = {0.84, 0.37, 0}, BLUE = {0, 0.45, 0.7};
static const chart_colour REGIME_COLOURS[REGIMES] = {
    {0.2, 0.2, 0.24}, {0.34, 0.71, 0.91}, {0.9, 0.62, 0}, {0.85, 0.85, 0.85}};

typedef struct {
    char text[400];
} caption;

static void add_value(caption *line, const laser_axis *axis, int64_t run) {
    const size_t length = strlen(line->text);
    snprintf(line->text + length, sizeof line->text - length, "%s%s %.9g", length ? ",  " : "",
             axis->option, axis_value(axis, run));
}

/* The size, and the parameters that all runs share. */
static void draw_title(chart *page, const laser_job *job) {
    caption title;
    snprintf(title.text, sizeof title.text, "%" PRId64 " × %" PRId64 " cells", job->size.rows,
             job->size.cols);
    for (int k = 0; k < PARAMETERS; k++)
        if (job->grid.axis[k].count == 1) add_value(&title, &job->grid.axis[k], 0);
    chart_title(page, title.text);
}

void plot_series(const laser_job *job, const laser_counts series[]) {
    const double cells = job_cells(job);
    double highest = 1;
    for (int64_t t = 0; t < job->steps; t++)
        highest = fmax(highest, fmax((double)series[t].photons, (double)series[t].inversion));

    chart page;
    chart_open(&page, job->plot, WIDTH, HEIGHT);
    draw_title(&page, job);
    chart_panel(&page, (chart_box){0, HEADING - 16, WIDTH, HEIGHT - HEADING + 16}, "",
                (chart_axis){"step", 0, (double)job->steps, .least_tick = 1},
                (chart_axis){"population per cell", 0, .high = 1.05 * highest / cells});
    for (int64_t t = 0; t < job->steps; t++)
        chart_point(&page, (double)t, (double)series[t].inversion / cells);
    chart_line(&page, BLUE);
    for (int64_t t = 0; t < job->steps; t++)
        chart_point(&page, (double)t, (double)series[t].photons / cells);
    chart_line(&page, ORANGE);
    chart_key(&page, ORANGE, "photons");
    chart_key(&page, BLUE, "population inversion");
    chart_close(&page);
}

/* Ranges come first, and then fixed parameters. */
static const laser_axis *nth_axis(const laser_grid *grid, int n) {
    for (int k = 0; k < 2 * PARAMETERS; k++) {
        const laser_axis *axis = &grid->axis[k % PARAMETERS];
        if ((axis->count > 1) == (k < PARAMETERS) && n-- == 0) return axis;
    }
    return grid->axis;
}

int64_t plot_panels(const laser_grid *grid) {
    return grid->runs / nth_axis(grid, 0)->count / nth_axis(grid, 1)->count;
}

static chart_axis tiled_axis(const laser_axis *axis) {
    const double step = axis->increment;
    return (chart_axis){axis->label, axis->first - step / 2,
                        axis->first + step * ((double)axis->count - 0.5), .least_tick = step,
                        .is_tiled = true};
}

static void draw_panel(chart *page, chart_box box, const laser_grid *grid, int64_t first,
                       const laser_summary results[]) {
    const laser_axis *x = nth_axis(grid, 0), *y = nth_axis(grid, 1);
    caption others = {""};
    for (int n = 2; n < PARAMETERS && nth_axis(grid, n)->count > 1; n++)
        add_value(&others, nth_axis(grid, n), first);
    chart_panel(page, box, others.text, tiled_axis(x), tiled_axis(y));
    for (int64_t run = first; run < first + x->count * y->count; run++)
        chart_tile(page, axis_value(x, run), axis_value(y, run),
                   REGIME_COLOURS[results[run].regime]);
}

void plot_regimes(const laser_job *job, const laser_summary results[]) {
    const int panels = (int)plot_panels(&job->grid), across = (int)ceil(sqrt(panels));
    const int width = panels > 1 ? PANEL_WIDTH : WIDTH, height = panels > 1 ? PANEL_HEIGHT : HEIGHT;
    chart page;
    chart_open(&page, job->plot, across * width, HEADING + (panels + across - 1) / across * height);
    draw_title(&page, job);
    for (int k = 0; k < panels; k++) {
        const int left = k % across * width, top = HEADING + k / across * height;
        draw_panel(&page, (chart_box){left, top, width, height}, &job->grid,
                   k * (job->grid.runs / panels), results);
    }
    for (laser_regime k = 0; k < REGIMES; k++)
        if (k != UNKNOWN || results->regime == UNKNOWN)
            chart_key(&page, REGIME_COLOURS[k], REGIME_NAMES[k]);
    chart_close(&page);
}
