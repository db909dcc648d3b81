#include "demos/seeding/display.h"

#include "demos/common/chart.h"
#include "demos/seeding/quality.h"

#include <inttypes.h>
#include <math.h>

/* In pixels. Within its labels, the first panel is square. */
enum { HEADER = 64, SIDE = 720, HEIGHT = 672, SIDE_VIEW_WIDTH = 900 };
enum { MOST_HITS = 10000 };

static const chart_colour HIT = {0.25, 0.25, 0.25}, SEED = {0, 0.45, 0.7}, FAKE = {0.9, 0.6, 0};

/* Every so many hits, there are at most `most`. */
static int64_t stride_for(const seeding_event *event, int most) {
    return event->count > most ? (event->count + most - 1) / most : 1;
}

void display_add(event_display *d, const seeding_seed *seeds, int64_t count) {
    const int64_t stride = stride_for(d->event, DISPLAY_MIDDLES);
    for (const seeding_seed *s = seeds; s < seeds + count; s++)
        if (s->middle % stride == 0 && (!d->count || d->shown[d->count - 1].middle != s->middle))
            d->shown[d->count++] = *s;
    d->seeds += count;
}

typedef struct {
    double x, y;
} spot;
typedef spot projection(seeding_hit hit);

static spot along_beam(seeding_hit hit) { return (spot){hit.x, hit.y}; }
static spot from_side(seeding_hit hit) {
    return (spot){hit.z, hypot((double)hit.x, (double)hit.y)};
}

static void draw_seeds(chart *page, const event_display *d, projection *view, bool fakes) {
    for (const seeding_seed *s = d->shown; s < d->shown + d->count; s++) {
        if (fakes != (d->event->truth && !is_true_seed(*s, d->event->truth))) continue;
        const int32_t hits[] = {s->bottom, s->middle, s->top};
        for (int k = 0; k < 3; k++) {
            const spot at = view(d->event->hits[hits[k]]);
            chart_point(page, at.x, at.y);
        }
        chart_line(page, fakes ? FAKE : SEED);
    }
}

static void draw_view(chart *page, const event_display *d, projection *view) {
    cairo_set_line_width(page->cairo, 1.6);
    cairo_set_line_cap(page->cairo, CAIRO_LINE_CAP_ROUND);
    for (int64_t k = 0; k < d->event->count; k += stride_for(d->event, MOST_HITS)) {
        const spot at = view(d->event->hits[k]);
        chart_point(page, at.x, at.y);
        chart_point(page, at.x, at.y);
        chart_line(page, HIT);
    }
    cairo_set_line_width(page->cairo, 0.8);
    draw_seeds(page, d, view, true);
    draw_seeds(page, d, view, false);
}

void display_save(const event_display *d, const char *path) {
    double z = 1, r = 1;
    for (int64_t k = 0; k < d->event->count; k++) {
        const spot at = from_side(d->event->hits[k]);
        z = fmax(z, 1.03 * fabs(at.x));
        r = fmax(r, 1.03 * at.y);
    }
    chart page;
    chart_open(&page, path, SIDE + SIDE_VIEW_WIDTH, HEADER + HEIGHT);
    char title[200];
    const int64_t stride = stride_for(d->event, MOST_HITS);
    snprintf(title, sizeof title,
             "%" PRId64 " of %" PRId64 " hits, and %d of %" PRId64
             " seeds, each the best of its middle hit",
             (d->event->count + stride - 1) / stride, d->event->count, d->count, d->seeds);
    chart_title(&page, title);
    chart_key(&page, HIT, "hit");
    chart_key(&page, SEED, d->event->truth ? "true seed" : "seed");
    if (d->event->truth) chart_key(&page, FAKE, "fake seed");

    chart_panel(&page, (chart_box){0, HEADER, SIDE, HEIGHT}, "along the beam",
                (chart_axis){"x (mm)", -r, .high = r}, (chart_axis){"y (mm)", -r, .high = r});
    draw_view(&page, d, along_beam);
    chart_panel(&page, (chart_box){SIDE, HEADER, SIDE_VIEW_WIDTH, HEIGHT}, "from the side",
                (chart_axis){"z (mm)", -z, .high = z}, (chart_axis){"r (mm)", .high = r});
    draw_view(&page, d, from_side);
    chart_close(&page);
}
