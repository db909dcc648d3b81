#include "demos/seeding/quality.h"

seed_quality quality_start(const seeding_truth *truth, int64_t hits) {
    const seed_quality quality = {.truth = skel_array(seeding_truth, hits),
                                  .true_seeds = skel_array(int64_t, hits)};
    skel_scatter(quality.truth, truth);
    return quality;
}

SKEL_FN(int32_t, true_middle, (in(seeding_seed, seed), whole(seeding_truth, truth)),
        { return is_true_seed(seed, &truth[0]) ? seed.middle : -1; })

SKEL_FN(int64_t, add_counts, (in(int64_t, a), in(int64_t, b)), { return a + b; })

void quality_add(seed_quality *quality, skel_data *seeds) {
    skel_data *more = skel_like(int64_t, quality->true_seeds);
    quality->fakes += skel_map_histogram(more, true_middle(quality->truth), seeds);
    quality->seeds += skel_rows(seeds);
    skel_zip(quality->true_seeds, add_counts(), quality->true_seeds, more);
    skel_free(more);
}

/* Of the hits of a track, or of the tracks of an event: those that count, and those with a seed. */
SKEL_CODE(typedef struct { int32_t sought, seeded; } tally;)

SKEL_OP(tally, add_tallies, (a, b), ((tally){0, 0}), {
    return (tally){a.sought + b.sought, a.seeded + b.seeded};
})

SKEL_FN(int32_t, tally_hit,
        (in(seeding_truth, truth), in(int64_t, true_seeds), param(float, pt_min), out(tally, hit)),
        {
            hit->sought = truth.track >= 0 && truth.pt >= pt_min;
            hit->seeded = true_seeds > 0;
            return truth.track;
        })

SKEL_FN(tally, tally_track, (in(tally, hits)), {
    return (tally){hits.sought >= 3, hits.sought >= 3 && hits.seeded > 0};
})

void quality_finish(seed_quality *quality, float pt_min, demo_report *report) {
    skel_data *tracks = skel_like(int32_t, quality->truth),
              *hits = skel_like(tally, quality->truth);
    skel_data *each_track = skel_array(int32_t, 0), *its_hits = skel_array(tally, 0);
    skel_map(skel_fields(tracks, hits), tally_hit(pt_min), quality->truth, quality->true_seeds);
    skel_sort(tracks, hits);
    skel_fold_by_key(each_track, its_hits, add_tallies, tracks, hits);
    tally total;
    skel_map_fold(&total, add_tallies, tally_track(), its_hits);

    report_count(report, "tracks", total.sought);
    report_real(report, "efficiency", (double)total.seeded / total.sought);
    report_real(report, "fake_rate", (double)quality->fakes / (double)quality->seeds);
    skel_data *const all[] = {tracks,   hits,           each_track,
                              its_hits, quality->truth, quality->true_seeds};
    for (size_t k = 0; k < sizeof all / sizeof *all; k++) skel_free(all[k]);
}
