#include "measure.h"

#include "machine.h"
#include "process.h"

#include <math.h>
#include <stdlib.h>

/* libskel's half of a case, or the baseline's. */
typedef struct {
    void (*run)(trial *);
    int64_t steps, calls; /* in a run; runs in a repetition */
    double seconds[MAX_REPETITIONS];
} side;

static bool on_every_rank(bool holds) { return sum_over_ranks(!holds) == 0; }

static side new_side(void (*run)(trial *), int64_t steps) {
    return (side){.run = run, .steps = steps > 0 ? steps : 1, .calls = 1};
}

/* Every rank gets rank 0's time, so that all choose the same number of calls. */
static double time_repetition(const side *s, trial *t) {
    t->steps = s->steps;
    const double start = skel_time();
    for (int64_t call = 0; call < s->calls; call++) s->run(t);
    double seconds = skel_time() - start;
    skel_broadcast(&seconds, sizeof seconds);
    return seconds;
}

/* Runs at least once, and doubles the number of calls until a repetition is long enough. */
static void warm_up(side *s, trial *t, double least_seconds) {
    while (time_repetition(s, t) < least_seconds) s->calls *= 2;
}

static int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static rate rate_of(side *s, int repetitions, double work_per_step) {
    qsort(s->seconds, (size_t)repetitions, sizeof(double), compare_doubles);
    const double work = work_per_step * (double)s->steps * (double)s->calls;
    const double median =
        2 * work / (s->seconds[(repetitions - 1) / 2] + s->seconds[repetitions / 2]);
    const double highest = work / s->seconds[0], lowest = work / s->seconds[repetitions - 1];
    return (rate){median, (highest - lowest) / median};
}

void free_trial(trial *t) {
    skel_free(t->libskel.x);
    skel_free(t->libskel.y);
    skel_free(t->libskel.z);
    skel_free(t->libskel.out);
    free_baseline(t);
}

trial new_trial(const bench_case *spec) {
    trial t = {.shape = spec->shape, .radius = spec->radius};
    spec->workload->create(&t);
    return t;
}

/* Runs libskel's side while the baseline has no memory. Every peak counts from what was resident
   before the first, so that it includes buffers which the library kept from an earlier case. */
static double measure_peak_bytes(const bench_case *spec, const side *libskel) {
    static double before_first = NAN;
    if (isnan(before_first)) before_first = restart_peak_memory();
    trial t = new_trial(spec);
    restart_peak_memory(); /* only now has the library let go of a larger case's buffers */
    time_repetition(libskel, &t);
    const double bytes = peak_memory() - before_first;
    free_trial(&t);
    return sum_over_ranks(bytes);
}

/* The baselines take their halos from the next rank alone. */
static bool has_enough_rows(const trial *t) {
    const skel_range rows = skel_local_rows(t->libskel.x);
    return on_every_rank(rows.end - rows.begin >= (t->radius > 1 ? t->radius : 1));
}

static measurement compare_sides(const bench_case *spec, trial *t, side *libskel, effort how) {
    side baseline = new_side(spec->workload->run_baseline, spec->baseline_steps);
    const side checked = new_side(libskel->run, spec->baseline_steps);
    spec->workload->mirror(t);
    time_repetition(&checked, t);
    time_repetition(&baseline, t);
    measurement result = {.agreed = on_every_rank(spec->workload->agree(t))};

    warm_up(libskel, t, how.least_seconds);
    warm_up(&baseline, t, how.least_seconds);
    for (int k = 0; k < how.repetitions; k++) {
        libskel->seconds[k] = time_repetition(libskel, t);
        baseline.seconds[k] = time_repetition(&baseline, t);
    }

    const rate_unit unit =
        spec->call_overhead ? (rate_unit){"Mcall/s", .per_call = 1e-6} : spec->workload->unit;
    const double work_per_step = unit.per_cell * cells_of(spec->shape) + unit.per_call;
    result.unit = unit.name;
    result.libskel = rate_of(libskel, how.repetitions, work_per_step);
    result.baseline = rate_of(&baseline, how.repetitions, work_per_step);
    return result;
}

measurement measure(const bench_case *spec, effort how) {
    if (spec->workload->missing) return (measurement){.skipped = spec->workload->missing};
    if ((spec->one_rank || spec->call_overhead) && skel_ranks() > 1)
        return (measurement){.skipped = "one rank only"};

    side libskel = new_side(spec->workload->run_libskel, spec->steps);
    const double peak_bytes = spec->target_grids > 0 ? measure_peak_bytes(spec, &libskel) : NAN;
    trial t = new_trial(spec);
    measurement result = {.skipped = "too few rows for each rank"};
    if (has_enough_rows(&t)) result = compare_sides(spec, &t, &libskel, how);
    result.peak_bytes = peak_bytes;
    free_trial(&t);
    return result;
}
