#include "skel/plan.h"

#include "dist/loan.h"
#include "dist/move.h"
#include "skel/checks.h"
#include <stdlib.h>

/* What skel_named gives for one source. It has the source's shape, but only a replica. */
typedef struct skel_naming {
    skel_data handle;
    skel_data *source;
    skel_plan *plan;
    struct skel_naming *next;
} naming;

struct skel_plan {
    skel_shape shape; /* of its sources */
    skel_data indices;
    skel_routes routes;
    naming *namings;
    skel_plan *next;
};

static skel_plan *plans;

skel_plan *skel_plan_at(const skel_site *site, skel_data *model, skel_data *indices) {
    skel_enter(site);
    skel_check_container(model, "the model", SKEL_READ);
    skel_check_indices(indices, model);
    skel_plan *plan = skel_allocate(1, sizeof *plan);
    *plan = (skel_plan){
        .shape = model->shape, .indices = skel_temp_like(indices, indices->type), .next = plans};
    skel_data_move(&plan->indices, indices, 0);
    if (model->team->ranks > 1) skel_plan_routes(plan, model);
    return plans = plan;
}

static skel_plan **link_to(const skel_plan *plan) {
    skel_plan **link = &plans;
    while (*link && *link != plan) link = &(*link)->next;
    if (!*link) skel_fail(plan ? "the plan has been freed" : "the plan is NULL");
    return link;
}

static void drop_naming(naming **link) {
    naming *dropped = *link;
    *link = dropped->next;
    skel_data_drop_copies(&dropped->handle);
    free(dropped);
}

static void free_plan(skel_plan **link) {
    skel_plan *plan = *link;
    *link = plan->next;
    while (plan->namings) drop_naming(&plan->namings);
    skel_routes_free(&plan->routes);
    skel_temp_discard(&plan->indices);
    free(plan);
}

void skel_plan_free_at(const skel_site *site, skel_plan *plan) {
    skel_enter(site);
    if (plan) free_plan(link_to(plan));
}

void skel_plans_free(const skel_team *team) {
    for (skel_plan **link = &plans; *link;)
        if ((*link)->indices.team == team)
            free_plan(link);
        else
            link = &(*link)->next;
}

void skel_check_plan(const skel_plan *plan, const skel_data *source) {
    link_to(plan);
    skel_check_container(source, "the source", SKEL_READ);
    skel_check_same_team(source, &plan->indices);
    if (!skel_same_shape(source->shape, plan->shape))
        skel_fail("shapes differ: the plan is for a source of %s, not %s",
                  skel_say_shape(plan->shape).text, skel_say_shape(source->shape).text);
}

skel_data *skel_plan_indices(skel_plan *plan) { return &plan->indices; }

skel_routes *skel_plan_routes(skel_plan *plan, const skel_data *source) {
    skel_routes *routes = &plan->routes;
    if (routes->wanted && routes->source_age == source->split.age &&
        routes->index_age == plan->indices.split.age)
        return routes;
    skel_routes_free(routes);
    *routes = skel_routes_new(source, &plan->indices);
    return routes;
}

skel_data *skel_named_at(const skel_site *site, skel_data *source, skel_plan *plan) {
    skel_enter(site);
    skel_check_plan(plan, source);
    for (naming **link = &plan->namings; *link;) {
        naming *known = *link;
        if (known->source == source && skel_same_type(&known->handle.type, &source->type))
            return &known->handle;
        if (known->source->alive)
            link = &known->next;
        else
            drop_naming(link);
    }
    naming *made = skel_allocate(1, sizeof *made);
    *made = (naming){{.alive = true,
                      .team = source->team,
                      .type = source->type,
                      .shape = source->shape,
                      .row_bytes = source->row_bytes,
                      .uses_replica = true,
                      .naming = made},
                     source,
                     plan,
                     plan->namings};
    plan->namings = made;
    return &made->handle;
}

skel_data *skel_named_source(const skel_data *named) { return named->naming->source; }

void skel_check_named(const skel_data *named, const skel_data *readers) {
    const skel_plan *plan = named->naming->plan;
    skel_check_plan(plan, named->naming->source);
    if (!skel_same_shape(readers->shape, plan->indices.shape))
        skel_fail("shapes differ: skel_named has a plan for indices of %s, but the call is over %s",
                  skel_say_shape(plan->indices.shape).text, skel_say_shape(readers->shape).text);
}

void skel_bring_named(skel_data *named, const skel_data *readers, bool snapshot) {
    skel_plan *plan = named->naming->plan;
    skel_data *source = named->naming->source;
    const skel_team *team = source->team;
    if (team->ranks == 1) {
        skel_data_replicate(source, snapshot);
        named->stands_for = source;
        return;
    }
    if (plan->indices.split.age != readers->split.age)
        skel_data_resplit(&plan->indices, &readers->split);
    const skel_routes *routes = skel_plan_routes(plan, source);
    skel_data_make_replica(named);
    skel_device *host = team->devices->host;
    skel_data_copy_out(source, (skel_part){host, source->local},
                       named->replica.bytes + source->local.begin * source->row_bytes);
    skel_memory fetched = skel_routes_fetch(routes, source);
    if (fetched.size > 0)
        host->put(host,
                  &(skel_index_job){.to = named->replica.bytes,
                                    .from = fetched.bytes,
                                    .size = source->type.size,
                                    .indices = (const char *)routes->wanted,
                                    .index_size = sizeof *routes->wanted,
                                    .count = routes->wanted_of[team->ranks]},
                  (skel_range){0, skel_cell_count(source)});
    skel_memory_hand_back(&fetched);
    named->replica_changes++;
}
