/* Dealing a rank's elements out to any ranks, in host memory. Each rank has equally many hands:
   rank r has those from r * hands_per_rank on. */
#ifndef SKEL_SKEL_DEAL_H
#define SKEL_SKEL_DEAL_H

#include "dist/team.h"
#include "omp/partition.h"

typedef struct {
    const skel_team *team;
    int hands_per_rank;
    skel_partition piles;
    int64_t *sent, *got; /* to each hand; from each rank to each of this rank's hands */
    int64_t received;    /* in all */
} skel_deal;

/* Collective. Element k goes to hands[k], which must last until skel_deal_end. */
skel_deal skel_deal_begin(const skel_team *team, int hands_per_rank, const int32_t *hands,
                          int64_t count);

/* Collective. `to` gets hand after hand, each in the order of the ranks and of their elements. */
void skel_deal_out(const skel_deal *deal, char *to, const char *from, size_t size);

int64_t skel_hand_size(const skel_deal *deal, int hand_of_this_rank);
void skel_deal_end(skel_deal *deal);

#endif
