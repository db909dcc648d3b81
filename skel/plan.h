/* Gather plans: indices with their routes, which are worked out again only if a split changes. */
#ifndef SKEL_SKEL_PLAN_H
#define SKEL_SKEL_PLAN_H

#include "skel/routes.h"
#include <skel/irregular.h>

/* Fails unless the plan is alive and is for such a source. */
void skel_check_plan(const skel_plan *plan, const skel_data *source);
skel_data *skel_plan_indices(skel_plan *plan);

/* Collective. The plan's routes for the source's present split and that of its indices. */
skel_routes *skel_plan_routes(skel_plan *plan, const skel_data *source);

/* For a handle from skel_named. Fails if its source has been freed or no longer fits. */
skel_data *skel_named_source(const skel_data *named);
void skel_check_named(const skel_data *named, const skel_data *readers);

/* Collective. Makes the handle ready for skel_data_whole, for cells that are split as `readers`.
   `snapshot` is as in skel_data_replicate. */
void skel_bring_named(skel_data *named, const skel_data *readers, bool snapshot);

void skel_plans_free(const skel_team *team);

#endif
