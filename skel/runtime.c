/* The library's life from skel_init to skel_finalize, and its teams. */
#include "skel/start.h"

#include "dist/settings.h"

#include "omp/machine.h"
#include "omp/tasks.h"
#include "skel/checks.h"
#include "skel/devices.h"
#include "skel/plan.h"
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static skel_team *teams, *current; /* `teams` is the newest, and ends with the default team */
static pid_t started_by;           /* 0 before the first start */

skel_team *skel_query(const skel_site *site) {
    skel_active.site = *site;
    if (!current) skel_fail(started_by ? "called after skel_finalize" : "called before skel_init");
    skel_keep_serving();
    return current;
}

void skel_enter_stopped(const skel_site *site) {
    skel_active.site = *site;
    if (current) skel_fail("the library has already been initialised");
}

skel_team *skel_team_among(skel_group group, int ranks_on_node) {
    skel_team *team = skel_allocate(1, sizeof *team);
    *team = (skel_team){.transport = group.transport,
                        .comm = group.comm,
                        .rank = group.rank,
                        .ranks = group.ranks,
                        .ranks_on_node = ranks_on_node,
                        .devices = &skel_rank_devices,
                        .next = teams};
    return teams = team;
}

skel_team *skel_team_new(skel_group group) {
    const skel_group node = group.transport->split(group.comm, SKEL_COLOUR_BY_NODE);
    node.transport->release(node.comm);
    return skel_team_among(group, node.ranks);
}

static void free_team(skel_team *team) {
    skel_team **link = &teams;
    while (*link != team) link = &(*link)->next;
    *link = team->next;
    skel_plans_free(team);
    skel_data_free_team(team);
    team->transport->release(team->comm);
    free(team);
}

void skel_start(skel_group group) {
    skel_active.team = current = skel_team_new(group);
    started_by = getpid();
    if (!skel_agree(current, skel_settings_read_environment())) skel_fail("%s", skel_last_error());
    if (group.rank == 0) skel_settings_report_unknown();

    /* Nodes are usually placed alike, so one speaks for all. */
    const skel_group node = group.transport->split(group.comm, SKEL_COLOUR_BY_NODE);
    skel_machine_survey(node, group.rank == 0);
    node.transport->release(node.comm);
    skel_devices_answer_queries(current);
    skel_watch_begin(current);
    skel_devices_open(current);
}

void skel_init_at(const skel_site *site, int *argc, char ***argv, bool wants_mpi) {
    skel_enter_stopped(site);
    skel_start(skel_join_launch(argc && argv ? argc : NULL, argc && argv ? argv : NULL, wants_mpi));
}

void skel_finalize_at(const skel_site *site) {
    skel_query(site);
    if (skel_active.team->is_farming) skel_fail("called from a task of skel_farm");
    skel_watch_end(skel_active.team);
    skel_active.team = current = NULL;
    while (teams) free_team(teams);
    skel_tasks_release();
    skel_devices_close();
    skel_leave_launch();
}

/* A destructor runs after the program's atexit functions, one of which may call skel_finalize. */
__attribute__((destructor)) static void exit_without_finalize(void) {
    skel_team *team = skel_active.team;
    if (!team || skel_active.is_failing || getpid() != started_by) return;
    skel_active.is_exiting = true;
    if (team->ranks == 1 || !skel_launch_is_running() || skel_settings.debug) skel_watch_end(team);
    if (team->ranks > 1 && skel_launch_is_running()) skel_report_exit();
}

skel_communication skel_communicated(void) {
    return (skel_communication){.messages = skel_meters[SKEL_METER_MESSAGES],
                                .message_bytes = skel_meters[SKEL_METER_MESSAGE_BYTES],
                                .collectives = skel_meters[SKEL_METER_COLLECTIVES],
                                .collective_bytes = skel_meters[SKEL_METER_COLLECTIVE_BYTES]};
}

int skel_rank_at(const skel_site *site) { return skel_query(site)->rank; }

int skel_ranks_at(const skel_site *site) { return skel_query(site)->ranks; }

int skel_threads_at(const skel_site *site) {
    skel_query(site);
    return skel_thread_limit();
}

const char *skel_backend_at(const skel_site *site) {
    skel_query(site);
    return skel_rank_devices.gpu_count > 0 ? "cuda" : "omp";
}

void skel_configure_at(const skel_site *site, const char *name, const char *value) {
    skel_active.site = *site;
    if (current && skel_setting_is_fixed(name))
        skel_fail("%s can be set only before skel_init", name);
    const bool picks_devices = current && skel_setting_picks_devices(name);
    if (picks_devices && skel_any_data_is_alive())
        skel_fail("%s can change only while there are no containers", name);
    if (!skel_settings_change(name, value)) skel_fail("%s", skel_last_error());
    if (!picks_devices) return;
    skel_devices_close();
    skel_devices_open(current);
}

void skel_set_threads_at(const skel_site *site, int threads) {
    skel_configure_at(site, "SKEL_THREADS", skel_say("%d", threads).text);
}

double skel_time_at(const skel_site *site) {
    const skel_team *team = skel_enter(site);
    skel_devices_wait();
    skel_team_reduce(team, 0, SKEL_REDUCE_MAX);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int64_t skel_capacity_at(const skel_site *site) {
    const skel_team *team = skel_enter(site);
    int64_t bytes = (int64_t)skel_node_capacity() / team->ranks_on_node;
    for (int k = 0; k < team->devices->gpu_count; k++)
        bytes = skel_lesser(bytes, (int64_t)team->devices->gpus[k]->memory_bytes *
                                       team->devices->gpu_count);
    return skel_team_reduce(team, bytes, SKEL_REDUCE_MIN);
}

void skel_broadcast_at(const skel_site *site, void *buffer, size_t bytes) {
    const skel_team *team = skel_enter(site);
    SKEL_NOTE(number, "bytes", (int64_t)bytes);
    team->transport->broadcast(team->comm, buffer, bytes, 0);
}

void skel_printf_at(const skel_site *site, const char *format, ...) {
    if (skel_query(site)->rank > 0) return;
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

void skel_require_at(const skel_site *site, bool ok, const char *format, ...) {
    skel_team *team = skel_enter(site);
    va_list arguments;
    va_start(arguments, format);
    if (!ok) skel_refuse_list(format, arguments);
    va_end(arguments);
    if (!skel_agree(team, ok)) skel_fail_plainly();
}

skel_team *skel_team_split_at(const skel_site *site, int colour) {
    skel_team *team = skel_enter(site);
    if (!skel_agree(team,
                    colour >= 0 || skel_refuse("the colour is %d, but must be 0 or more", colour)))
        skel_fail("%s", skel_last_error());
    return skel_team_new(team->transport->split(team->comm, colour));
}

static void check_team(const skel_team *team) {
    for (const skel_team *known = teams; known; known = known->next)
        if (known == team) return;
    skel_fail(team ? "the team has been freed" : "the team is NULL");
}

skel_team *skel_team_use_at(const skel_site *site, skel_team *team) {
    skel_team *previous = skel_query(site);
    check_team(team);
    current = team;
    return previous;
}

void skel_team_free_at(const skel_site *site, skel_team *team) {
    skel_enter(site);
    check_team(team);
    if (team == current) skel_fail("the team is current; call skel_team_use with another first");
    if (team == skel_active.team || team->is_farming)
        skel_fail("the team is the default one or is running a farm");
    free_team(team);
}
