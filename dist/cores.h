/* Sharing a node's cores among its ranks. */
#ifndef SKEL_DIST_CORES_H
#define SKEL_DIST_CORES_H

#include "dist/transport.h"
#include <sched.h>

/* Collective on the ranks of one node. Returns how many cores fall to this rank, at least 1, when
   each core goes in equal parts to the ranks that may run on it. If `advises`, the node's first
   rank says when the placement wastes cores. */
int skel_share_cores(skel_group node, const cpu_set_t *mine, bool advises);

#endif
