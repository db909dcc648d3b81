/* The best triplets of one middle so far, as a heap with the worst of them first. */
#ifndef SEEDING_RANKING_H
#define SEEDING_RANKING_H

#include "demos/seeding/cuts.h"

SKEL_CODE(
    typedef struct {
        float weight, z_vertex;
        float distance2;     /* breaks ties */
        int32_t bottom, top; /* places in the grid */
    } triplet;

    typedef struct {
        const space_point *points;
        triplet *heap;
        int32_t count, room;
        int32_t wanted;  /* the room that the rules can use */
        int32_t offered; /* up to `wanted`, and exact below it */
        float to_beat;   /* a lighter triplet need not be offered */
    } ranking;

    SKEL_INLINE int32_t triplets_wanted(const seeding_parameters *p) {
        return p->atlas ? SHORTLIST : p->keep + 1;
    }

    SKEL_INLINE ranking ranking_in(triplet * heap, int32_t room, const seeding_parameters *p,
                                   const space_point *points) {
        const ranking empty = {points, heap, 0, room, triplets_wanted(p), 0, -INFINITY};
        return empty;
    }

    SKEL_INLINE float add_distance2(float sum, const space_point *point) {
        const double y = point->file_y, z = point->at.z;
        return (float)(sum + (y * y + z * z));
    }

    SKEL_INLINE float distance2_of(const space_point *bottom, const space_point *middle,
                                   const space_point *top) {
        return add_distance2(add_distance2(add_distance2(0, bottom), middle), top);
    }

    SKEL_INLINE bool is_worse(const space_point *points, const triplet *a, const triplet *b) {
        if (a->weight != b->weight) return a->weight < b->weight;
        if (a->distance2 != b->distance2) return a->distance2 < b->distance2;
        if (a->bottom != b->bottom) return points[a->bottom].index > points[b->bottom].index;
        return points[a->top].index > points[b->top].index;
    }

    /* Puts `next` in place of the worst of the first `count`. */
    SKEL_INLINE void replace_worst(ranking *best, int32_t count, triplet next) {
        triplet *heap = best->heap;
        int32_t at = 0;
        for (int32_t child = 1; child < count; at = child, child = 2 * at + 1) {
            child += child + 1 < count && is_worse(best->points, heap + child + 1, heap + child);
            if (!is_worse(best->points, heap + child, &next)) break;
            heap[at] = heap[child];
        }
        heap[at] = next;
    }

    SKEL_INLINE void offer(ranking *best, triplet next) {
        triplet *heap = best->heap;
        best->offered += best->offered < best->wanted;
        if (best->count < best->room) {
            int32_t at = best->count++;
            for (; at && is_worse(best->points, &next, heap + (at - 1) / 2); at = (at - 1) / 2)
                heap[at] = heap[(at - 1) / 2];
            heap[at] = next;
        } else if (is_worse(best->points, heap, &next)) {
            replace_worst(best, best->count, next);
        }
        if (best->count == best->wanted) best->to_beat = heap->weight;
    }

    /* Leaves the seeds at the front, best first, and returns their number. As in ACTS, that may be
       one more than `keep`. */
    SKEL_INLINE int32_t choose_seeds(ranking *best, const seeding_parameters *p) {
        triplet *heap = best->heap;
        for (int32_t last = best->count - 1; last > 0; last--) {
            const triplet worst = *heap;
            replace_worst(best, last, heap[last]);
            heap[last] = worst;
        }
        int32_t seeds = 0;
        for (int32_t k = 0; k < best->count && seeds <= p->keep; k++)
            if (!k || !p->atlas || keeps_runner_up(heap[k].weight, best->points[heap[k].bottom].at))
                heap[seeds++] = heap[k];
        return seeds;
    })

#endif
