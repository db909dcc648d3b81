/* Putting elements on numbered piles, in order and on threads. */
#ifndef SKEL_OMP_PARTITION_H
#define SKEL_OMP_PARTITION_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const int32_t *piles; /* of each element */
    int64_t count;
    int pile_count, slice_count;
    int64_t *before; /* for each slice and one more, how many the earlier ones put on each pile */
} skel_partition;

skel_partition skel_partition_begin(const int32_t *piles, int64_t count, int pile_count);

static inline int64_t skel_pile_size(const skel_partition *partition, int pile) {
    return partition->before[(int64_t)partition->slice_count * partition->pile_count + pile];
}

/* Pile k goes to places[k]. */
void skel_partition_move(const skel_partition *partition, char *const *places, const char *from,
                         size_t size);
void skel_partition_end(skel_partition *partition);

#endif
