#include "omp/machine.h"

#include "dist/cores.h"
#include "dist/error.h"
#include "dist/geometry.h"
#include "dist/settings.h"
#include <omp.h>
#include <stdlib.h>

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

static bool read_cache_fact(int index, const char *fact, char text[32]) {
    FILE *file = fopen(
        skel_say("/sys/devices/system/cpu/cpu%d/cache/index%d/%s", sched_getcpu(), index, fact)
            .text,
        "re");
    const bool ok = file && fgets(text, 32, file);
    if (file) fclose(file);
    return ok;
}

/* Not from sysconf, which on some processors adds up the caches of the whole socket. */
static int64_t cache_bytes(int level, int64_t if_unknown) {
    char text[32];
    for (int index = 0; read_cache_fact(index, "level", text); index++)
        if (text[0] == '0' + level && read_cache_fact(index, "type", text) && text[0] != 'I' &&
            read_cache_fact(index, "size", text))
            return skel_greater(strtol(text, NULL, 10), 8) << 10;
    return if_unknown;
}

void skel_machine_survey(skel_group node, bool advises) {
    const cpu_set_t cores = allowed_cores();
    skel_machine = (skel_machine_facts){
        .l1_bytes = cache_bytes(1, 32 << 10),
        .l2_bytes = cache_bytes(2, 512 << 10),
        .l3_bytes = cache_bytes(3, 16 << 20),
        .cores = skel_share_cores(node, &cores, advises),
    };
    if (getenv("OMP_NUM_THREADS")) skel_machine.cores = omp_get_max_threads();
}

int skel_thread_limit(void) {
    return skel_settings.threads ? (int)skel_settings.threads : skel_machine.cores;
}
