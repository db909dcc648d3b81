// Lloyd's k-means on points that are scattered about known centres.
#include <math.h>
#include <skel.h>

#define POINTS 20000
#define CLUSTERS 4
#define MOST_STEPS 100
#define SEED 42

SKEL_CODE(typedef struct { float x, y; } point;)
SKEL_MEMBERS(point, x, y)

// Point i lies near corner i % CLUSTERS of (0, 0), (6, 0), (0, 6), (6, 6), ...
SKEL_FN(float, sample, (index(i), random(r), out(float, y)), {
    const int64_t corner = i % CLUSTERS, row = corner / 2;
    *y = 6 * (float)row + skel_normal(r, 1);
    return 6 * (float)(corner % 2) + skel_normal(r, 0);
})

SKEL_FN(int32_t, nearest, (in(float, x), in(float, y), whole(point, centres)), {
    int32_t best = 0;
    float least = INFINITY;
    SKEL_UNROLL
    for (int32_t k = 0; k < CLUSTERS; k++) {
        const float dx = x - centres[k].x, dy = y - centres[k].y, distance = dx * dx + dy * dy;
        best = distance < least ? k : best;
        least = distance < least ? distance : least;
    }
    return best;
})

SKEL_FN(point, join, (in(float, x), in(float, y)), { return (point){x, y}; })
SKEL_OP(point, add, (a, b), ((point){0, 0}), { return (point){a.x + b.x, a.y + b.y}; })
SKEL_FN(point, mean, (in(point, old), in(point, sum), in(int64_t, count)), {
    return count ? (point){sum.x / (float)count, sum.y / (float)count} : old;
})

int main(int argc, char **argv) {
    skel_init(&argc, &argv);
    skel_data *x = skel_array(float, POINTS), *y = skel_like(float, x);
    skel_data *labels = skel_like(int32_t, x), *centres = skel_array(point, CLUSTERS);
    skel_data *sums = skel_like(point, centres), *counts = skel_like(int64_t, centres);
    skel_map_index(skel_fields(x, y), sample(SEED));
    for (int32_t k = 0; k < CLUSTERS; k++)
        skel_set(centres, k, ((point){skel_get(float, x, k), skel_get(float, y, k)}));

    int steps = 0;
    for (bool moved = true; moved && steps < MOST_STEPS; steps++) {
        const uint64_t before = skel_checksum(centres);
        skel_map(labels, nearest(centres), x, y);
        skel_map_fold_bins(sums, add, labels, join(), x, y);
        skel_histogram(counts, labels);
        skel_map(centres, mean(), centres, sums, counts);
        moved = skel_checksum(centres) != before;
    }
    skel_printf("%d steps\n", steps);
    skel_print(centres);
    skel_finalize();
}
