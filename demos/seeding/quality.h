/* How well seeds match the truth. All calls are collective. */
#ifndef SEEDING_QUALITY_H
#define SEEDING_QUALITY_H

#include "demos/common/report.h"
#include "demos/seeding/records.h"

SKEL_CODE(
    /* Whether its three hits are of one track. */
    SKEL_INLINE bool is_true_seed(seeding_seed seed, const seeding_truth *truth) {
        const int32_t track = truth[seed.middle].track;
        return track >= 0 && truth[seed.bottom].track == track && truth[seed.top].track == track;
    })

typedef struct {
    skel_data *truth;
    skel_data *true_seeds; /* by hit, as their middle */
    int64_t seeds, fakes;
} seed_quality;

/* `truth` is read on rank 0. */
seed_quality quality_start(const seeding_truth *truth, int64_t hits);
void quality_add(seed_quality *quality, skel_data *seeds);

/* Reports the fake rate, and the efficiency for tracks of three hits and `pt_min`, or more. */
void quality_finish(seed_quality *quality, float pt_min, demo_report *report);

#endif
