#include "report.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#define COLUMNS "%-34s %-12s %-11s %9s %6s  %-9s %9s %6s %6s %6s %7s %7s  %s%s%s\n"

static FILE *open_csv(const char *folder, const char *stem) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.csv", folder, stem);
    const bool writes = skel_rank() == 0;
    FILE *csv = writes ? fopen(path, "w") : NULL;
    skel_require(csv || !writes, "cannot write %s: %s", path, strerror(errno));
    if (csv) write_csv_heading(csv);
    return csv;
}

report report_begin(const char *folder, const char *stem) {
    const report r = {.csv = folder ? open_csv(folder, stem) : NULL};
    skel_printf("\n" COLUMNS, "case", "size", "unit", "libskel", "spread", "rival", "its own",
                "spread", "ratio", "target", "peak MB", "ceiling", "", "", "");
    return r;
}

static const char *judge(report *r, const row *line) {
    if (line->target == 0) return "right";
    const bool met = line->ratio >= line->target;
    if (!met && line->note) return "explained";
    ++*(met ? &r->met : &r->missed);
    return met ? "met" : "MISSED";
}

static const char *or_blank(const char *text) { return text ? text : ""; }
static label percent(double share) { return say_number("%.0f%%", 100 * share); }

void report_add(report *r, row line) {
    if (!line.verdict) line.verdict = judge(r, &line);
    if (strcmp(line.verdict, "met") == 0) line.note = NULL;
    r->wrong += strcmp(line.verdict, "WRONG") == 0;
    skel_printf(COLUMNS, line.name, or_blank(line.size), or_blank(line.unit),
                say_number("%.4g", line.libskel).text, percent(line.spread).text,
                or_blank(line.rival), say_number("%.4g", line.rival_value).text,
                percent(line.rival_spread).text, say_number("%.2f", line.ratio).text,
                say_number("%g", line.target).text, say_number("%.1f", 1e-6 * line.peak_bytes).text,
                percent(line.ceiling_share).text, line.verdict, line.note ? ": " : "",
                or_blank(line.note));
    if (r->csv) write_csv_row(r->csv, &line);
    fflush(NULL); /* a run that is stopped keeps its rows */
}

void report_end(report *r) {
    skel_printf("\ntargets met: %d of %d; wrong results: %d\n\n", r->met, r->met + r->missed,
                r->wrong);
    const bool written = !r->csv || !(ferror(r->csv) | fclose(r->csv));
    skel_require(written, "cannot write the CSV file: %s", strerror(errno));
}
