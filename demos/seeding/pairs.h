/* The points that can pair up with a middle, as its bottoms or its tops. Loops over LANES are those
   that vectorise. */
#ifndef SEEDING_PAIRS_H
#define SEEDING_PAIRS_H

#include "demos/seeding/point.h"

SKEL_CODE(
    enum {LANES = 16, BELOW = -1, ABOVE = 1};

    /* Points by bin, by whole millimetres of radius and by index; a "place" counts in that order.
       x, y, z and r repeat their members, and LANES more may be read. */
    typedef struct {
        const space_point *points;
        const float *x, *y, *z, *r;
        const int64_t *bin_ends;
    } grid_view;

    enum {NEIGHBOURS = 9}; typedef struct { int32_t begin, end; } place_range;

    /* The points of the k-th bin around `bin`, in the order in which candidates count. */
    SKEL_INLINE place_range neighbour(const seeding_rules *rules, const int64_t *bin_ends,
                                      int32_t bin, int k) {
        const int32_t sectors = rules->phi_bins, slices = rules->z_bins;
        const int32_t sector = bin / slices + k / 3 - 1, slice = bin % slices + k % 3 - 1;
        const int32_t at = (sector < 0         ? sectors - 1
                            : sector < sectors ? sector
                                               : 0) *
                               slices +
                           slice;
        place_range range = {0, 0};
        if (slice < 0 || slice >= slices) return range;
        range.begin = at ? (int32_t)bin_ends[at - 1] : 0;
        range.end = (int32_t)bin_ends[at];
        return range;
    }

    /* A middle. Moving the origin there, turning the first axis outwards and inverting in the unit
       circle makes a line v = a u + b of each circle through it. The lines that pass the cuts on
       momentum and impact lie within |v| <= tilt |u| + bend |1 + r u| + slack. */
    typedef struct {
        space_point point;
        float cosine, sine, tilt, bend, slack;
    } middle_frame;

    /* v = (a - b r) u + b (1 + r u), where the impact cut bounds |a - b r|, and the momentum cut
       |b| by sqrt(1 + a a) / D <= (1 + |a|) / D. A triplet's computed line misses its points by a
       few roundings of (1 + |a|) / chord, for which the slack has room many times over. */
    SKEL_INLINE middle_frame frame_of(const seeding_rules *rules, const space_point *middle) {
        const seeding_parameters *p = &rules->given;
        const float r = middle->at.r, per_diameter = 1.001f / sqrtf(rules->least_diameter2);
        const float shortest_chord = p->dr_min - 1e-6f * (float)rules->shells;
        middle_frame frame = {*middle, middle->at.x / r, middle->at.y / r, 0, 0, INFINITY};
        if (r * per_diameter > 0.99f || shortest_chord <= 0) return frame;
        const float tilt = 1.001f * p->d0_max / r;
        const float steepest = (tilt + r * per_diameter) / (1 - r * per_diameter);
        frame.bend = sqrtf(1 + steepest * steepest) * per_diameter;
        frame.tilt = tilt + 1e-5f * r * frame.bend;
        frame.slack = 1e-5f * ((1 + steepest) / shortest_chord + frame.bend);
        return frame;
    }

    /* The cuts on a pair, and then that bound, times the squared chord. */
    SKEL_INLINE bool is_partner(const seeding_parameters *p, const middle_frame *m, float side,
                                const grid_view *grid, int64_t place) {
        const float dr = side * (grid->r[place] - m->point.at.r);
        const float cot = side * (grid->z[place] - m->point.at.z) / dr;
        const float z0 = m->point.at.z - m->point.at.r * cot;
        const float dx = grid->x[place] - m->point.at.x, dy = grid->y[place] - m->point.at.y;
        const float u = dx * m->cosine + dy * m->sine, v = dy * m->cosine - dx * m->sine;
        const float chord2 = dx * dx + dy * dy;
        const float widest =
            m->tilt * fabsf(u) + m->bend * fabsf(chord2 + m->point.at.r * u) + m->slack * chord2;
        return (dr >= p->dr_min) & (dr <= p->dr_max) & (fabsf(cot) <= p->cot_max) &
               (z0 >= p->z0_min) & (z0 <= p->z0_max) & !(fabsf(v) > widest);
    }

    /* Lists the places of the partners on one side, in the order of the candidates, and returns
       their number. `places` has room for LANES more than there are candidates. */
    SKEL_INLINE int32_t list_partners(const seeding_rules *rules, const grid_view *grid,
                                      const middle_frame *m, int side, int32_t *places) {
        const seeding_parameters *p = &rules->given;
        const float least = side == ABOVE ? p->dr_min : -p->dr_max;
        const float most = side == ABOVE ? p->dr_max : -p->dr_min;
        int64_t count = 0;
        for (int k = 0; k < NEIGHBOURS; k++) {
            const place_range bin = neighbour(rules, grid->bin_ends, m->point.bin, k);
            for (int32_t from = bin.begin; from < bin.end; from += LANES) {
                const int32_t lanes = bin.end - from < LANES ? bin.end - from : LANES;
                if (grid->r[from] - 1 - m->point.at.r > most) break;
                if (grid->r[from + lanes - 1] + 1 - m->point.at.r < least) continue;
                int32_t passes[LANES];
                SKEL_KEEP_LOOP for (int32_t l = 0; l < LANES; l++) {
                    passes[l] =
                        is_partner(p, m, (float)side, grid, (int64_t)from + l) & (l < lanes);
                }
                SKEL_UNROLL for (int32_t l = 0; l < LANES; l++) {
                    places[count] = from + l;
                    count += (uint32_t)passes[l];
                }
            }
        }
        return (int32_t)count;
    }

    /* A partner in the middle's frame: `slope` is dz over the chord, and `error` its variance. */
    typedef struct { float u, v, per_chord, slope, error; } pair;

    /* The slopes of a bottom and a top pass the cut on the kink only if their intervals from `low`
       to `high` overlap. */
    typedef struct {
        float u[LANES], v[LANES], per_chord[LANES], slope[LANES], error[LANES];
        float low[LANES], high[LANES];
    } pair_group;

    SKEL_INLINE pair pair_at(const pair_group *group, int l) {
        const pair p = {group->u[l], group->v[l], group->per_chord[l], group->slope[l],
                        group->error[l]};
        return p;
    }

    /* The cut allows the slopes to differ by the scattering angle, which is given to the bottom,
       plus the root of their joint variance, which is at most the sum of their own roots. It
       subtracts squares, so its rounding is worth up to 0.2 % of that. Where the middle's variance
       swamps the partner's, the joint one may round to less than zero, and then nothing is cut. */
    SKEL_INLINE float reach_of(float kink2, float error, float partners_error) {
        const float reach = 1.005f * (sqrtf(kink2) + sqrtf(error)) + 1e-15f;
        return partners_error > 1e-5f * error ? reach : INFINITY;
    }

    SKEL_INLINE float widest_kink2(const seeding_rules *rules, float slope) {
        const float sigmas = rules->given.sigmas;
        return rules->slowest_kink2 * (1 + slope * slope) * (sigmas * sigmas);
    }

    /* Of the first `count` places, if there are fewer than LANES; the last is then repeated. */
    SKEL_INLINE void transform_pairs(const seeding_rules *rules, const grid_view *grid,
                                     const middle_frame *m, int side, const int32_t *places,
                                     int32_t count, pair_group *pairs) {
        float x[LANES], y[LANES], z[LANES], variance_r[LANES], variance_z[LANES];
        for (int l = 0; l < LANES; l++) {
            const space_point *point = grid->points + places[l < count ? l : count - 1];
            x[l] = point->at.x, y[l] = point->at.y, z[l] = point->at.z;
            variance_r[l] = point->variance_r, variance_z[l] = point->variance_z;
        }
        SKEL_KEEP_LOOP for (int l = 0; l < LANES; l++) {
            const float dx = x[l] - m->point.at.x, dy = y[l] - m->point.at.y,
                        dz = z[l] - m->point.at.z;
            const float g2 = 1 / (dx * dx + dy * dy), g = sqrtf(g2), slope = (float)side * dz * g;
            const float error = (m->point.variance_z + variance_z[l] +
                                 slope * slope * (m->point.variance_r + variance_r[l])) *
                                g2;
            const float reach = reach_of(side == BELOW ? widest_kink2(rules, slope) : 0, error,
                                         (variance_z[l] + slope * slope * variance_r[l]) * g2);
            pairs->u[l] = (dx * m->cosine + dy * m->sine) * g2;
            pairs->v[l] = (dy * m->cosine - dx * m->sine) * g2;
            pairs->per_chord[l] = g;
            pairs->slope[l] = slope;
            pairs->error[l] = error;
            pairs->low[l] = slope - reach;
            pairs->high[l] = slope + reach;
        }
    })

#endif
