#include <skel/farm.h>

#include "skel/checks.h"
#include "skel/start.h"

#include <string.h>

const skel_team *skel_served_team;

typedef struct {
    skel_team *team, *group;
    int group_number, group_count;
    skel_counter *counter;
} farm;

/* Collective on the group. Each starts with the task of its own number. Without a counter, they go
   on taking turns. */
static int64_t next_task(const farm *f, int64_t last) {
    if (!f->counter) return last + f->group_count;
    int64_t task =
        f->group->rank == 0 ? f->group_count + f->team->transport->take_number(f->counter) : 0;
    f->group->transport->broadcast(f->group->comm, &task, sizeof task, 0);
    return task;
}

static farm open_farm(skel_team *team, int group_size, int64_t count) {
    farm f = {.team = team, .group_count = (int)skel_greater(team->ranks / group_size, 1)};
    f.group_number = (int)skel_lesser(team->rank / group_size, f.group_count - 1);
    /* The node's memory is still shared with the other groups. */
    f.group =
        skel_team_among(team->transport->split(team->comm, f.group_number), team->ranks_on_node);
    if (f.group_count == 1 || count <= f.group_count) return f;
    f.counter = team->transport->open_counter(team->comm);
    if (!f.counter && team->rank == 0)
        skel_notice("this MPI has no one-sided communication here, so the farm's groups take "
                    "turns; with Open MPI 4 over TCP, add `--mca osc sm,pt2pt`");
    return f;
}

void skel_farm_at(const skel_site *site, void *results, skel_buffer facts, int64_t count,
                  const skel_farming *call) {
    skel_team *team = skel_enter(site);
    if (count < 0) skel_fail("the number of tasks, %ld, is negative", count);
    if (!call->function) skel_fail("the task function is NULL");
    const size_t size = facts.item.size;
    if (size == 0) skel_fail("the results must be given by a pointer to their type, not to void");
    skel_check_room(results, facts.capacity, count, size, "the place for the results");
    if (call->group_size < 0)
        skel_fail(".group_size is %d, but must be 1 or more", call->group_size);
    SKEL_NOTE(number, "tasks", count);
    SKEL_NOTE(number, ".group_size", call->group_size);
    if (count == 0) return;
    memset(results, 0, (size_t)count * size);

    const farm f = open_farm(team, call->group_size ? call->group_size : 1, count);
    const skel_team *outer = skel_served_team;
    if (f.counter && team->rank == 0 && team->ranks_on_node < team->ranks && !outer)
        skel_served_team = team;
    team->is_farming = true;
    for (int64_t task = f.group_number; task < count; task = next_task(&f, task)) {
        char *result = (char *)results + (size_t)task * size;
        skel_team_use_at(site, f.group);
        call->function(task, result, call->context);
        skel_team_use_at(site, team);
        skel_data_free_team(f.group);
        if (f.group->rank > 0) memset(result, 0, size);
    }
    team->is_farming = false;
    skel_served_team = outer;
    if (f.counter) team->transport->close_counter(f.counter);
    skel_team_free_at(site, f.group);
    team->transport->merge(team->comm, results, (size_t)count * size);
}
