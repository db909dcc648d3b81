/* A tree of boxes without pointers, and the walk that finds what a bundle of rays may hit. */
#ifndef RSIM_TREE_H
#define RSIM_TREE_H

#include "demos/rsim/facet.h"

/* Distances in the frame up to this are rounding error. */
#define FLAT 1e-6f

/* clang-format off */
SKEL_CODE(
/* A child has at most 8/23 of its parent's triangles, which bounds the depth. */
enum { SIDES = 6, BRANCHES = 16, MAX_DEPTH = 16 };

/* How far a box reaches along x, y and z, and then along -x, -y and -z. */
typedef struct { float reach[SIDES]; } box;

/* Node 0 is the root. A child is a node's index, or the bitwise complement of a facet's. */
typedef struct {
    float reach[SIDES][BRANCHES];
    int32_t child[BRANCHES];
} tree_node;

typedef struct { float normal[3], offset; } plane;

/* A triangle as an obstacle. The edges' planes face inwards, and lie FLAT outside it, so that no
   ray slips between neighbours. */
typedef struct { plane face, edge[3]; } blocker;

SKEL_INLINE float height_over(const plane *p, float x, float y, float z) {
    return along(p->normal, x, y, z) - p->offset;
}

/* For a point in the blocker's plane. */
SKEL_INLINE bool is_within(const blocker *b, float x, float y, float z) {
    return lesser(lesser(height_over(&b->edge[0], x, y, z), height_over(&b->edge[1], x, y, z)),
                  height_over(&b->edge[2], x, y, z)) >= 0;
}

SKEL_INLINE float reach_of(float a, float b, float c, int side) {
    return side < 3 ? greater(greater(a, b), c) : -lesser(lesser(a, b), c);
}

SKEL_INLINE box box_of(const facet *f) {
    box b;
    SKEL_UNROLL for (int side = 0; side < SIDES; side++)
        b.reach[side] = reach_of(f->corner[0][side % 3], f->corner[1][side % 3],
                                 f->corner[2][side % 3], side);
    return b;
}

/* A shaft holds every segment from one box to another: it is a box that moves and grows as t goes
   from 0 to 1. Each side has a pace, which is minus the t that it takes to move out by 1. */
typedef struct { box start; float pace[SIDES]; } shaft;

SKEL_INLINE float pace_of(float start, float end) {
    return fabsf(start - end) < 1e-20f ? 1e20f : 1 / (start - end);
}

SKEL_INLINE shaft shaft_between(box start, box end) {
    shaft s;
    s.start = start;
    SKEL_UNROLL for (int side = 0; side < SIDES; side++)
        s.pace[side] = pace_of(start.reach[side], end.reach[side]);
    return s;
}

/* The times at which a shaft overlaps a box. */
typedef struct { float first, last; } period;

/* Keeps the times at which a side of the shaft is beyond the box's opposite one. At t = 0 it is so
   by `overlap`. */
SKEL_INLINE period narrowed(period p, float overlap, float pace) {
    const float t = overlap * pace, cap = copysignf(2, -pace); /* t is a start or else an end */
    p.first = greater(p.first, lesser(t, cap));
    p.last = lesser(p.last, greater(t, cap));
    return p;
}

/* Nothing blocks a ray this near its ends, which spares the surfaces that it joins. */
SKEL_INLINE period between_the_ends(void) { return (period){2e-5f, 1 - 2e-5f}; }

/* A flat shaft passes a flat box in one instant, which rounding must not lose. */
SKEL_INLINE bool comes(period p) { return p.first <= p.last + 1e-6f; }

SKEL_INLINE int opposite(int side) { return (side + 3) % SIDES; }

/* A bit for each child. */
SKEL_INLINE uint32_t children_met(const tree_node *node, const shaft *s) {
    uint32_t met = 0;
    LANES for (int k = 0; k < BRANCHES; k++) {
        period p = between_the_ends();
        SKEL_UNROLL for (int side = 0; side < SIDES; side++)
            p = narrowed(p, s->start.reach[side] + node->reach[opposite(side)][k], s->pace[side]);
        met |= (uint32_t)comes(p) << k;
    }
    return met;
}

/* The children that are still to visit, at each level. */
typedef struct {
    int32_t depth, node[MAX_DEPTH];
    uint32_t waiting[MAX_DEPTH];
} tree_walk;

typedef struct {
    const tree_node *node; /* NULL when there are no more */
    int branch;
} leaf;

SKEL_INLINE void start_walk(tree_walk *walk, const tree_node *tree, const shaft *s) {
    walk->depth = walk->node[0] = 0;
    walk->waiting[0] = children_met(tree, s);
}

/* The next facet whose box the shaft meets. */
SKEL_INLINE leaf next_leaf(tree_walk *walk, const tree_node *tree, const shaft *s) {
    while (walk->depth >= 0) {
        const uint32_t waiting = walk->waiting[walk->depth];
        if (!waiting) {
            walk->depth--;
            continue;
        }
        walk->waiting[walk->depth] = waiting & (waiting - 1);
        const leaf next = {&tree[walk->node[walk->depth]], __builtin_ctz(waiting)};
        const int32_t child = next.node->child[next.branch];
        if (child < 0) return next;
        walk->node[++walk->depth] = child;
        walk->waiting[walk->depth] = children_met(&tree[child], s);
    }
    return (leaf){NULL, 0};
}

SKEL_INLINE int32_t facet_at(leaf l) { return ~l.node->child[l.branch]; }
)
/* clang-format on */

/* Local. Sorts the facets so that those of a strip lie close together and face the same way, which
   makes most zeros of K whole strips. */
void sort_into_strips(facet *facets, int64_t count);

/* Local. Returns the nodes, to be freed, and sets `node_count`. */
tree_node *tree_build(const facet *facets, int64_t count, int64_t *node_count);

#endif
