/* A team: a group of ranks, and the devices on which this rank computes. */
#ifndef SKEL_DIST_TEAM_H
#define SKEL_DIST_TEAM_H

#include "dist/transport.h"
#include <skel/container.h>

typedef struct skel_device skel_device;

struct skel_team {
    SKEL_GROUP_MEMBERS;
    int ranks_on_node;
    skel_device *host;
    skel_team *next;
};

/* Collective. */
static inline int64_t skel_team_reduce(const skel_team *team, int64_t value, skel_reduction how) {
    return team->transport->reduce(team->comm, value, how);
}

/* Posts the messages and waits for them. */
static inline void skel_team_exchange(const skel_team *team, const skel_message *messages,
                                      int count) {
    team->transport->complete(team->transport->post(team->comm, messages, count));
}

#endif
