#include "skel/deal.h"

#include "dist/error.h"
#include "dist/memory.h"
#include <stdlib.h>

skel_deal skel_deal_begin(const skel_team *team, int hands_per_rank, const int32_t *hands,
                          int64_t count) {
    const int all = team->ranks * hands_per_rank;
    skel_deal deal = {.team = team,
                      .hands_per_rank = hands_per_rank,
                      .piles = skel_partition_begin(hands, count, all),
                      .sent = skel_allocate((size_t)all, sizeof(int64_t)),
                      .got = skel_allocate((size_t)all, sizeof(int64_t))};
    for (int hand = 0; hand < all; hand++) deal.sent[hand] = skel_pile_size(&deal.piles, hand);
    team->transport->all_to_all(team->comm, deal.sent, deal.got,
                                hands_per_rank * (int)sizeof(int64_t));
    for (int k = 0; k < all; k++) deal.received += deal.got[k];
    return deal;
}

int64_t skel_hand_size(const skel_deal *deal, int hand_of_this_rank) {
    int64_t size = 0;
    for (int rank = 0; rank < deal->team->ranks; rank++)
        size += deal->got[rank * deal->hands_per_rank + hand_of_this_rank];
    return size;
}

/* This rank's own piles go straight to their places, and the others through an outbox. */
void skel_deal_out(const skel_deal *deal, char *to, const char *from, size_t size) {
    const skel_team *team = deal->team;
    const int each = deal->hands_per_rank, all = team->ranks * each;
    char **places = skel_allocate((size_t)all, sizeof *places);
    skel_message *messages = skel_allocate(2 * (size_t)all, sizeof *messages);
    int count = 0;
    int64_t leaving = deal->piles.count;
    for (int hand = 0; hand < each; hand++) {
        leaving -= deal->sent[team->rank * each + hand];
        for (int rank = 0; rank < team->ranks; rank++) {
            const size_t bytes = (size_t)deal->got[rank * each + hand] * size;
            if (rank == team->rank)
                places[rank * each + hand] = to;
            else
                messages[count++] = (skel_message){rank, false, to, bytes};
            to += bytes;
        }
    }
    skel_memory outbox = skel_memory_borrow(NULL, (size_t)leaving * size, 1);
    char *next = outbox.bytes;
    for (int hand = 0; hand < all; hand++) {
        if (hand / each == team->rank) continue;
        places[hand] = next;
        messages[count] = (skel_message){hand / each, true, next, (size_t)deal->sent[hand] * size};
        next += messages[count++].size;
    }
    skel_partition_move(&deal->piles, places, from, size);
    skel_team_exchange(team, messages, count);
    skel_memory_hand_back(&outbox);
    free(messages);
    free(places);
}

void skel_deal_end(skel_deal *deal) {
    skel_partition_end(&deal->piles);
    free(deal->sent);
    free(deal->got);
}
