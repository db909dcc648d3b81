/* The Farm: independent tasks, handed out to ranks as they become free. */
#ifndef SKEL_FARM_H
#define SKEL_FARM_H

#include "runtime.h"
#include "type.h"

/* Runs on every rank of one group, whose team is then current, so it may make containers and use
   any skeleton. `result` starts as zeros, and that of the group's first rank counts. */
typedef void skel_task(int64_t task, void *result, void *context);

typedef struct {
    skel_task *function;
    void *context;
    int group_size; /* ranks per task; 1 by default. Ranks that are left over join the last group.
                     */
} skel_farming;

/* Collective. skel_farm(results, count, function, context, options...) runs tasks 0 to count - 1
   and gives every rank all their results, in order. `results` points to their type. Meanwhile the
   containers of the calling team can only be viewed, and those that tasks leave behind are freed.
 */
#define skel_farm(results, count, ...)                                                             \
    skel_farm_at(SKEL_SITE("skel_farm"), results, SKEL_BUFFER(results), count,                     \
                 &(const skel_farming){.function = __VA_ARGS__})

SKEL_API void skel_farm_at(const skel_site *site, void *results, skel_buffer facts, int64_t count,
                           const skel_farming *call);

#endif
