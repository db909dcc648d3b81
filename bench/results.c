#include "results.h"

#include "machine.h"

#include <math.h>

static row untimed(row line, const char *verdict, const char *note) {
    line.verdict = verdict;
    line.note = note;
    return line;
}

static row timed(row line, const measurement *result) {
    line.x = result->x;
    line.unit = result->unit;
    line.libskel = result->libskel.median;
    line.spread = result->libskel.spread;
    line.runs = result->libskel.runs;
    line.peak_bytes = result->peak_bytes;
    line.ceiling_share = result->ceiling_share;
    line.step_seconds = result->step_seconds;
    line.messages = result->sent.messages;
    line.message_bytes = result->sent.message_bytes;
    line.collectives = result->sent.collectives;
    line.collective_bytes = result->sent.collective_bytes;
    return line;
}

static row against(row line, const measurement *result, const rival_result *rival) {
    line.rival = rival->name;
    line.target = rival->target;
    if (rival->skipped) return untimed(line, "skipped", rival->skipped);
    line = timed(line, result);
    line.rival_value = rival->rate.median;
    line.rival_spread = rival->rate.spread;
    line.rival_runs = rival->rate.runs;
    line.ratio = line.libskel / line.rival_value;
    line.verdict = rival->agreed ? NULL : "WRONG";
    return line;
}

typedef struct {
    const char *unit;
    double value, limit;
    bool is_upper;
} bound;

static void report_bound(report *r, row line, bound b) {
    if (b.limit == 0) return;
    line.unit = b.unit;
    line.libskel = b.value;
    line.rival = "limit";
    line.rival_value = b.limit;
    line.ratio = b.is_upper ? b.limit / b.value : b.value / b.limit;
    line.target = 1;
    report_add(r, isnan(b.value) ? untimed(line, "skipped", "the system does not tell") : line);
}

static void report_timed(report *r, row line, const bench_case *spec, const measurement *result) {
    for (int k = 0; k < result->rival_count; k++)
        report_add(r, against(line, result, &result->rivals[k]));
    const double grids = result->peak_bytes / (line.cells * sizeof(float)),
                 ours = result->libskel.median;
    report_bound(r, line, (bound){"grids", grids, spec->target_grids, .is_upper = true});
    report_bound(r, line,
                 (bound){"of a copy", ours / result->copy_rate, .limit = spec->target_share});
    report_bound(r, line, (bound){result->unit, ours, .limit = spec->target_rate});
}

void report_case(report *r, const bench_case *spec, const measurement *result) {
    const label size = say_shape(spec->shape);
    const row line = {spec->name,
                      spec->point.subject,
                      spec->point.sweep,
                      spec->point.variant,
                      spec->point.x,
                      size.text,
                      cells_of(spec->shape),
                      machine_backend(),
                      skel_ranks(),
                      .threads = skel_threads()};
    if (result->skipped)
        report_add(r, untimed(line, "skipped", result->skipped));
    else if (!result->unit)
        report_add(r, untimed(line, result->agreed ? "right" : "WRONG", "not timed"));
    else
        report_timed(r, line, spec, result);
}
