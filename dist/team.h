/* A team: a group of ranks, and the devices on which this rank computes. */
#ifndef SKEL_DIST_TEAM_H
#define SKEL_DIST_TEAM_H

#include "dist/transport.h"
#include <skel/gpu.h>

typedef struct skel_device skel_device;

typedef struct {
    skel_device *host, *gpus[SKEL_MAX_GPUS];
    int gpu_count;
    double cpu_share; /* of the rows, if there are GPUs */
} skel_devices;

static inline int skel_gpu_number(const skel_devices *devices, const skel_device *gpu) {
    int number = 0;
    while (devices->gpus[number] != gpu) number++;
    return number;
}

struct skel_team {
    SKEL_GROUP_MEMBERS;
    int ranks_on_node;
    bool is_farming;
    int64_t splits_made;
    const skel_devices *devices;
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
