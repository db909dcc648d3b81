/* The two steps of starting the library and of making a team, for the MPI interface to share. */
#ifndef SKEL_SKEL_START_H
#define SKEL_SKEL_START_H

#include "dist/team.h"

/* Like skel_enter, for a call that needs the library not to be running. */
void skel_enter_stopped(const skel_site *site);

/* Collective. Both take over the group. */
void skel_start(skel_group group);
skel_team *skel_team_new(skel_group group);

/* The same, if it is known how many ranks share this node's memory. It does not communicate. */
skel_team *skel_team_among(skel_group group, int ranks_on_node);

#endif
