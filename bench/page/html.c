#include "html.h"

void html_text(FILE *page, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            fprintf(page, "&#%d;", *text);
        else if ((unsigned char)*text >= ' ' || *text == '\n')
            fputc(*text, page);
    }
}

void html_element(FILE *page, const char *tag, const char *text) {
    fprintf(page, "<%s>", tag);
    html_text(page, text);
    fprintf(page, "</%.*s>", (int)strcspn(tag, " "), tag);
}

label layout_of(const row *r) {
    return is(r->backend, "cuda") ? say("GPU") : say("%gx%g", r->ranks, r->threads);
}

static const char *cell_tag(const row *r) {
    return is(r->verdict, "MISSED") || is(r->verdict, "WRONG") ? "td class='bad'"
           : is(r->verdict, "met")                             ? "td class='good'"
                                                               : "td";
}

static label with_spread(double value, double spread) {
    return say("%s%s", say_number("%.4g", value).text, say_number(" (%.0f%%)", 100 * spread).text);
}

static void write_row(FILE *page, const row *r) {
    fputs("<tr>", page);
    html_element(page, "th", r->name);
    const label cells[] = {say("%s", r->size),
                           layout_of(r),
                           say("%s", r->unit),
                           with_spread(r->libskel, r->spread),
                           say("%s", r->rival),
                           with_spread(r->rival_value, r->rival_spread),
                           say_number("%.2f", r->ratio),
                           say_number("%g", r->target),
                           say_number("%.1f", 1e-6 * r->peak_bytes),
                           say_number("%.0f%%", 100 * r->ceiling_share)};
    for (size_t k = 0; k < sizeof cells / sizeof *cells; k++)
        html_element(page, "td", cells[k].text);
    html_element(page, cell_tag(r), r->verdict);
    html_element(page, "td class='note'", r->note);
    fputs("</tr>\n", page);
}

void html_rows(FILE *page, rows all, row_test *passes, size_t most) {
    fputs("<table><tr><th>case</th><td>size</td><td>layout</td><td>unit</td>"
          "<td>libskel (spread)</td><td>rival</td><td>its own (spread)</td><td>ratio</td>"
          "<td>target</td><td>peak MB</td><td>of ceiling</td><td>verdict</td><td></td></tr>\n",
          page);
    size_t written = 0;
    FOR_ROWS(r, all) {
        if (passes(r) && written++ < most) write_row(page, r);
    }
    fputs("</table>\n", page);
}

static label column_of(const row *r) { return say("%s %s", r->variant, layout_of(r).text); }

/* The first row of the sweep with that subject and column; either may be NULL for any. */
static const row *find(rows all, const char *sweep, const char *subject, const char *column) {
    FOR_ROWS(r, all) {
        if (is(r->sweep, sweep) && (!subject || is(r->subject, subject)) &&
            (!column || is(column_of(r).text, column)))
            return r;
    }
    return NULL;
}

static void write_grid_cell(FILE *page, const row *r) {
    if (r && r->ratio > 0)
        html_element(page, cell_tag(r), say("%.4g (%.2fx)", r->libskel, r->ratio).text);
    else
        html_element(page, "td", r ? r->verdict : "");
}

void html_grid(FILE *page, rows all, const char *sweep) {
    enum { MOST_COLUMNS = 64 };
    label columns[MOST_COLUMNS];
    int count = 0;
    fputs("<table><tr><th>subject</th><td>unit</td>", page);
    FOR_ROWS(r, all) {
        if (count == MOST_COLUMNS || r != find(all, sweep, NULL, column_of(r).text)) continue;
        columns[count] = column_of(r);
        html_element(page, "td", columns[count++].text);
    }
    FOR_ROWS(r, all) {
        if (r != find(all, sweep, r->subject, NULL)) continue;
        fputs("</tr>\n<tr>", page);
        html_element(page, "th", r->subject);
        html_element(page, "td", r->unit);
        for (int k = 0; k < count; k++)
            write_grid_cell(page, find(all, sweep, r->subject, columns[k].text));
    }
    fputs("</tr></table>\n", page);
}
