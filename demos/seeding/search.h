/* The search for the best triplets around one middle. Formulas keep ACTS's order of operations, and
   so its bits. What the search passes over could not have become a seed. */
#ifndef SEEDING_SEARCH_H
#define SEEDING_SEARCH_H

#include "demos/seeding/ranking.h"
#include "demos/seeding/triplets.h"

SKEL_CODE(
    typedef struct {
        const seeding_rules *rules;
        grid_view grid;
        middle_frame middle;
        top_table tops;
        int32_t *bottoms; /* places */
        top_run *runs;    /* of a group of bottoms */
        triplet_set set;
        float most_gain;
        ranking best;
    } search;

    /* Working memory is this many words for each candidate, and for some spare ones. */
    enum {WORDS_PER_CANDIDATE = 28, SPARE_CANDIDATES = 2 * LANES};

    SKEL_INLINE float *carve(float **work, int64_t room, size_t item_bytes) {
        float *start = *work;
        *work += room * (int64_t)(item_bytes / sizeof(float));
        return start;
    }

    SKEL_INLINE void share_out(search *s, float *work, int64_t words) {
        const int64_t room = words / WORDS_PER_CANDIDATE;
        top_table *tops = &s->tops;
        tops->unsorted = (pair_group *)carve(&work, room, sizeof(pair_group) / LANES);
        s->runs = (top_run *)carve(&work, room, sizeof(top_run));
        float **const reals[] = {&tops->u,     &tops->v,          &tops->per_chord, &tops->slope,
                                 &tops->error, &tops->x,          &tops->y,         &tops->z,
                                 &tops->r,     &s->set.curvature, &s->set.impact};
        SKEL_UNROLL for (size_t k = 0; k < sizeof reals / sizeof *reals; k++) {
            *reals[k] = carve(&work, room, sizeof(float));
        }
        int32_t **const integers[] = {&tops->places, &tops->turn, &tops->first, &tops->end,
                                      &tops->next,   &s->bottoms, &s->set.alike};
        SKEL_UNROLL for (size_t k = 0; k < sizeof integers / sizeof *integers; k++) {
            *integers[k] = (int32_t *)carve(&work, room, sizeof(int32_t));
        }
    }

    /* The `lanes` of a top_run. `is_capped` is a constant, which spares the usual case its cost. */
    SKEL_INLINE uint32_t try_run(const search *s, pair bottom, position at, int64_t from,
                                 bool is_capped) {
        const space_point *middle = &s->middle.point;
        const seeding_parameters *p = &s->rules->given;
        uint32_t lanes = 0;
        SKEL_KEEP_LOOP for (int l = 0; l < LANES; l++) {
            const pair top = top_at(&s->tops, from + l);
            const float impact = circle_through(bottom, top, middle->at.r).impact;
            const float extra = extra_weight(at, middle->at, position_at(&s->tops, from + l));
            const float heaviest = s->most_gain - impact * p->impact_cost + (float)p->atlas * extra;
            const uint32_t bits =
                LANE_BITS[l] | (heaviest < s->best.to_beat ? 0 : LANE_BITS[l] << LANES);
            lanes |= bits & -(uint32_t)is_triplet(s->rules, middle, bottom, top, is_capped);
        }
        return lanes;
    }

    /* Cuts each bottom's window into runs. Those of bottom l are from starts[l] to starts[l + 1].
     */
    SKEL_INLINE void list_runs(const search *s, const pair_group *bottoms, int32_t count,
                               int32_t *starts) {
        int32_t low[LANES], high[LANES], runs = 0;
        find_buckets(&s->tops, bottoms->low, low);
        find_buckets(&s->tops, bottoms->high, high);
        starts[0] = 0;
        for (int l = 0; l < count; l++) {
            const int32_t end = s->tops.end[high[l]];
            top_run run = {l, s->tops.first[low[l]], 0};
            do { /* an empty window is as likely as not, so it must cost no branch */
                s->runs[runs] = run;
                runs += run.from < end;
            } while ((run.from += LANES) < end);
            starts[l + 1] = runs;
        }
    }

    /* Returns a bit for each bottom that has a contender. No branch waits for an outcome, so the
       processor works on several runs at once. */
    SKEL_INLINE uint32_t try_runs(const search *s, const pair_group *bottoms, const int32_t *places,
                                  int32_t runs, bool is_capped) {
        uint32_t contending = 0;
        for (top_run *run = s->runs; run < s->runs + runs; run++) {
            const int32_t l = run->bottom;
            run->lanes =
                try_run(s, pair_at(bottoms, l), s->grid.points[places[l]].at, run->from, is_capped);
            contending |= (uint32_t)(run->lanes >> LANES != 0) << l;
        }
        return contending;
    }

    SKEL_INLINE void offer_triplet(search *s, int32_t bottom_place, float slope, int32_t top) {
        const seeding_parameters *p = &s->rules->given;
        const space_point *bottom = s->grid.points + bottom_place, *middle = &s->middle.point;
        const position top_position = position_at(&s->tops, top);
        float weight = weight_of(p, &s->tops, &s->set, top);
        if (p->atlas) weight += extra_weight(bottom->at, middle->at, top_position);
        if (weight < s->best.to_beat) return;
        if (p->atlas && !keeps_triplet(weight, bottom->at, middle->at, top_position)) return;
        const int32_t top_place = s->tops.places[s->tops.turn[top]];
        const triplet next = {weight, middle->at.z - middle->at.r * slope,
                              distance2_of(bottom, middle, s->grid.points + top_place),
                              bottom_place, top_place};
        offer(&s->best, next);
    }

    /* Of up to LANES bottoms. */
    SKEL_INLINE void try_bottoms(search *s, const int32_t *places, int32_t count) {
        pair_group bottoms;
        transform_pairs(s->rules, &s->grid, &s->middle, BELOW, places, count, &bottoms);
        int32_t starts[LANES + 1];
        list_runs(s, &bottoms, count, starts);
        uint32_t contending = s->rules->given.pt_cap > 0
                                  ? try_runs(s, &bottoms, places, starts[count], true)
                                  : try_runs(s, &bottoms, places, starts[count], false);
        for (; contending; contending &= contending - 1) {
            const int l = __builtin_ctz(contending);
            s->set.runs = s->runs + starts[l];
            s->set.run_count = starts[l + 1] - starts[l];
            fit_circles(&s->tops, pair_at(&bottoms, l), s->middle.point.at.r, &s->set);
            for (const top_run *run = s->set.runs; run < s->runs + starts[l + 1]; run++)
                for (uint32_t lanes = run->lanes >> LANES; lanes; lanes &= lanes - 1)
                    offer_triplet(s, places[l], bottoms.slope[l], run->from + __builtin_ctz(lanes));
        }
    }

    /* The side towards the nearer edge of the detector goes first, as it is often empty. */
    SKEL_INLINE void search_around(search *s, const space_point *middle) {
        s->middle = frame_of(s->rules, middle);
        const int first_side = 2 * middle->at.r < s->rules->given.r_max ? BELOW : ABOVE;
        int32_t counts[2] = {0, 0};
        SKEL_KEEP_LOOP for (int k = 0; k < 2; k++) {
            const int side = k ? -first_side : first_side;
            const int32_t count = list_partners(s->rules, &s->grid, &s->middle, side,
                                                side == ABOVE ? s->tops.places : s->bottoms);
            if (!count) return;
            counts[side == ABOVE] = count;
        }
        const int32_t bottoms = counts[0];
        s->tops.count = counts[1];
        sort_tops(s->rules, &s->grid, &s->middle, &s->tops);
        s->most_gain = most_gain(&s->rules->given, &s->tops);
        for (int32_t from = 0; from < bottoms; from += LANES)
            try_bottoms(s, s->bottoms + from, bottoms - from < LANES ? bottoms - from : LANES);
    })

#endif
