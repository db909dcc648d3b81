#include "demos/common/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { MAX_NUMBER = 32 };

static void add_entry(demo_report *report, const char *name, const char *value, const char *quote) {
    if (report->json)
        skel_printf("%s\"%s\": %s%s%s", report->entries ? ", " : "{", name, quote, value, quote);
    else
        skel_printf("%-12s %s\n", name, value);
    report->entries++;
}

void report_text(demo_report *report, const char *name, const char *text) {
    add_entry(report, name, text, "\"");
}

void report_count(demo_report *report, const char *name, int64_t count) {
    char digits[MAX_NUMBER];
    snprintf(digits, sizeof digits, "%" PRId64, count);
    add_entry(report, name, digits, "");
}

void report_flag(demo_report *report, const char *name, bool flag) {
    add_entry(report, name, flag ? "true" : "false", "");
}

void report_real(demo_report *report, const char *name, double number) {
    char digits[MAX_NUMBER] = "null";
    if (isfinite(number)) snprintf(digits, sizeof digits, "%.*g", report->json ? 9 : 4, number);
    if (isfinite(number) || report->json) add_entry(report, name, digits, "");
}

demo_report report_row(demo_report *report, const char *name, int64_t index) {
    if (index == 0)
        add_entry(report, name, "[", "");
    else
        skel_printf("}, ");
    return (demo_report){.json = true};
}

void report_end_rows(void) { skel_printf("}]"); }

void report_finish(demo_report *report, double seconds, double work, const char *rate_unit,
                   uint64_t checksum) {
    char digits[MAX_NUMBER];
    snprintf(digits, sizeof digits, "%016" PRIx64, checksum);
    report_text(report, "checksum", digits);
    report_real(report, "seconds", seconds);
    report_real(report, "rate", seconds > 0 ? work / seconds : 0);
    report_text(report, "rate_unit", rate_unit);
    report_count(report, "ranks", skel_ranks());
    report_count(report, "threads", skel_threads());
    report_text(report, "backend", skel_backend());
    if (report->json) skel_printf("}\n");
}

void report_file(const demo_report *report, const char *path) {
    if (path && !report->json) skel_printf("wrote %s\n", path);
}
