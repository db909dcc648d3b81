#include "report.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    char text[48];
} label;

static label size_label(skel_shape shape) {
    label size;
    if (shape.dims == 1)
        snprintf(size.text, sizeof size.text, "%" PRId64, shape.rows);
    else
        snprintf(size.text, sizeof size.text, "%" PRId64 "x%" PRId64, shape.rows, shape.cols);
    return size;
}

/* Empty where there is no number. */
static label number_label(double number) {
    label text = {""};
    if (number > 0) snprintf(text.text, sizeof text.text, "%.4g", number);
    return text;
}

static FILE *open_csv(const char *folder) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%dx%d.csv", folder, skel_ranks(), skel_threads());
    const bool writes = skel_rank() == 0;
    FILE *csv = writes ? fopen(path, "w") : NULL;
    skel_require(csv || !writes, "cannot write %s: %s", path, strerror(errno));
    if (csv)
        fputs("case,size,ranks,threads,unit,libskel,libskel_spread,baseline,baseline_spread,ratio,"
              "target,verdict,peak_grids,target_grids,memory_verdict\n",
              csv);
    return csv;
}

report report_begin(const char *csv_folder) {
    const report r = {.csv = csv_folder ? open_csv(csv_folder) : NULL};
    skel_printf("\n%-18s %-12s %-8s %9s %6s %9s %6s %6s %7s\n", "case", "size", "unit", "libskel",
                "spread", "baseline", "spread", "ratio", "target");
    return r;
}

static const char *judge(report *r, double target, bool met) {
    if (target == 0) return "";
    ++*(met ? &r->met : &r->missed);
    return met ? "met" : "MISSED";
}

/* Prints a row of its own and returns the verdict, if the case has a memory target. */
static const char *report_memory(report *r, const bench_case *spec, double grids) {
    if (spec->target_grids == 0) return "";
    const char *verdict =
        isnan(grids) ? "unknown" : judge(r, spec->target_grids, grids <= spec->target_grids);
    skel_printf("%-31s %-8s %9.2f %31s <= %3.1f  %s\n", "  peak memory", "grids", grids, "",
                spec->target_grids, verdict);
    return verdict;
}

static void report_skipped(const report *r, const bench_case *spec, const char *reason) {
    const label size = size_label(spec->shape);
    skel_printf("%-18s %-12s skipped: %s\n", spec->name, size.text, reason);
    if (r->csv)
        fprintf(r->csv, "%s,%s,%d,%d,,,,,,,,skipped,,,\n", spec->name, size.text, skel_ranks(),
                skel_threads());
}

static void report_measured(report *r, const bench_case *spec, const measurement *result) {
    const label size = size_label(spec->shape), target = number_label(spec->target);
    const rate ours = result->libskel, theirs = result->baseline;
    const double ratio = ours.median / theirs.median;
    const char *verdict = result->agreed ? judge(r, spec->target, ratio >= spec->target) : "WRONG";
    r->wrong += !result->agreed;
    skel_printf("%-18s %-12s %-8s %9.2f %5.0f%% %9.2f %5.0f%% %6.2f %7s  %s\n", spec->name,
                size.text, result->unit, ours.median, 100 * ours.spread, theirs.median,
                100 * theirs.spread, ratio, target.text, verdict);

    const double grids = result->peak_bytes / (cells_of(spec->shape) * sizeof(float));
    const char *memory_verdict = report_memory(r, spec, grids);
    if (r->csv)
        fprintf(r->csv, "%s,%s,%d,%d,%s,%.5g,%.3f,%.5g,%.3f,%.3f,%s,%s,%s,%s,%s\n", spec->name,
                size.text, skel_ranks(), skel_threads(), result->unit, ours.median, ours.spread,
                theirs.median, theirs.spread, ratio, target.text, verdict, number_label(grids).text,
                number_label(spec->target_grids).text, memory_verdict);
}

void report_case(report *r, const bench_case *spec, const measurement *result) {
    if (result->skipped)
        report_skipped(r, spec, result->skipped);
    else
        report_measured(r, spec, result);
    fflush(stdout);
}

void report_end(report *r) {
    skel_printf("\ntargets met: %d of %d; wrong results: %d\n\n", r->met, r->met + r->missed,
                r->wrong);
    const bool written = !r->csv || fclose(r->csv) == 0;
    skel_require(written, "cannot write the CSV file: %s", strerror(errno));
}
