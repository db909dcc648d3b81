/* A middle's tops in buckets by slope, so that each bottom needs to try only a short run of them.
 */
#ifndef SEEDING_TOPS_H
#define SEEDING_TOPS_H

#include "demos/seeding/pairs.h"

SKEL_CODE(
    /* Every array has room for `count` and 2 LANES more. */
    typedef struct {
        int32_t count;
        int32_t *places; /* in the order of the candidates */

        /* In the order of the buckets, of which there are `count`. */
        float *u, *v, *per_chord, *slope, *error, *x, *y, *z, *r;
        int32_t *turn; /* where the top is in `places` */

        /* By bucket: the first top whose interval reaches it or a later one, and the end of those
           that reach it or an earlier one. */
        int32_t *first, *end;
        float lowest, per_slope;

        /* Used while sorting. */
        pair_group *unsorted;
        int32_t *next;
    } top_table;

    /* Never falls as the slope rises, so intervals that overlap share a bucket. */
    SKEL_INLINE void find_buckets(const top_table *tops, const float *slopes, int32_t *buckets) {
        const float lowest = tops->lowest, per_slope = tops->per_slope;
        const int32_t last = tops->count - 1;
        SKEL_KEEP_LOOP for (int l = 0; l < LANES; l++) {
            const float at = (slopes[l] - lowest) * per_slope, above = at > 0 ? at : 0;
            const int32_t bucket = (int32_t)(above < 2e9f ? above : 2e9f);
            buckets[l] = bucket < last ? bucket : last;
        }
    }

    SKEL_INLINE void transform_tops(const seeding_rules *rules, const grid_view *grid,
                                    const middle_frame *m, top_table *tops) {
        float lowest = INFINITY, highest = -INFINITY;
        for (int32_t from = 0; from < tops->count; from += LANES) {
            pair_group group;
            transform_pairs(rules, grid, m, ABOVE, tops->places + from, tops->count - from, &group);
            tops->unsorted[from / LANES] = group;
            for (int l = 0; l < LANES; l++) {
                lowest = group.slope[l] < lowest ? group.slope[l] : lowest;
                highest = group.slope[l] > highest ? group.slope[l] : highest;
            }
        }
        tops->lowest = lowest;
        tops->per_slope = (float)tops->count / (highest - lowest + 1e-6f);
    }

    /* Sets `next` to where each bucket begins, and empties the windows. */
    SKEL_INLINE void count_buckets(top_table *tops) {
        const int32_t count = tops->count;
        for (int32_t k = 0; k < count; k++)
            tops->first[k] = count, tops->end[k] = tops->next[k] = 0;
        for (int32_t from = 0; from < count; from += LANES) {
            int32_t own[LANES];
            find_buckets(tops, tops->unsorted[from / LANES].slope, own);
            for (int l = 0; l < LANES && from + l < count; l++) tops->next[own[l]]++;
        }
        for (int32_t k = 0, total = 0; k < count; k++) {
            const int32_t size = tops->next[k];
            tops->next[k] = total;
            total += size;
        }
    }

    SKEL_INLINE void file_tops(const grid_view *grid, top_table *tops, int32_t from) {
        const pair_group *group = tops->unsorted + from / LANES;
        int32_t own[LANES], low[LANES], high[LANES];
        find_buckets(tops, group->slope, own);
        find_buckets(tops, group->low, low);
        find_buckets(tops, group->high, high);
        for (int l = 0; l < LANES && from + l < tops->count; l++) {
            const int32_t at = tops->next[own[l]]++;
            const int32_t first = tops->first[high[l]], end = tops->end[low[l]];
            tops->first[high[l]] = at < first ? at : first;
            tops->end[low[l]] = at < end ? end : at + 1;
            tops->u[at] = group->u[l];
            tops->v[at] = group->v[l];
            tops->per_chord[at] = group->per_chord[l];
            tops->slope[at] = group->slope[l];
            tops->error[at] = group->error[l];
            tops->turn[at] = from + l;
            const position top = grid->points[tops->places[from + l]].at;
            tops->x[at] = top.x, tops->y[at] = top.y, tops->z[at] = top.z, tops->r[at] = top.r;
        }
    }

    /* Fills in the rest from `count`, which is not 0, and `places`. The LANES entries after the
       last top fail every cut. */
    SKEL_INLINE void sort_tops(const seeding_rules *rules, const grid_view *grid,
                               const middle_frame *m, top_table *tops) {
        const int32_t count = tops->count;
        transform_tops(rules, grid, m, tops);
        count_buckets(tops);
        for (int32_t from = 0; from < count; from += LANES) file_tops(grid, tops, from);
        for (int32_t k = count - 1, first = count, end = 0; k >= 0; k--) {
            int32_t *ends = tops->end + (count - 1 - k);
            tops->first[k] = first = tops->first[k] < first ? tops->first[k] : first;
            *ends = end = *ends > end ? *ends : end;
        }
        for (int32_t k = count; k < count + LANES; k++) {
            tops->v[k] = NAN;
            tops->u[k] = tops->per_chord[k] = tops->slope[k] = tops->error[k] = 0;
            tops->x[k] = *tops->x, tops->y[k] = *tops->y, tops->z[k] = *tops->z,
            tops->r[k] = *tops->r;
        }
    }

    SKEL_INLINE pair top_at(const top_table *tops, int64_t at) {
        const pair top = {tops->u[at], tops->v[at], tops->per_chord[at], tops->slope[at],
                          tops->error[at]};
        return top;
    }

    SKEL_INLINE position position_at(const top_table *tops, int64_t at) {
        const position top = {tops->x[at], tops->y[at], tops->z[at], tops->r[at]};
        return top;
    })

#endif
