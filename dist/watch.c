#include "dist/watch.h"

#include "dist/call.h"
#include "dist/device.h"
#include "dist/trace.h"
#include <string.h>
#include <time.h>

/* Deeper calls count as parts of the deepest one. */
enum { MOST_NESTED = 16, PART_OF_CALL = -1 };

bool skel_is_watching;
int64_t skel_meters[SKEL_METERS];

static skel_call calls[MOST_NESTED];
static int depth;
static int64_t origin;

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec - origin;
}

static void charge_innermost(void) {
    const skel_call *c = &calls[--depth];
    skel_meters[SKEL_METER_CALLS]++;
    skel_meters[SKEL_METER_TIME] = now();
    int64_t own[SKEL_METERS];
    for (int m = 0; m < SKEL_METERS; m++) {
        const int64_t growth = skel_meters[m] - c->start[m];
        own[m] = growth - c->inner[m];
        if (depth > 0) calls[depth - 1].inner[m] += growth;
    }
    const skel_profile_row *row = skel_profile_add(c->functions, c->site.call, own);
    const int64_t start = c->start[SKEL_METER_TIME];
    skel_trace_add((skel_trace_event){.name = *row->functions ? row->functions : row->call,
                                      .call = row->call,
                                      .file = c->site.file,
                                      .line = c->site.line,
                                      .start = start,
                                      .end = skel_meters[SKEL_METER_TIME],
                                      .bytes = own[SKEL_METER_CELL_BYTES]});
}

void skel_watch_failure(void) {
    if (depth > 0 && skel_call_is_at(&calls[depth - 1], &skel_active.site))
        calls[depth - 1].has_failed = true;
}

skel_call *skel_innermost_call(void) {
    if (depth > 0 && calls[depth - 1].has_failed) charge_innermost();
    return depth > 0 ? &calls[depth - 1] : NULL;
}

int skel_open_call(const skel_site *site) {
    skel_call *c = skel_innermost_call();
    if (c && (depth == MOST_NESTED || skel_call_is_at(c, site))) {
        c->parts++;
        return PART_OF_CALL;
    }
    c = &calls[depth++];
    memset(c, 0, offsetof(skel_call, claim));
    c->site = *site;
    if (skel_settings.debug) skel_claim_begin(&c->claim, site);
    skel_meters[SKEL_METER_TIME] = now();
    memcpy(c->start, skel_meters, sizeof c->start);
    return depth;
}

/* Ranks differ in whether and when they send messages, but all compare before the first. */
static void compare_start(skel_call *c) {
    if (!c->comm || c->has_compared) return;
    c->has_compared = true;
    skel_compare_claims(c->comm, &c->claim, SKEL_STEP_START);
}

static void wait_for_gpus(void) {
    const skel_devices *devices = skel_active.team->devices;
    for (int k = 0; k < devices->gpu_count; k++) devices->gpus[k]->wait(devices->gpus[k]);
}

void skel_close_call(int number) {
    while (number != PART_OF_CALL && depth > number) charge_innermost();
    skel_call *c = skel_innermost_call();
    if (c && number == PART_OF_CALL) c->parts--;
    if (!c || number != depth) return;
    wait_for_gpus();
    if (c->comm) {
        SKEL_WATCH_SPAN(skel_open_talk(c->comm, "comparing calls", 0, SKEL_STEP_END));
    }
    if (!c->counts_own_bytes) skel_meters[SKEL_METER_CELL_BYTES] += c->container_bytes;
    charge_innermost();
}

skel_span skel_open_span(const char *name, int64_t bytes) {
    return (skel_span){name, now(), bytes, false};
}

skel_span skel_open_talk(skel_comm *comm, const char *name, int64_t bytes, const char *step) {
    const skel_span span = {name, now(), bytes, true};
    if (!skel_settings.debug || !comm) return span;
    skel_call *c = skel_innermost_call();
    skel_claim outside;
    if (c) {
        if (!c->comm && !c->has_compared) c->comm = comm;
        compare_start(c);
    } else {
        skel_claim_begin(&outside, &skel_active.site);
    }
    if (step) skel_compare_claims(comm, c ? &c->claim : &outside, step);
    return span;
}

void skel_close_span(const skel_span *span) {
    const int64_t end = now();
    if (span->is_communication) skel_meters[SKEL_METER_WAIT] += end - span->start;
    skel_trace_add((skel_trace_event){
        .name = span->name, .start = span->start, .end = end, .bytes = span->bytes});
}

void skel_watch_forget(const skel_comm *comm) {
    for (skel_call *c = calls; c < calls + depth; c++)
        if (c->comm == comm) c->comm = NULL;
}

/* A launcher may pass the environment to some hosts only. */
static void take_settings_of_rank_0(const skel_team *team) {
    int64_t values[] = {skel_settings.profile, skel_settings.debug, skel_settings.trace_events,
                        *skel_settings.trace != '\0'};
    team->transport->broadcast(team->comm, values, sizeof values, 0);
    skel_settings.profile = values[0];
    skel_settings.debug = values[1];
    skel_settings.trace_events = values[2];
    if (values[3])
        team->transport->broadcast(team->comm, skel_settings.trace, sizeof skel_settings.trace, 0);
    else
        *skel_settings.trace = '\0';
}

void skel_watch_begin(skel_team *team) {
    take_settings_of_rank_0(team);
    if (team->comm) (skel_settings.debug ? skel_claims_begin : skel_tally_begin)(team->comm);
    /* This also starts the ranks' clocks together. */
    if (*skel_settings.trace && !skel_agree(team, skel_trace_begin(team->rank == 0)))
        skel_fail("%s", skel_last_error());
    skel_is_watching = skel_settings.profile || skel_settings.debug || *skel_settings.trace;
    origin += now();
}

void skel_watch_end(skel_team *team) {
    skel_tally_end();
    if (!skel_is_watching) return;
    while (depth > 0) charge_innermost();
    const int64_t elapsed = now();
    /* If the program has ended MPI, rank 0 can report only on itself. */
    const bool is_cut_off = team->comm && !skel_launch_is_running();
    if (skel_settings.debug && team->comm && !is_cut_off) skel_claims_end();
    skel_is_watching = false;
    skel_team alone = {.transport = skel_lone_rank.transport, .ranks = 1};
    if (is_cut_off && team->rank == 0 && (skel_settings.profile || *skel_settings.trace))
        skel_notice("MPI ended before skel_finalize, so the report covers rank 0 alone");
    if (!is_cut_off || team->rank == 0) {
        if (skel_settings.profile) skel_profile_print(is_cut_off ? &alone : team, elapsed);
        if (*skel_settings.trace) skel_trace_write(is_cut_off ? &alone : team);
    }
    skel_trace_clear();
    skel_profile_clear();
}
