#include "demos/seeding/finder.h"

#include "demos/seeding/search.h"

/* Enough for the usual values of `keep`, so that no search is repeated. */
enum { FIRST_ROOM = 16 };

SKEL_FN(space_point, locate, (index(i), in(seeding_hit, hit), param(seeding_rules, rules)),
        { return point_of(&rules, hit, (int32_t)i); })

SKEL_FN(bool, is_selected, (in(space_point, point)), { return point.bin >= 0; })

SKEL_FN(int32_t, bin_of, (in(space_point, point)), { return point.bin; })

SKEL_FN(int64_t, shell_of, (in(space_point, point), param(int64_t, shells)),
        { return point.bin * shells + (int32_t)point.at.r; })

SKEL_FN(float, coordinates,
        (index(i), whole(space_point, points), out(float, y), out(float, z), out(float, r)), {
            if (i >= skel_whole_length(points)) return 0;
            *y = points[i].at.y, *z = points[i].at.z, *r = points[i].at.r;
            return points[i].at.x;
        })

SKEL_FN(int32_t, candidates_of, (index(bin), whole(int64_t, bin_ends), param(seeding_rules, rules)),
        {
            int32_t count = 0;
            SKEL_KEEP_LOOP for (int k = 0; k < NEIGHBOURS; k++) {
                const place_range range = neighbour(&rules, bin_ends, (int32_t)bin, k);
                count += range.end - range.begin;
            }
            return count;
        })

seed_finder finder_new(const seeding_rules *rules, skel_data *hits) {
    seed_finder f = {*rules, .points = skel_like(space_point, hits)};
    skel_map(f.points, locate(*rules), hits);
    const int64_t count = skel_filter(f.points, is_selected(), f.points);

    skel_data *shells = skel_like(int64_t, f.points);
    skel_map(shells, shell_of(rules->shells), f.points);
    skel_sort(shells, f.points);
    skel_free(shells);

    f.bin_ends = skel_array(int64_t, (int64_t)rules->phi_bins * rules->z_bins);
    skel_map_histogram(f.bin_ends, bin_of(), f.points);
    skel_scan(f.bin_ends, skel_sum, f.bin_ends);
    f.candidates = skel_like(int32_t, f.bin_ends);
    skel_map_index(f.candidates, candidates_of(f.bin_ends, *rules));
    skel_fold(&f.most_candidates, skel_max, f.candidates);

    f.x = skel_array(float, count + LANES);
    f.y = skel_like(float, f.x), f.z = skel_like(float, f.x), f.r = skel_like(float, f.x);
    skel_map_index(skel_fields(f.x, f.y, f.z, f.r), coordinates(f.points));

    const int32_t wanted = triplets_wanted(&rules->given);
    f.room = wanted < FIRST_ROOM ? wanted : FIRST_ROOM;
    return f;
}

void finder_free(seed_finder *f) {
    skel_data *const all[] = {f->points, f->x, f->y, f->z, f->r, f->bin_ends, f->candidates};
    for (size_t k = 0; k < sizeof all / sizeof *all; k++) skel_free(all[k]);
}

/* Bottoms and the tops in their windows both grow with the candidates. */
SKEL_FN(float, effort_of,
        (index(i), param(int64_t, first), whole(space_point, points), whole(int32_t, candidates)), {
            const float count = (float)candidates[points[first + i].bin];
            return count + count * count / 4096;
        })

/* Gives the number of seeds, which it leaves in `best`, and the room that it would have liked. */
SKEL_FN(int32_t, search_middle,
        (index(i), out(int32_t, need), param(int64_t, first), param(seeding_rules, rules),
         whole(space_point, points), whole(float, x), whole(float, y), whole(float, z),
         whole(float, r), whole(int64_t, bin_ends), row_out(triplet, best), work(float, memory)),
        {
            search s;
            s.rules = &rules;
            s.grid = (grid_view){&points[0], &x[0], &y[0], &z[0], &r[0], &bin_ends[0]};
            s.best = ranking_in(&best[0], (int32_t)skel_whole_cols(best), &rules.given, &points[0]);
            share_out(&s, &memory[0], skel_whole_length(memory));
            search_around(&s, &points[first + i]);
            *need = s.best.offered;
            return choose_seeds(&s.best, &rules.given);
        })

SKEL_FN(seeding_seed, seed_of,
        (index(i, j), param(int64_t, first), whole(space_point, points), row(triplet, best)), {
            const triplet t = best[j];
            return (seeding_seed){points[t.bottom].index, points[first + i].index,
                                  points[t.top].index, t.weight, t.z_vertex};
        })

/* Consecutive middles, searched at once. */
typedef struct {
    int64_t first;
    skel_data *best, *counts;
} batch;

/* Returns the most room that any middle needed. */
static int32_t search_batch(const seed_finder *f, batch b) {
    skel_data *efforts = skel_like(float, b.counts), *needs = skel_like(int32_t, b.counts);
    skel_map_index(efforts, effort_of(b.first, f->points, f->candidates));
    skel_rebalance_by(b.counts, efforts);

    /* An odd number of cache lines apart, the arrays within do not compete for cache sets. */
    const int64_t length = (((f->most_candidates + SPARE_CANDIDATES) / LANES + 1) | 1) * LANES;
    skel_map_index(skel_fields(b.counts, needs),
                   search_middle(b.first, f->rules, f->points, f->x, f->y, f->z, f->r, f->bin_ends,
                                 b.best, length * WORDS_PER_CANDIDATE));
    int32_t need;
    skel_fold(&need, skel_max, needs);
    skel_free(efforts);
    skel_free(needs);
    return need;
}

typedef struct {
    skel_data *seeds;
    seed_sink *sink;
    void *context;
} delivery;

static void deliver(int64_t first SKEL_UNUSED, void *context) {
    const delivery *to = context;
    to->sink(to->seeds, to->context);
}

void finder_run(seed_finder *f, skel_range middles, int64_t budget, seed_sink *sink,
                void *context) {
    const int64_t half = budget / 2 + 1, wanted = triplets_wanted(&f->rules.given);
    delivery to = {skel_array(seeding_seed, 0), sink, context};
    while (middles.begin < middles.end) {
        const int64_t middle_bytes =
            f->room * (int64_t)sizeof(triplet) + 3 * (int64_t)sizeof(int32_t);
        const int64_t fit = half > middle_bytes ? half / middle_bytes : 1,
                      left = middles.end - middles.begin;
        const int64_t count = fit < left ? fit : left;
        const batch b = {middles.begin, skel_matrix(triplet, count, f->room),
                         skel_array(int32_t, count)};
        const int64_t need = search_batch(f, b);
        if (need > f->room) {
            f->room = 2 * need < wanted ? 2 * need : wanted;
        } else {
            skel_expand(to.seeds, b.counts, seed_of(b.first, f->points, b.best),
                        .each_batch = deliver, .context = &to, .budget = half);
            middles.begin += count;
        }
        skel_free(b.best);
        skel_free(b.counts);
    }
    skel_free(to.seeds);
}
