/* A figure of the page: lines through points, drawn by Cairo and embedded as SVG. */
#ifndef BENCH_PLOT_H
#define BENCH_PLOT_H

#include "rows.h"

enum { MOST_LINES = 16, MOST_POINTS = 32 };

typedef struct {
    double x, y, spread;
} plot_point;

typedef struct {
    label name;
    int count;
    plot_point points[MOST_POINTS]; /* by rising x */
} plot_line;

/* The x axis is logarithmic unless it has a zero. The y axis is so if its values vary widely. */
typedef struct {
    const char *title, *x_label, *y_label;
    int count;
    plot_line lines[MOST_LINES];
} plot;

/* Adds to the line of that name. Ignores a point without a positive y, a second one at the same x,
 * and any beyond the limits. */
void plot_add(plot *p, label name, plot_point point);

/* Writes nothing for a plot without points. Uses a temporary file in the current folder. */
void plot_write(FILE *page, const plot *p);

#endif
