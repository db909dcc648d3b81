#include "plot.h"

#include "demos/common/chart.h"
#include "demos/common/failure.h"
#include "html.h"

#include <math.h>
#include <unistd.h>

#define DRAFT "plot-draft.svg"

enum { WIDTH = 460, HEIGHT = 300 };

/* Okabe and Ito's colours, which most colour-blind readers can tell apart, and then lighter ones.
 */
static const unsigned COLOURS[MOST_LINES] = {
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0xb8ac00,
    0x80b9d9, 0xeaaf80, 0x80cfb9, 0xe6bcd3, 0xf3cf80, 0xabdaf4, 0x808080, 0xdcd680};

void plot_add(plot *p, label name, plot_point point) {
    plot_line *line = p->lines;
    while (line < p->lines + p->count && !is(line->name.text, name.text)) line++;
    if (!(point.y > 0) || line == p->lines + MOST_LINES) return;
    if (line == p->lines + p->count) p->lines[p->count++].name = name;
    int at = 0;
    while (at < line->count && line->points[at].x < point.x) at++;
    if (line->count == MOST_POINTS || (at < line->count && line->points[at].x == point.x)) return;
    for (int k = line->count++; k > at; k--) line->points[k] = line->points[k - 1];
    line->points[at] = point;
}

static chart_axis axis_of(const plot *p, bool is_x) {
    double low = INFINITY, high = 0;
    for (const plot_line *line = p->lines; line < p->lines + p->count; line++)
        for (const plot_point *at = line->points; at < line->points + line->count; at++) {
            low = fmin(low, is_x ? at->x : at->y);
            high = fmax(high, is_x ? at->x : at->y);
        }
    const char *const text = is_x ? p->x_label : p->y_label;
    if (is_x ? low == 0 : high < 20 * low)
        return (chart_axis){text, .high = high > 0 ? 1.15 * high : 1};
    return (chart_axis){text, low / 1.2, 1.2 * high, .is_logarithmic = true};
}

/* A bar is as long as the spread, about the median. */
static void draw_line(chart *figure, const plot_line *line, unsigned rgb) {
    const chart_colour colour = {(rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0,
                                 (rgb & 255) / 255.0};
    const plot_point *const end = line->points + line->count;
    for (const plot_point *at = line->points; at < end; at++) chart_point(figure, at->x, at->y);
    chart_line(figure, colour);
    for (const plot_point *at = line->points; at < end; at++)
        chart_mark(figure, at->x, at->y, fmax(at->y * (1 - at->spread / 2), figure->y.low),
                   fmin(at->y * (1 + at->spread / 2), figure->y.high), colour);
}

/* As an image, since the figures' glyphs would share their names if they were elements. */
static void embed_draft(FILE *page) {
    FILE *const draft = fopen(DRAFT, "r");
    if (!draft) demo_fail("cannot read back " DRAFT);
    fputs("data:image/svg+xml,", page);
    for (int c; (c = fgetc(draft)) != EOF;) {
        if (strchr("%#&<>'\n", c))
            fprintf(page, "%%%02x", c);
        else
            fputc(c, page);
    }
    fclose(draft);
    unlink(DRAFT);
}

void plot_write(FILE *page, const plot *p) {
    if (p->count == 0) return;
    chart figure;
    chart_open(&figure, DRAFT, WIDTH, HEIGHT);
    chart_panel(&figure, (chart_box){0, -16, WIDTH, HEIGHT + 16}, "", axis_of(p, true),
                axis_of(p, false));
    for (int k = 0; k < p->count; k++) draw_line(&figure, &p->lines[k], COLOURS[k]);
    chart_close(&figure);

    fputs("<figure>", page);
    html_element(page, "b", p->title);
    fputs("<img alt='", page);
    html_text(page, say("%s against %s", p->y_label, p->x_label).text);
    fputs("' src='", page);
    embed_draft(page);
    fputs("'/><figcaption>", page);
    for (int k = 0; k < p->count; k++)
        html_element(page, say("span style='border-color:#%06x'", COLOURS[k]).text,
                     p->lines[k].name.text);
    fputs("</figcaption></figure>\n", page);
}
