/* Which tops make a triplet with a bottom, and what the triplets weigh. */
#ifndef SEEDING_TRIPLETS_H
#define SEEDING_TRIPLETS_H

#include "demos/seeding/tops.h"

#include <string.h>

SKEL_CODE(
    /* In the middle's frame, the line v = a u + b. The curvature is 1 over the diameter. */
    typedef struct { float b, secant2, curvature, impact; } circle;

    SKEL_INLINE circle circle_through(pair bottom, pair top, float r) {
        const float a = (top.v - bottom.v) / (top.u - bottom.u), b = bottom.v - a * bottom.u;
        const circle c = {b, 1 + a * a, b / sqrtf(1 + a * a), fabsf((a - b * r) * r)};
        return c;
    }

    /* With equal u there is no line, and the impact is NaN or infinite. */
    SKEL_INLINE bool is_triplet(const seeding_rules *rules, const space_point *middle, pair bottom,
                                pair top, bool is_capped) {
        const seeding_parameters *p = &rules->given;
        const float shared = bottom.slope * top.slope * middle->variance_r + middle->variance_z;
        const float error =
            top.error + bottom.error + 2 * shared * bottom.per_chord * top.per_chord;
        const float change = bottom.slope - top.slope, change2 = change * change;
        const float kink2 = change2 + error - 2 * fabsf(change) * sqrtf(error);

        const circle c = circle_through(bottom, top, middle->at.r);
        const bool is_fast =
            is_capped & (rules->pt_per_radius / (2 * fabsf(c.curvature)) > p->pt_cap);
        const float scattering2 = 4 * (c.b * c.b / c.secant2) * rules->kink2_per_bend;
        const float own_kink2 = (is_fast ? rules->capped_kink2 : scattering2) *
                                (1 + bottom.slope * bottom.slope) * p->sigmas * p->sigmas;
        const bool is_kinked = (change2 - error > 0) &
                               ((kink2 > widest_kink2(rules, bottom.slope)) | (kink2 > own_kink2));
        const bool is_slow = c.secant2 < c.b * c.b * rules->least_diameter2;
        return !is_kinked & !is_slow & (c.impact <= p->d0_max);
    }

    static const uint32_t LANE_BITS[LANES] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048,
                                              4096, 8192, 16384, 32768};

    /* LANES tops, tried with a bottom of the current group. Bit l of `lanes` says that the top at
       `from` + l makes a triplet, and bit LANES + l that this might be among the middle's best. */
    typedef struct {
        int32_t bottom, from;
        uint32_t lanes;
    } top_run;

    /* The triplets of one bottom. */
    typedef struct {
        const top_run *runs;
        int32_t run_count;
        float *curvature, *impact; /* by top, within the runs */
        int32_t *alike;            /* used while weighing */
    } triplet_set;

    SKEL_INLINE void fit_circles(const top_table *tops, pair bottom, float r, triplet_set *set) {
        for (int32_t k = 0; k < set->run_count; k++) {
            const int64_t from = set->runs[k].from;
            float curvature[LANES], impact[LANES];
            SKEL_KEEP_LOOP for (int l = 0; l < LANES; l++) {
                const circle c = circle_through(bottom, top_at(tops, from + l), r);
                curvature[l] = c.curvature, impact[l] = c.impact;
            }
            memcpy(set->curvature + from, curvature, sizeof curvature);
            memcpy(set->impact + from, impact, sizeof impact);
        }
    }

    /* Lists the other tops that curve like `own` at a radius apart from it, in the order of the
       candidates, and returns their number. */
    SKEL_INLINE int32_t list_alike(const seeding_parameters *p, const top_table *tops,
                                   const triplet_set *set, int32_t own) {
        const float r = tops->r[own], least = set->curvature[own] - p->curvature_window,
                    most = set->curvature[own] + p->curvature_window;
        int32_t count = 0, *alike = set->alike;
        for (const top_run *run = set->runs; run < set->runs + set->run_count; run++) {
            const float *curvature = set->curvature + run->from, *radii = tops->r + run->from;
            uint32_t lanes = 0;
            SKEL_KEEP_LOOP for (int l = 0; l < LANES; l++) {
                const bool is_alike = (curvature[l] >= least) & (curvature[l] <= most) &
                                      (fabsf(r - radii[l]) >= p->dr_filter);
                lanes |= LANE_BITS[l] & -(uint32_t)is_alike;
            }
            for (lanes &= run->lanes; lanes; lanes &= lanes - 1) {
                const int32_t other = run->from + __builtin_ctz(lanes);
                if (other == own) continue;
                int32_t k = count++;
                for (; k && tops->turn[alike[k - 1]] > tops->turn[other]; k--)
                    alike[k] = alike[k - 1];
                alike[k] = other;
            }
        }
        return count;
    }

    /* Each of those earns a bonus if its radius is also apart from all that have earned one. */
    SKEL_INLINE float weight_of(const seeding_parameters *p, const top_table *tops,
                                const triplet_set *set, int32_t own) {
        const int32_t count = list_alike(p, tops, set, own);
        int32_t *alike = set->alike, bonuses = 0;
        float weight = -(set->impact[own] * p->impact_cost);
        for (int32_t k = 0; k < count && bonuses < p->most_bonuses; k++) {
            bool is_apart = true;
            for (int32_t j = 0; is_apart && j < bonuses; j++)
                is_apart = fabsf(tops->r[alike[j]] - tops->r[alike[k]]) >= p->dr_filter;
            if (!is_apart) continue;
            alike[bonuses++] = alike[k];
            weight += p->bonus;
        }
        return weight;
    }

    /* The least radius that is `gap` or more beyond `inner`, or INFINITY. */
    SKEL_INLINE float next_radius(const top_table *tops, float inner, float gap) {
        float least[LANES], result = INFINITY;
        for (int l = 0; l < LANES; l++) least[l] = INFINITY;
        for (int64_t from = 0; from < tops->count; from += LANES) {
            SKEL_KEEP_LOOP for (int l = 0; l < LANES; l++) {
                const float r = tops->r[from + l];
                least[l] = r - inner >= gap && r < least[l] ? r : least[l];
            }
        }
        for (int l = 0; l < LANES; l++) result = least[l] < result ? least[l] : result;
        return result;
    }

    /* No triplet of these tops gains more from its bonuses and their rounding: n bonuses take n + 1
       radii that are all apart. */
    SKEL_INLINE float most_gain(const seeding_parameters *p, const top_table *tops) {
        if (p->bonus <= 0) return 0;
        int32_t bonuses = 0;
        float r = next_radius(tops, -INFINITY, 0);
        for (; bonuses < p->most_bonuses && bonuses < tops->count; bonuses++)
            if ((r = next_radius(tops, r, p->dr_filter)) == INFINITY) break;
        const float gain = (float)bonuses * p->bonus;
        return gain + (float)bonuses * 5e-7f * (gain + p->d0_max * fabsf(p->impact_cost));
    })

#endif
