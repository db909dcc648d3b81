#include "measure.h"

#include "dist/data.h"
#include "machine.h"
#include "process.h"
#include "side.h"

#include <malloc.h>
#include <string.h>

typedef struct {
    peer code;
    side side;
    rival_result *result;
} rival;

/* A trial, with libskel and the rivals that can run it. */
typedef struct {
    trial trial;
    side libskel;
    int count;
    rival rivals[MAX_RIVALS];
    measurement result;
} contest;

#define FOR_RIVALS(r, c) for (rival *r = (c)->rivals; r < (c)->rivals + (c)->count; r++)

static bool on_every_rank(bool holds) { return sum_over_ranks(!holds) == 0; }

trial new_trial(const bench_case *spec) {
    trial t = {.spec = spec, .shape = spec->shape, .radius = spec->radius, .x = spec->point.x};
    spec->workload->create(&t);
    return t;
}

void free_trial(trial *t) {
    if (t->spec->workload->destroy) t->spec->workload->destroy(t);
    skel_free(t->libskel.x);
    skel_free(t->libskel.y);
    skel_free(t->libskel.z);
    skel_free(t->libskel.out);
    free_gpu_job(t);
}

uint64_t outcome_of(const trial *t) {
    uint64_t number;
    memcpy(&number, &t->libskel.number, sizeof number);
    return number ^ skel_checksum(t->libskel.out ? t->libskel.out : t->libskel.x);
}

static bool same_as_macro(trial *t) {
    const uint64_t by_macro = outcome_of(t);
    if (t->libskel.out) skel_fill(t->libskel.out, 0.0f);
    t->spec->workload->run_libskel(t);
    return outcome_of(t) == by_macro;
}

static const char *obstacle_to(const peer *code, const trial *t) {
    if (code->missing) return code->missing;
    if (code->one_rank && skel_ranks() > 1) return "one rank only";
    return code->declines ? code->declines(t) : NULL;
}

static peer_target target_against(const bench_case *spec, const char *name) {
    peer_target aim = {0};
    for (int k = 0; k < MAX_PEERS && spec->against[k].name; k++)
        if (strcmp(spec->against[k].name, name) == 0) aim = spec->against[k];
    if (!aim.steps) aim.steps = spec->steps;
    return aim;
}

static void add_rival(contest *c, peer code, peer_target aim) {
    rival_result *const result = &c->result.rivals[c->result.rival_count++];
    *result = (rival_result){code.name, obstacle_to(&code, &c->trial), .target = aim.target};
    if (!result->skipped)
        c->rivals[c->count++] = (rival){code, new_side(code.run, aim.steps), result};
}

static void add_rivals(contest *c, const bench_case *spec) {
    const workload *w = spec->workload;
    if (w->run_baseline)
        add_rival(c, (peer){"baseline", w->mirror, w->run_baseline, .agree = w->agree},
                  (peer_target){.target = spec->target, .steps = spec->baseline_steps});
    for (int k = 0; k < MAX_PEERS && w->peers[k] && !(spec->one_rival && c->count); k++)
        add_rival(c, *w->peers[k], target_against(spec, w->peers[k]->name));
    if (spec->macro)
        add_rival(c, (peer){"macro", .run = spec->macro->run_libskel, .agree = same_as_macro},
                  target_against(spec, "macro"));
}

/* libskel's side may use the first rival's buffers. */
static void prepare_rivals(contest *c) {
    FOR_RIVALS(r, c) {
        c->trial.baseline = (rival_data){0};
        if (r->code.prepare) r->code.prepare(&c->trial);
        r->side.data = c->trial.baseline;
    }
    c->libskel.data = c->rivals[0].side.data;
}

static void release_rivals(contest *c) {
    FOR_RIVALS(r, c) {
        c->trial.baseline = r->side.data;
        if (r->code.release) r->code.release(&c->trial);
        free_slabs(&c->trial.baseline);
    }
}

/* Returns the resident bytes once nothing is kept for reuse, and restarts their peak. */
static double settle_memory(void) {
    skel_memory_drop_kept();
    malloc_trim(0);
    return restart_peak_memory();
}

/* The peak is what the containers took, plus the most that libskel's first run adds. */
static void check(contest *c, double resident_before) {
    const int64_t steps = c->trial.spec->baseline_steps;
    const double created = settle_memory() - resident_before;
    prepare_rivals(c);
    const double prepared = settle_memory();
    run_first(&c->libskel, &c->trial, steps);
    c->result.peak_bytes = sum_over_ranks(created + peak_memory() - prepared);
    c->libskel.first_seconds = 0; /* it has paid for the pages of its outputs */
    FOR_RIVALS(r, c) {
        run_first(&r->side, &c->trial, steps);
        r->result->agreed = on_every_rank(r->code.agree(&c->trial));
    }
}

static void time_in_turn(contest *c, effort how) {
    warm_up(&c->libskel, &c->trial, how);
    FOR_RIVALS(r, c) warm_up(&r->side, &c->trial, how);
    for (int k = 0; k < how.repetitions; k++) {
        take_turn(&c->libskel, &c->trial);
        FOR_RIVALS(r, c) take_turn(&r->side, &c->trial);
    }
}

static double bytes_in(const skel_data *data) {
    return data ? cells_of(data->shape) * (double)data->type.size : 0;
}

/* An iteration both reads and writes its state, and may keep it in cache for several steps. */
static double share_of_ceiling(const trial *t, double step_seconds) {
    const workload *w = t->spec->workload;
    const bool iterates = t->spec->steps > 1;
    const double held = bytes_in(t->libskel.x) + bytes_in(t->libskel.y) + bytes_in(t->libskel.z) +
                        bytes_in(t->libskel.out);
    const double per_cell =
        strcmp(w->unit.name, "GB/s") == 0 ? 1e9 * w->unit.per_cell : w->bytes_per_cell;
    const double moved = per_cell > 0 ? per_cell * cells_of(t->shape) : iterates ? 2 * held : held;
    return 1e-9 * moved / step_seconds / ceiling_for(held, iterates);
}

static traffic traffic_of(const side *s) {
    const double shares = (double)s->steps * (double)s->calls * skel_ranks();
    return (traffic){sum_over_ranks((double)s->sent.messages) / shares,
                     sum_over_ranks((double)s->sent.message_bytes) / shares,
                     sum_over_ranks((double)s->sent.collectives) / shares,
                     sum_over_ranks((double)s->sent.collective_bytes) / shares};
}

static void work_out_rates(contest *c, const bench_case *spec) {
    const rate_unit unit =
        spec->call_overhead ? (rate_unit){"Mcall/s", .per_call = 1e-6} : spec->workload->unit;
    const double work_per_step = unit.per_cell * cells_of(spec->shape) + unit.per_call;
    measurement *const result = &c->result;
    result->unit = unit.name;
    result->x = c->trial.x;
    result->libskel = rate_of(&c->libskel, work_per_step);
    result->step_seconds = work_per_step / result->libskel.median;
    result->ceiling_share = share_of_ceiling(&c->trial, result->step_seconds);
    result->sent = traffic_of(&c->libskel);
    FOR_RIVALS(r, c) r->result->rate = rate_of(&r->side, work_per_step);
}

/* The baselines take their halos from the next rank alone. */
static bool has_enough_rows(const trial *t) {
    const skel_range rows = skel_local_rows(t->libskel.x);
    return on_every_rank(rows.end - rows.begin >= (t->radius > 1 ? t->radius : 1));
}

measurement measure(const bench_case *spec, effort how) {
    if (spec->workload->missing) return (measurement){.skipped = spec->workload->missing};
    if ((spec->one_rank || spec->call_overhead) && skel_ranks() > 1)
        return (measurement){.skipped = "one rank only"};

    const double resident_before = settle_memory();
    contest c = {new_trial(spec), new_side(spec->workload->run_libskel, spec->steps), .count = 0};
    add_rivals(&c, spec);
    if (c.count == 0) c.result.skipped = c.result.rivals[0].skipped;
    if (!has_enough_rows(&c.trial)) c.result.skipped = "too few rows for each rank";
    if (!c.result.skipped) {
        check(&c, resident_before);
        time_in_turn(&c, how);
        work_out_rates(&c, spec);
        release_rivals(&c);
    }
    free_trial(&c.trial);
    return c.result;
}
