#include "measure.h"

#include "machine.h"
#include "process.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* libskel's half of a case, or the baseline's. */
typedef struct {
    void (*run)(trial *);
    int64_t steps, calls; /* in a run; runs in a repetition */
    double seconds[MAX_REPETITIONS];
    rival_data data;
} side;

typedef struct {
    peer code;
    side side;
    rival_result *result;
} rival;

/* A trial with the baseline and the peers that can run it. */
typedef struct {
    trial *trial;
    int count;
    rival rivals[1 + MAX_PEERS];
    measurement result;
} contest;

static bool on_every_rank(bool holds) { return sum_over_ranks(!holds) == 0; }

static side new_side(void (*run)(trial *), int64_t steps) {
    return (side){.run = run, .steps = steps > 0 ? steps : 1, .calls = 1};
}

/* Every rank gets rank 0's time, so that all choose the same number of calls. */
static double time_repetition(side *s, trial *t) {
    t->baseline = s->data;
    t->baseline.seconds = 0;
    t->steps = s->steps;
    const double start = skel_time();
    for (int64_t call = 0; call < s->calls; call++) s->run(t);
    double seconds = skel_time() - start;
    if (t->baseline.seconds > 0) seconds = t->baseline.seconds;
    s->data = t->baseline;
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
    free_gpu_job(t);
}

trial new_trial(const bench_case *spec) {
    trial t = {.shape = spec->shape, .radius = spec->radius};
    spec->workload->create(&t);
    return t;
}

/* Runs libskel's side while the baseline has no memory. Every peak counts from what was resident
   before the first, so that it includes buffers which the library kept from an earlier case. */
static double measure_peak_bytes(const bench_case *spec, side *libskel) {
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

static const char *obstacle_to(const peer *code, const trial *t) {
    if (code->missing) return code->missing;
    if (code->one_rank && skel_ranks() > 1) return "one rank only";
    return code->declines ? code->declines(t) : NULL;
}

static peer_target target_against(const bench_case *spec, const char *name) {
    for (int k = 0; k < MAX_PEERS && spec->against[k].name; k++)
        if (strcmp(spec->against[k].name, name) == 0) return spec->against[k];
    return (peer_target){0};
}

static void add_rival(contest *c, peer code, peer_target aim) {
    const int k = c->result.rival_count++;
    c->result.rivals[k] =
        (rival_result){code.name, obstacle_to(&code, c->trial), .target = aim.target};
    if (c->result.rivals[k].skipped) return;
    c->rivals[c->count++] = (rival){code, new_side(code.run, aim.steps), &c->result.rivals[k]};
}

static void add_rivals(contest *c, const bench_case *spec) {
    const workload *w = spec->workload;
    if (w->run_baseline)
        add_rival(c, (peer){"baseline", w->mirror, w->run_baseline, .agree = w->agree},
                  (peer_target){.target = spec->target, .steps = spec->baseline_steps});
    for (int k = 0; k < MAX_PEERS && w->peers[k]; k++) {
        peer_target aim = target_against(spec, w->peers[k]->name);
        if (!aim.steps) aim.steps = spec->steps;
        add_rival(c, *w->peers[k], aim);
    }
}

static void check_rivals(contest *c, side *libskel, int64_t steps) {
    trial *const t = c->trial;
    side checked = new_side(libskel->run, steps);
    for (rival *r = c->rivals; r < c->rivals + c->count; r++) {
        t->baseline = (rival_data){0};
        r->code.prepare(t);
        r->side.data = t->baseline;
    }
    if (c->count) checked.data = libskel->data = c->rivals[0].side.data;
    time_repetition(&checked, t);
    c->result.agreed = true;
    for (rival *r = c->rivals; r < c->rivals + c->count; r++) {
        const int64_t timed_steps = r->side.steps;
        r->side.steps = checked.steps;
        time_repetition(&r->side, t);
        r->side.steps = timed_steps;
        c->result.agreed &= r->result->agreed = on_every_rank(r->code.agree(t));
    }
}

static void release_rivals(contest *c) {
    for (rival *r = c->rivals; r < c->rivals + c->count; r++) {
        c->trial->baseline = r->side.data;
        if (r->code.release) r->code.release(c->trial);
        free_slabs(&c->trial->baseline);
    }
    c->trial->baseline = (rival_data){0};
}

static measurement compare_sides(const bench_case *spec, trial *t, side *libskel, effort how) {
    contest c = {.trial = t};
    add_rivals(&c, spec);
    if (!c.count) return (measurement){.skipped = c.result.rivals[0].skipped};
    check_rivals(&c, libskel, spec->baseline_steps);

    warm_up(libskel, t, how.least_seconds);
    for (int r = 0; r < c.count; r++) warm_up(&c.rivals[r].side, t, how.least_seconds);
    for (int k = 0; k < how.repetitions; k++) {
        libskel->seconds[k] = time_repetition(libskel, t);
        for (int r = 0; r < c.count; r++)
            c.rivals[r].side.seconds[k] = time_repetition(&c.rivals[r].side, t);
    }

    const rate_unit unit =
        spec->call_overhead ? (rate_unit){"Mcall/s", .per_call = 1e-6} : spec->workload->unit;
    const double work_per_step = unit.per_cell * cells_of(spec->shape) + unit.per_call;
    c.result.unit = unit.name;
    c.result.libskel = rate_of(libskel, how.repetitions, work_per_step);
    for (rival *r = c.rivals; r < c.rivals + c.count; r++)
        r->result->rate = rate_of(&r->side, how.repetitions, work_per_step);
    release_rivals(&c);
    return c.result;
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
