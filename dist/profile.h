/* The profile: what the meters have charged to each user function or, without one, each skeleton.
 */
#ifndef SKEL_DIST_PROFILE_H
#define SKEL_DIST_PROFILE_H

#include "dist/watch.h"

enum { SKEL_PROFILE_NAME_BYTES = 128 };

typedef struct {
    char functions[SKEL_PROFILE_NAME_BYTES], call[48];
    int64_t sum[SKEL_METERS];

    /* Over ranks: how many have the row, and the most that one of them has. */
    int64_t ranks, most[SKEL_METERS], most_busy;
} skel_profile_row;

/* Local. The row lasts until skel_profile_clear. */
const skel_profile_row *skel_profile_add(const char *functions, const char *call,
                                         const int64_t meters[SKEL_METERS]);
void skel_profile_clear(void);

/* Collective. Rank 0 prints on standard error. `elapsed` is the run's length in nanoseconds. */
void skel_profile_print(const skel_team *team, int64_t elapsed);

#endif
