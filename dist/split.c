#include "dist/split.h"

#include "dist/error.h"
#include <stdlib.h>
#include <string.h>

static const int64_t ABOVE_ALL_ROWS = (int64_t)1 << 60;

/* A long array is cut at multiples of a power of two, which keeps shares aligned and fold subtrees
   whole, at the cost of at most 1/256 in balance. */
static int64_t granule_of(int dims, int64_t rows, int shares) {
    return dims > 1 ? 1 : skel_highest_bit(skel_clamp(rows / shares / 256, 1, 1 << 16));
}

static skel_split without_bounds(const skel_team *team, int dims, int64_t rows, int64_t unit) {
    const int devices = team->ranks * (team->devices->gpu_count + 1);
    return (skel_split){.bounds = skel_allocate((size_t)team->ranks + 1, sizeof(int64_t)),
                        .granule = skel_round_up(granule_of(dims, rows, devices), unit),
                        .unit = unit};
}

/* A matrix's counts as the later, so that arrays move to its rows and not the other way round. */
skel_split skel_even_split(const skel_team *team, skel_shape shape) {
    skel_split split = without_bounds(team, shape.dims, shape.rows, 1);
    split.age = -(shape.dims == 1);
    const int64_t granule = granule_of(shape.dims, shape.rows, team->ranks);
    for (int rank = 0; rank < team->ranks; rank++)
        split.bounds[rank + 1] =
            skel_slice((skel_range){0, shape.rows}, rank, team->ranks, granule).end;
    return split;
}

skel_split skel_split_copy(const skel_team *team, const skel_split *split) {
    const size_t bytes = ((size_t)team->ranks + 1) * sizeof *split->bounds;
    skel_split copy = *split;
    copy.bounds = memcpy(skel_allocate(1, bytes), split->bounds, bytes);
    return copy;
}

skel_split skel_split_at(skel_team *team, int dims, const int64_t *bounds, int64_t unit) {
    const int64_t rows = bounds[team->ranks];
    skel_split split = without_bounds(team, dims, rows, unit);
    split.age = ++team->splits_made;
    for (int rank = 1; rank <= team->ranks; rank++)
        split.bounds[rank] = bounds[rank] == rows
                                 ? rows
                                 : skel_lesser((bounds[rank] + unit / 2) / unit * unit, rows);
    return split;
}

skel_split skel_split_by_shares(skel_team *team, int64_t count) {
    int64_t *bounds = skel_allocate((size_t)team->ranks + 1, sizeof *bounds);
    team->transport->all_gather(team->comm, &count, bounds + 1, sizeof count);
    for (int rank = 1; rank <= team->ranks; rank++)
        bounds[rank] = skel_lesser(bounds[rank - 1] + skel_lesser(bounds[rank], ABOVE_ALL_ROWS),
                                   ABOVE_ALL_ROWS);
    const skel_split split = skel_split_at(team, 1, bounds, 1);
    free(bounds);
    return split;
}

void skel_split_free(skel_split *split) {
    free(split->bounds);
    split->bounds = NULL;
}

int64_t skel_common_unit(int64_t a, int64_t b) {
    int64_t divisor = a;
    for (int64_t rest = b; rest > 0;) {
        const int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / divisor > ABOVE_ALL_ROWS / b ? ABOVE_ALL_ROWS : a / divisor * b;
}
