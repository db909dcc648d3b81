/* Writing a file whole or not at all: a draft is written beside it and then takes its place. */
#ifndef SKEL_DIST_DRAFT_H
#define SKEL_DIST_DRAFT_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char path[PATH_MAX];   /* of the draft */
    char target[PATH_MAX]; /* with symbolic links followed */
} skel_draft;

/* Local. Both fail through skel_refuse, with the cause alone, and then leave no draft behind. */

/* Makes a draft with `size` bytes reserved, so that a full disk shows at once. */
bool skel_draft_begin(skel_draft *draft, const char *target, int64_t size);

/* Puts the draft in place, durably, if it is `complete`, and removes it otherwise. */
bool skel_draft_end(const skel_draft *draft, bool complete);

#endif
