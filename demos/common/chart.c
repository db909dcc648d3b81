#include "demos/common/chart.h"

#include <cairo-svg.h>
#include <math.h>

/* In pixels. */
enum { FONT = 14, LEFT = 96, RIGHT = 32, TOP = 24, BOTTOM = 56, TICK = 5, TICK_SPACING = 64 };

static const chart_colour INK = {0.1, 0.1, 0.1}, GRID = {0.9, 0.9, 0.9}, PAPER = {1, 1, 1};

static void use(const chart *page, chart_colour colour) {
    cairo_set_source_rgb(page->cairo, colour.red, colour.green, colour.blue);
}

/* `anchor` is the share of the text that comes before the point. Returns its length. */
static double write_text(const chart *page, double x, double y, double anchor, double angle,
                         const char *text) {
    cairo_t *cairo = page->cairo;
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, text, &extents);
    cairo_save(cairo);
    use(page, INK);
    cairo_translate(cairo, x, y);
    cairo_rotate(cairo, angle);
    cairo_move_to(cairo, -anchor * extents.x_advance, 0.35 * FONT);
    cairo_show_text(cairo, text);
    cairo_new_path(cairo);
    cairo_restore(cairo);
    return extents.x_advance;
}

/* A filled box of whole pixels, and at least one each way. */
static void draw_rule(const chart *page, chart_colour colour, chart_box span) {
    use(page, colour);
    cairo_rectangle(page->cairo, floor(span.left), floor(span.top), fmax(span.width, 1),
                    fmax(span.height, 1));
    cairo_fill(page->cairo);
}

/* Errors stay in the stream, where output_commit finds them. */
static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned count) {
    fwrite(bytes, 1, count, stream);
    return CAIRO_STATUS_SUCCESS;
}

void chart_open(chart *page, const char *path, int width, int height) {
    *page = (chart){.format = file_format_of(path, FILE_PNG | FILE_SVG), .key_left = LEFT};
    output_open(&page->file, path);
    cairo_surface_t *surface =
        page->format == FILE_SVG
            ? cairo_svg_surface_create_for_stream(write_bytes, page->file.stream, width, height)
            : cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    page->cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_select_font_face(page->cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(page->cairo, FONT);
    use(page, PAPER);
    cairo_paint(page->cairo);
}

void chart_title(chart *page, const char *text) { write_text(page, LEFT, 22, 0, 0, text); }

void chart_key(chart *page, chart_colour colour, const char *text) {
    draw_rule(page, colour, (chart_box){page->key_left, 43, FONT, FONT});
    page->key_left += 3 * FONT + write_text(page, page->key_left + 1.5 * FONT, 50, 0, 0, text);
}

void chart_close(chart *page) {
    cairo_surface_t *surface = cairo_get_target(page->cairo);
    cairo_status_t status = cairo_status(page->cairo);
    if (!status && page->format == FILE_PNG)
        status = cairo_surface_write_to_png_stream(surface, write_bytes, page->file.stream);
    cairo_surface_finish(surface);
    if (!status) status = cairo_surface_status(surface);
    cairo_destroy(page->cairo);
    if (status) output_fail(&page->file, cairo_status_to_string(status));
    output_commit(&page->file);
}

static double share_of(chart_axis axis, double value) {
    if (axis.is_logarithmic) return log(value / axis.low) / log(axis.high / axis.low);
    return (value - axis.low) / (axis.high - axis.low);
}

static double x_of(const chart *page, double x) {
    return page->frame.left + page->frame.width * share_of(page->x, x);
}

static double y_of(const chart *page, double y) {
    return page->frame.top + page->frame.height * (1 - share_of(page->y, y));
}

/* 1, 2 or 5 times a power of ten; of tiles, on a tiled axis. */
static double tick_distance(chart_axis axis, double pixels) {
    const double unit = axis.is_tiled ? axis.least_tick : 1;
    const double least =
        fmax((axis.high - axis.low) * TICK_SPACING / pixels, axis.least_tick) / unit;
    const double power = pow(10, floor(log10(least))), digit = least / power;
    return unit * power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static void draw_tick(const chart *page, bool is_x, double value, const char *format) {
    const chart_box f = page->frame;
    char digits[32];
    snprintf(digits, sizeof digits, format, value);
    if (is_x) {
        const double x = x_of(page, value);
        draw_rule(page, GRID, (chart_box){x, f.top, 0, f.height});
        draw_rule(page, INK, (chart_box){x, f.top + f.height, 0, TICK});
        write_text(page, x, f.top + f.height + TICK + 0.8 * FONT, 0.5, 0, digits);
    } else {
        const double y = y_of(page, value);
        draw_rule(page, GRID, (chart_box){f.left, y, f.width, 0});
        draw_rule(page, INK, (chart_box){f.left - TICK, y, TICK, 0});
        write_text(page, f.left - 2 * TICK, y, 1, 0, digits);
    }
}

/* At powers of ten, and at twice and five times those if there is room. */
static void draw_logarithmic_ticks(const chart *page, bool is_x, chart_axis axis, double pixels) {
    const double decades_apart = log10(axis.high / axis.low) * TICK_SPACING / pixels;
    const int stride = (int)ceil(decades_apart), digits[] = {1, 2, 5};
    for (int power = (int)floor(log10(axis.low)); pow(10, power) <= axis.high; power++)
        for (int k = 0; k < (decades_apart < 0.5 ? 3 : 1); k++) {
            const double value = digits[k] * pow(10, power);
            if (power % stride == 0 && value >= axis.low && value <= axis.high)
                draw_tick(page, is_x, value, "%.4g");
        }
}

static void draw_ticks(const chart *page, bool is_x) {
    const chart_axis axis = is_x ? page->x : page->y;
    const double pixels = is_x ? page->frame.width : 1.5 * page->frame.height;
    if (axis.is_logarithmic) {
        draw_logarithmic_ticks(page, is_x, axis, pixels);
        return;
    }
    const double distance = tick_distance(axis, pixels);
    const double first =
        axis.is_tiled ? axis.low + axis.least_tick / 2 : ceil(axis.low / distance) * distance;
    for (int k = 0; k < page->frame.width && first + k * distance <= axis.high; k++)
        draw_tick(page, is_x, first + k * distance, "%.7g");
}

void chart_panel(chart *page, chart_box box, const char *caption, chart_axis x, chart_axis y) {
    const chart_box f = {box.left + LEFT, box.top + TOP, box.width - LEFT - RIGHT,
                         box.height - TOP - BOTTOM};
    page->frame = f;
    page->x = x;
    page->y = y;
    draw_ticks(page, true);
    draw_ticks(page, false);
    draw_rule(page, INK, (chart_box){f.left, f.top, 0, f.height});
    draw_rule(page, INK, (chart_box){f.left, f.top + f.height, f.width, 0});
    write_text(page, f.left + f.width / 2, f.top - FONT, 0.5, 0, caption);
    write_text(page, f.left + f.width / 2, box.top + box.height - FONT, 0.5, 0, x.label);
    write_text(page, box.left + FONT, f.top + f.height / 2, 0.5, -M_PI / 2, y.label);
}

/* Edges fall between pixels, as seams would show otherwise. */
void chart_tile(chart *page, double x, double y, chart_colour colour) {
    const double dx = page->x.least_tick / 2, dy = page->y.least_tick / 2;
    const double left = round(x_of(page, x - dx)), top = round(y_of(page, y + dy));
    draw_rule(
        page, colour,
        (chart_box){left, top, round(x_of(page, x + dx)) - left, round(y_of(page, y - dy)) - top});
}

void chart_mark(chart *page, double x, double y, double low, double high, chart_colour colour) {
    const double top = y_of(page, high);
    draw_rule(page, colour, (chart_box){x_of(page, x), top, 0, y_of(page, low) - top});
    cairo_arc(page->cairo, x_of(page, x), y_of(page, y), 3, 0, 2 * M_PI);
    cairo_fill(page->cairo);
}

void chart_point(chart *page, double x, double y) {
    cairo_line_to(page->cairo, x_of(page, x), y_of(page, y));
}

void chart_line(chart *page, chart_colour colour) {
    use(page, colour);
    cairo_set_line_join(page->cairo, CAIRO_LINE_JOIN_BEVEL);
    cairo_stroke(page->cairo);
}
