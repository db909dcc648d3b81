#include "report.h"

#include "machine.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static label size_label(skel_shape shape) {
    label size;
    if (shape.dims == 1)
        snprintf(size.text, sizeof size.text, "%" PRId64, shape.rows);
    else if (shape.dims == 3)
        snprintf(size.text, sizeof size.text, "%" PRId64 "x%" PRId64 "x%" PRId64, shape.rows,
                 shape.cols, shape.layers);
    else
        snprintf(size.text, sizeof size.text, "%" PRId64 "x%" PRId64, shape.rows, shape.cols);
    return size;
}

/* Empty where there is no number. */
static label number_label(double number) {
    label text = {""};
    if (number > 0) snprintf(text.text, sizeof text.text, "%.5g", number);
    return text;
}

static FILE *open_csv(const char *folder) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.csv", folder, machine_name().text);
    const bool writes = skel_rank() == 0;
    FILE *csv = writes ? fopen(path, "w") : NULL;
    skel_require(csv || !writes, "cannot write %s: %s", path, strerror(errno));
    if (csv)
        fputs("case,size,ranks,threads,unit,libskel,libskel_spread,baseline,baseline_spread,ratio,"
              "target,verdict,peak_grids,target_grids,memory_verdict,copy_share,target_share,share_"
              "verdict,"
              "target_rate,rate_verdict\n",
              csv);
    return csv;
}

report report_begin(const char *csv_folder) {
    const report r = {.csv = csv_folder ? open_csv(csv_folder) : NULL};
    skel_printf("\n%-24s %-12s %-8s %9s %6s %9s %6s %6s %7s\n", "case", "size", "unit", "libskel",
                "spread", "baseline", "spread", "ratio", "target");
    return r;
}

static const char *judge(report *r, double target, bool met) {
    if (target == 0) return "";
    ++*(met ? &r->met : &r->missed);
    return met ? "met" : "MISSED";
}

/* A target other than the ratio to the baseline. */
typedef struct {
    const char *name, *unit;
    double value, target;
    bool is_ceiling;
} bound;

/* Prints a row of its own and returns the verdict, if there is a target. */
static const char *report_bound(report *r, bound b) {
    if (b.target == 0) return "";
    const bool met = b.is_ceiling ? b.value <= b.target : b.value >= b.target;
    const char *verdict = isnan(b.value) ? "unknown" : judge(r, b.target, met);
    skel_printf("  %-35s %-8s %9.2f %29s %s %5g  %s\n", b.name, b.unit, b.value, "",
                b.is_ceiling ? "<=" : ">=", b.target, verdict);
    return verdict;
}

static void report_untimed(const report *r, const bench_case *spec, const char *verdict,
                           const char *reason) {
    const label size = size_label(spec->shape);
    skel_printf("%-24s %-12s %s: %s\n", spec->name, size.text, verdict, reason);
    if (r->csv)
        fprintf(r->csv, "%s,%s,%d,%d,,,,,,,,%s,,,,,,,,\n", spec->name, size.text, skel_ranks(),
                skel_threads(), verdict);
}

/* Ends the case's line of the CSV file. */
static void report_bounds(report *r, const bench_case *spec, const measurement *result) {
    const double grids = result->peak_bytes / (cells_of(spec->shape) * sizeof(float));
    const double ours = result->libskel.median;
    const double share = spec->target_share > 0 ? ours / result->copy_rate : NAN;
    const char *memory_verdict = report_bound(
        r, (bound){"peak memory", "grids", grids, spec->target_grids, .is_ceiling = true});
    const char *share_verdict = report_bound(
        r, (bound){"share of a copy's bandwidth", "", share, .target = spec->target_share});
    const char *rate_verdict =
        report_bound(r, (bound){"rate", result->unit, ours, .target = spec->target_rate});
    if (r->csv)
        fprintf(r->csv, "%s,%s,%s,%s,%s,%s,%s,%s\n", number_label(grids).text,
                number_label(spec->target_grids).text, memory_verdict, number_label(share).text,
                number_label(spec->target_share).text, share_verdict,
                number_label(spec->target_rate).text, rate_verdict);
}

static void report_rival(report *r, const bench_case *spec, const measurement *result,
                         const rival_result *rival) {
    const label size = size_label(spec->shape), target = number_label(rival->target);
    const rate ours = result->libskel, theirs = rival->rate;
    const double ratio = ours.median / theirs.median;
    const char *verdict = rival->agreed ? judge(r, rival->target, ratio >= rival->target) : "WRONG";
    skel_printf("%-24s %-12s %-8s %9.2f %5.0f%% %9.2f %5.0f%% %6.2f %7s  %-6s  %s\n", spec->name,
                size.text, result->unit, ours.median, 100 * ours.spread, theirs.median,
                100 * theirs.spread, ratio, target.text, verdict, rival->name);
    if (r->csv)
        fprintf(r->csv, "%s,%s,%d,%d,%s,%.5g,%.3f,%.5g,%.3f,%.3f,%s,%s,", spec->name, size.text,
                skel_ranks(), skel_threads(), result->unit, ours.median, ours.spread, theirs.median,
                theirs.spread, ratio, target.text, verdict);
    report_bounds(r, spec, result);
}

static void report_measured(report *r, const bench_case *spec, const measurement *result) {
    for (const rival_result *rival = result->rivals; rival < result->rivals + result->rival_count;
         rival++) {
        if (rival->skipped)
            report_untimed(r, spec, "skipped", rival->skipped);
        else
            report_rival(r, spec, result, rival);
    }
}

void report_case(report *r, const bench_case *spec, const measurement *result) {
    r->wrong += !result->skipped && !result->agreed;
    if (result->skipped)
        report_untimed(r, spec, "skipped", result->skipped);
    else if (!result->unit)
        report_untimed(r, spec, result->agreed ? "right" : "WRONG", "not timed");
    else
        report_measured(r, spec, result);
    fflush(NULL); /* a run that is stopped keeps its rows */
}

void report_end(report *r) {
    skel_printf("\ntargets met: %d of %d; wrong results: %d\n\n", r->met, r->met + r->missed,
                r->wrong);
    const bool written = !r->csv || fclose(r->csv) == 0;
    skel_require(written, "cannot write the CSV file: %s", strerror(errno));
}
