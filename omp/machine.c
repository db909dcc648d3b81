#include "omp/machine.h"

#include "dist/cores.h"
#include "dist/error.h"
#include "dist/settings.h"
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

skel_machine_facts skel_machine;

/* With OMP_PROC_BIND the calling thread is already pinned, and the places hold the rank's cores. */
static cpu_set_t allowed_cores(void) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(0, sizeof cores, &cores);
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        int *ids = skel_allocate((size_t)count, sizeof *ids);
        omp_get_place_proc_ids(place, ids);
        for (int k = 0; k < count; k++) CPU_SET((size_t)ids[k], &cores);
        free(ids);
    }
    return cores;
}

static int64_t cache_bytes(int name, int64_t if_unknown) {
    const long bytes = sysconf(name);
    return bytes > 0 ? bytes : if_unknown;
}

void skel_machine_survey(skel_group node, bool advises) {
    const cpu_set_t cores = allowed_cores();
    skel_machine = (skel_machine_facts){
        .l1_bytes = cache_bytes(_SC_LEVEL1_DCACHE_SIZE, 32 << 10),
        .l2_bytes = cache_bytes(_SC_LEVEL2_CACHE_SIZE, 512 << 10),
        .l3_bytes = cache_bytes(_SC_LEVEL3_CACHE_SIZE, 16 << 20),
        .cores = skel_share_cores(node, &cores, advises),
    };
    if (getenv("OMP_NUM_THREADS")) skel_machine.cores = omp_get_max_threads();
}

int skel_thread_limit(void) {
    return skel_settings.threads ? (int)skel_settings.threads : skel_machine.cores;
}
