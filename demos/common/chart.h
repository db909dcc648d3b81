/* Charts with labelled axes, as PNG or SVG. The calls are for rank 0, and fail through demo_fail.
 */
#ifndef DEMOS_CHART_H
#define DEMOS_CHART_H

#include "demos/common/files.h"

#include <cairo.h>
#include <stdbool.h>

typedef struct {
    double red, green, blue;
} chart_colour;

/* In pixels, from the top left. */
typedef struct {
    double left, top, width, height;
} chart_box;

typedef struct {
    const char *label;
    double low, high;
    double least_tick;   /* the smallest distance between ticks */
    bool is_tiled;       /* by tiles that are `least_tick` wide, with ticks at their centres */
    bool is_logarithmic; /* both ends are then positive */
} chart_axis;

typedef struct {
    output_file file;
    file_format format;
    cairo_t *cairo;
    double key_left;
    chart_box frame; /* of the latest panel */
    chart_axis x, y;
} chart;

/* The extension gives the format. The title and the keys take the top 64 pixels. */
void chart_open(chart *page, const char *path, int width, int height);
void chart_title(chart *page, const char *text);
void chart_key(chart *page, chart_colour colour, const char *text);
void chart_close(chart *page);

/* Draws axes and their labels within `box`. The calls below are in the units of those axes. */
void chart_panel(chart *page, chart_box box, const char *caption, chart_axis x, chart_axis y);
void chart_tile(chart *page, double x, double y, chart_colour colour);

/* A dot, with a bar from `low` to `high`. */
void chart_mark(chart *page, double x, double y, double low, double high, chart_colour colour);

/* A line joins the points given since the last one. */
void chart_point(chart *page, double x, double y);
void chart_line(chart *page, chart_colour colour);

#endif
