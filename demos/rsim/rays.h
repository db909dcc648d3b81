/* One strip of K: the rays from a triangle to 32 others. Work is shed in three stages. One walk of
   the tree finds what is in the shaft to the whole strip; each find is tested against the shafts of
   the single pairs; and only what is left meets a pair's rays, 16 at a time. */
#ifndef RSIM_RAYS_H
#define RSIM_RAYS_H

#include "demos/rsim/tree.h"
#include "demos/rsim/visibility.h"

/* clang-format off */
SKEL_CODE(
enum { PACKET = 16, SUSPECTS = 32 };

/* A triangle, and the columns of a strip. */
typedef struct {
    const facet *from;
    const facet_strip *to;
    shaft whole;              /* to all the columns that face it */
    float pace[SIDES][STRIP]; /* of the shaft to each */
    uint32_t facing;          /* a bit for each column */
} bundle;

/* The lowest and highest of a triangle's corners over a plane. */
typedef struct { float low, high; } heights;

SKEL_INLINE heights heights_of(float a, float b, float c) {
    return (heights){lesser(lesser(a, b), c), greater(greater(a, b), c)};
}

SKEL_INLINE heights heights_of_facet(const plane *p, const facet *f) {
    return heights_of(height_over(p, f->corner[0][0], f->corner[0][1], f->corner[0][2]),
                      height_over(p, f->corner[1][0], f->corner[1][1], f->corner[1][2]),
                      height_over(p, f->corner[2][0], f->corner[2][1], f->corner[2][2]));
}

SKEL_INLINE heights heights_of_column(const plane *p, const facet_strip *s, int k) {
    return heights_of(height_over(p, s->corner[0][0][k], s->corner[0][1][k], s->corner[0][2][k]),
                      height_over(p, s->corner[1][0][k], s->corner[1][1][k], s->corner[1][2][k]),
                      height_over(p, s->corner[2][0][k], s->corner[2][1][k], s->corner[2][2][k]));
}

/* The columns that have a corner in front of the triangle, and it in front of them. */
SKEL_INLINE uint32_t columns_facing(const facet *f, const facet_strip *s) {
    const plane own = {{f->normal[0], f->normal[1], f->normal[2]},
                       along(f->normal, f->corner[0][0], f->corner[0][1], f->corner[0][2])};
    uint32_t facing = 0;
    LANES for (int k = 0; k < STRIP; k++) {
        plane other = {{s->normal[0][k], s->normal[1][k], s->normal[2][k]}, 0};
        other.offset =
            along(other.normal, s->corner[0][0][k], s->corner[0][1][k], s->corner[0][2][k]);
        const float cosine = along(f->normal, s->normal[0][k], s->normal[1][k], s->normal[2][k]);
        const float front =
            lesser(heights_of_column(&own, s, k).high, heights_of_facet(&other, f).high);
        facing |= (uint32_t)((cosine <= 0.99f) & (front > FLAT)) << k;
    }
    return facing;
}

SKEL_INLINE void open_shafts(bundle *b) {
    const box start = box_of(b->from);
    const facet_strip *s = b->to;
    box end;
    SKEL_UNROLL for (int side = 0; side < SIDES; side++) {
        /* Adding 2 makes a reach positive, and then its bits are ordered as it is. */
        skel_float_bits farthest = {0};
        LANES for (int k = 0; k < STRIP; k++) {
            const float reach = reach_of(s->corner[0][side % 3][k], s->corner[1][side % 3][k],
                                         s->corner[2][side % 3][k], side);
            const skel_float_bits shifted = {b->facing >> k & 1 ? reach + 2 : 0};
            farthest.bits = shifted.bits > farthest.bits ? shifted.bits : farthest.bits;
            b->pace[side][k] = pace_of(start.reach[side], reach);
        }
        end.reach[side] = farthest.number - (2 - FLAT / 2);
    }
    b->whole = shaft_between(start, end);
}

/* Blockers in the whole shaft, and for each column a bit for those that may cut its rays. */
typedef struct {
    int32_t blocker[SUSPECTS];
    uint32_t of_column[STRIP];
} suspects;

/* Goes on with the walk until the list is full. Returns whether it is over. */
SKEL_INLINE bool find_suspects(suspects *found, tree_walk *walk, const bundle *b,
                               const tree_node *tree, const blocker *blockers) {
    LANES for (int k = 0; k < STRIP; k++) found->of_column[k] = 0;
    for (int count = 0; count < SUSPECTS;) {
        const leaf next = next_leaf(walk, tree, &b->whole);
        if (!next.node) return true;
        const plane face = blockers[facet_at(next)].face;
        const heights start = heights_of_facet(&face, b->from);
        const bool is_above = start.high > FLAT, is_below = start.low < -FLAT;
        if (!is_above && !is_below) continue;
        float overlap[SIDES];
        SKEL_UNROLL for (int side = 0; side < SIDES; side++)
            overlap[side] =
                b->whole.start.reach[side] + next.node->reach[opposite(side)][next.branch];
        const float under = is_above ? -FLAT : -INFINITY, over = is_below ? FLAT : INFINITY;
        LANES for (int k = 0; k < STRIP; k++) {
            period p = between_the_ends();
            SKEL_UNROLL for (int side = 0; side < SIDES; side++)
                p = narrowed(p, overlap[side], b->pace[side][k]);
            const heights end = heights_of_column(&face, b->to, k);
            const bool may_cut = comes(p) & ((end.low < under) | (end.high > over));
            found->of_column[k] |= may_cut ? 1u << count : 0;
        }
        found->blocker[count++] = facet_at(next);
    }
    return false;
}

typedef struct {
    float start[3][PACKET], way[3][PACKET];
    float square[PACKET]; /* of the length */
    float weight[PACKET]; /* pi times what the ray adds if it is free */
} packet;

SKEL_INLINE uint64_t split_mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

/* Where a uniform point lies along a triangle's two edges from its first corner. */
typedef struct { float u, v; } spot;

SKEL_INLINE spot spot_of(uint32_t bits) {
    const float u = ((float)(int32_t)(bits & 0xffff) + 0.5f) * 0x1p-16f;
    const float v = ((float)(int32_t)(bits >> 16) + 0.5f) * 0x1p-16f;
    return (spot){u + v > 1 ? 1 - u : u, u + v > 1 ? 1 - v : v};
}

SKEL_INLINE float at_spot(spot s, float a, float b, float c) {
    return a + s.u * (b - a) + s.v * (c - a);
}

/* The rays from number `first` on to one column. They depend on the pair's numbers in the file. */
SKEL_INLINE void aim(packet *p, const bundle *b, int col, sampling how, int first) {
    const facet *f = b->from;
    const facet_strip *s = b->to;
    const bool is_lower = f->number < s->number[col];
    const int64_t low = is_lower ? f->number : s->number[col];
    const int64_t pair = low * how.triangles + (f->number + s->number[col] - low);
    const uint64_t gamma = 0x9E3779B97F4A7C15u;
    const uint64_t state = how.seed + gamma * (uint64_t)(pair * how.rays + first + 1);
    const float normal[3] = {s->normal[0][col], s->normal[1][col], s->normal[2][col]};
    const int shift = is_lower ? 0 : 32;
    LANES for (int k = 0; k < PACKET; k++) {
        const uint64_t z = split_mix(state + gamma * (uint64_t)k);
        const spot here = spot_of((uint32_t)(z >> shift));
        const spot there = spot_of((uint32_t)(z >> (32 - shift)));
        float way[3];
        SKEL_UNROLL for (int x = 0; x < 3; x++) {
            p->start[x][k] = at_spot(here, f->corner[0][x], f->corner[1][x], f->corner[2][x]);
            p->way[x][k] = way[x] = at_spot(there, s->corner[0][x][col], s->corner[1][x][col],
                                            s->corner[2][x][col]) - p->start[x][k];
        }
        const float square = p->square[k] = along(way, way[0], way[1], way[2]);
        const float leaving = along(f->normal, way[0], way[1], way[2]);
        const float arriving = -along(normal, way[0], way[1], way[2]);
        const bool counts = (square >= 1e-6f) & (lesser(leaving, arriving) > 0);
        p->weight[k] = counts ? leaving * arriving / (square * square) : 0;
    }
}

/* A bit for each ray that the blocker cuts more than 0.0001 from both ends. */
SKEL_INLINE uint32_t rays_cut(const packet *p, const blocker *b) {
    uint32_t cut = 0;
    LANES for (int k = 0; k < PACKET; k++) {
        const float x = p->start[0][k], y = p->start[1][k], z = p->start[2][k];
        const float dx = p->way[0][k], dy = p->way[1][k], dz = p->way[2][k];
        const float t = -height_over(&b->face, x, y, z) / along(b->face.normal, dx, dy, dz);
        const float to_end = lesser(t, 1 - t);
        const bool is_between = to_end * fabsf(to_end) * p->square[k] > 1e-8f;
        cut |= (uint32_t)(is_between & is_within(b, x + t * dx, y + t * dy, z + t * dz)) << k;
    }
    return cut;
}

/* Adds one packet for each column to `sums`, which has a sum for each ray of a packet. */
SKEL_INLINE void trace_packets(float sums[STRIP][PACKET], const bundle *b, sampling how, int first,
                               const tree_node *tree, const blocker *blockers) {
    uint32_t free_rays[STRIP], open = b->facing;
    LANES for (int k = 0; k < STRIP; k++)
        free_rays[k] = (1u << (how.rays - first < PACKET ? how.rays - first : PACKET)) - 1;
    tree_walk walk;
    start_walk(&walk, tree, &b->whole);
    for (bool is_last = false; open && !is_last;) {
        suspects found;
        is_last = find_suspects(&found, &walk, b, tree, blockers);
        for (uint32_t cols = open; cols; cols &= cols - 1) {
            const int col = __builtin_ctz(cols);
            if (!is_last && !found.of_column[col]) continue;
            packet p;
            aim(&p, b, col, how, first);
            uint32_t rays = free_rays[col];
            for (uint32_t left = found.of_column[col]; left && rays; left &= left - 1)
                rays &= ~rays_cut(&p, &blockers[found.blocker[__builtin_ctz(left)]]);
            free_rays[col] = rays;
            if (!rays) open &= ~(1u << col);
            if (is_last) {
                LANES for (int k = 0; k < PACKET; k++)
                    sums[col][k] += rays >> k & 1 ? p.weight[k] : 0;
            }
        }
    }
}

/* What is not zero stays so. */
SKEL_INLINE skel_half stored(float k) {
    return skel_to_half(k > 0 ? greater(k * K_SCALE, 0x1p-24f) : 0);
}

SKEL_INLINE strip trace_strip(const facet *from, const facet_strip *to, sampling how,
                              const tree_node *tree, const blocker *blockers) {
    strip result = {{{0}}};
    bundle b;
    b.from = from;
    b.to = to;
    b.facing = columns_facing(from, to);
    if (!b.facing) return result;
    open_shafts(&b);
    float sums[STRIP][PACKET];
    for (int col = 0; col < STRIP; col++) {
        LANES for (int k = 0; k < PACKET; k++) sums[col][k] = 0;
    }
    for (int first = 0; first < how.rays; first += PACKET)
        trace_packets(sums, &b, how, first, tree, blockers);
    LANES for (int col = 0; col < STRIP; col++) {
        float sum = 0;
        SKEL_UNROLL for (int k = 0; k < PACKET; k++) sum += sums[col][k];
        result.k[col] = stored(sum / (3.14159265f * (float)how.rays));
    }
    return result;
}
)
/* clang-format on */

#endif
