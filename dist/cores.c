#include "dist/cores.h"

#include "dist/error.h"
#include <stdlib.h>
#include <unistd.h>

/* The launcher is this process's parent, and may use all the cores that the job was given. */
static int cores_of_job(void) {
    cpu_set_t cores;
    if (skel_launcher_rank() < 0 || sched_getaffinity(getppid(), sizeof cores, &cores) != 0)
        return 0;
    return CPU_COUNT(&cores);
}

static double share_of(const cpu_set_t *mask, const int *users) {
    double share = 1e-6; /* so that thirds add up */
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, mask)) share += 1.0 / users[core];
    return share;
}

static void advise(const cpu_set_t *masks, int ranks, const int *users) {
    int used = 0, crowded = 0;
    for (int core = 0; core < CPU_SETSIZE; core++) used += users[core] > 0;
    for (int rank = 0; rank < ranks; rank++) crowded += share_of(&masks[rank], users) < 1;
    const int offered = getenv("SLURM_PROCID") ? 0 : cores_of_job();
    if (crowded)
        skel_notice("%d ranks on this node share cores (%d in use) and will slow each other down; "
                    "start fewer, or bind them to separate cores",
                    crowded, used);
    else if (used < offered && 3 * used <= 2 * offered && !getenv("OMP_NUM_THREADS"))
        skel_notice("the ranks on this node are bound to %d of its %d cores; "
                    "`mpirun --bind-to none` lets them use all",
                    used, offered);
}

int skel_share_cores(skel_group node, const cpu_set_t *mine, bool advises) {
    cpu_set_t *masks = skel_allocate((size_t)node.ranks, sizeof *masks);
    node.transport->all_gather(node.comm, mine, masks, sizeof *mine);
    int users[CPU_SETSIZE] = {0};
    for (int rank = 0; rank < node.ranks; rank++)
        for (size_t core = 0; core < CPU_SETSIZE; core++)
            users[core] += CPU_ISSET(core, &masks[rank]) != 0;
    if (advises && node.rank == 0) advise(masks, node.ranks, users);
    free(masks);
    const double share = share_of(mine, users);
    return share < 1 ? 1 : (int)share;
}
