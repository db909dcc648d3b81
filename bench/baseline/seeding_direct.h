/* ACTS's seed finder, formula by formula and loop by loop, for one thread. It is the benchmark's
   baseline and the tests' model, so it takes nothing from the demo but the records. */
#ifndef BENCH_BASELINE_SEEDING_DIRECT_H
#define BENCH_BASELINE_SEEDING_DIRECT_H

#include "demos/seeding/parameters.h"
#include "demos/seeding/records.h"

#include <stdlib.h>

#define DIRECT_LIST(T)                                                                             \
    struct {                                                                                       \
        T *at;                                                                                     \
        size_t count, room;                                                                        \
    }
#define DIRECT_PUSH(list, ...)                                                                     \
    do {                                                                                           \
        if ((list).count == (list).room) {                                                         \
            (list).room = 2 * (list).room + 16;                                                    \
            void *grown = realloc((list).at, (list).room * sizeof *(list).at);                     \
            if (!grown) abort();                                                                   \
            (list).at = grown;                                                                     \
        }                                                                                          \
        (list).at[(list).count++] = __VA_ARGS__;                                                   \
    } while (0)

typedef struct {
    float x, y, z, r, sR, sZ, Y;
    int32_t index;
} direct_point;
typedef DIRECT_LIST(direct_point) direct_bin;
typedef DIRECT_LIST(seeding_seed) direct_seeds;

typedef struct {
    seeding_parameters p;
    float H, theta2, kappa, D2, P2;
    int phi_bins, z_bins, groups;
    direct_bin *bins;
} direct_grid;

typedef struct {
    float u, v, g, ct, e;
    const direct_point *point;
} direct_pair;
typedef DIRECT_LIST(direct_pair) direct_pairs;
typedef struct {
    const direct_point *top;
    float k, d0;
} direct_survivor;
typedef struct {
    seeding_seed seed;
    float Q, bottom_r;
} direct_triplet;

/* Kept from middle to middle. */
typedef struct {
    direct_pairs bottoms, tops;
    DIRECT_LIST(direct_survivor) survivors;
    DIRECT_LIST(float) radii;
    DIRECT_LIST(direct_triplet) triplets;
} direct_lists;

static inline int direct_bin_order(const void *left, const void *right) {
    const direct_point *a = left, *b = right;
    return (int)a->r != (int)b->r ? (int)a->r - (int)b->r : a->index - b->index;
}

static inline void direct_insert(direct_grid *grid, seeding_hit hit, int32_t index) {
    const seeding_parameters *p = &grid->p;
    const float x = (float)(hit.x - p->beam_x), y = (float)(hit.y - p->beam_y);
    const float r = sqrtf(x * x + y * y), file_phi = atan2f(hit.y, hit.x);
    if (hit.z < p->z_min || hit.z > p->z_max || file_phi < p->phi_min || file_phi > p->phi_max)
        return;
    if (floorf(r) >= floor(p->r_max + sqrt(p->beam_x * p->beam_x + p->beam_y * p->beam_y))) return;
    const float q = fmaxf(hit.variance, (float)(hit.width * hit.width * 0.08333));
    const bool central = fabsf(hit.z) <= 450;
    const int n = grid->phi_bins, nz = grid->z_bins;
    const int iphi = ((int)floor((atan2f(y, x) + M_PI) / (2 * M_PI / n)) + n) % n;
    const int iz = (int)floor(((double)hit.z - p->z_min) / (((double)p->z_max - p->z_min) / nz));
    direct_bin *bin = &grid->bins[iphi * nz + (iz < nz ? iz : nz - 1)];
    DIRECT_PUSH(*bin, (direct_point){x, y, hit.z, r, central ? 9 * q : 0.06f,
                                     central ? 0.06f : 9 * q, hit.y, index});
}

static inline direct_grid direct_grid_of(const seeding_parameters *p, const seeding_hit *hits,
                                         int64_t count) {
    direct_grid grid = {*p,
                        .H = (float)(13.6 * sqrtf(p->material) * (1 + 0.038 * logf(p->material))),
                        .kappa = (float)(300.0 * p->field)};
    const float D = 2 * p->pt_min / grid.kappa;
    grid.theta2 = (grid.H / p->pt_min) * (grid.H / p->pt_min);
    grid.D2 = D * D;
    grid.P2 = (grid.H / grid.kappa) * (grid.H / grid.kappa);
    grid.phi_bins =
        (int)(2 * M_PI / (asinf(p->r_max / D) - asinf(fmaxf(0, p->r_max - p->dr_max) / D)));
    grid.z_bins = (int)fmaxf(1, (p->z_max - p->z_min) / (p->cot_max * p->dr_max));
    grid.groups = grid.phi_bins * grid.z_bins;
    if (!(grid.bins = calloc((size_t)grid.groups, sizeof *grid.bins))) abort();
    for (int32_t k = 0; k < count; k++) direct_insert(&grid, hits[k], k);
    for (direct_bin *bin = grid.bins; bin < grid.bins + grid.groups; bin++)
        if (bin->count) qsort(bin->at, bin->count, sizeof *bin->at, direct_bin_order);
    return grid;
}

static inline void direct_grid_free(direct_grid *grid) {
    for (int k = 0; k < grid->groups; k++) free(grid->bins[k].at);
    free(grid->bins);
    *grid = (direct_grid){0};
}

static inline void direct_pair_up(const seeding_parameters *p, direct_point m, direct_bin bin,
                                  float s, direct_pairs *pairs) {
    const float cx = m.x / m.r, cy = m.y / m.r;
    for (const direct_point *o = bin.at; bin.count--; o++) {
        const float dr = s * (o->r - m.r);
        if (dr < p->dr_min || dr > p->dr_max) continue;
        const float c = s * (o->z - m.z) / dr, z0 = m.z - m.r * c;
        if (!(fabsf(c) <= p->cot_max && z0 >= p->z0_min && z0 <= p->z0_max)) continue;
        const float dx = o->x - m.x, dy = o->y - m.y, dz = o->z - m.z;
        const float g2 = 1 / (dx * dx + dy * dy), g = sqrtf(g2), ct = s * dz * g;
        const float e = ((m.sZ + o->sZ) + (ct * ct) * (m.sR + o->sR)) * g2;
        DIRECT_PUSH(*pairs,
                    (direct_pair){(dx * cx + dy * cy) * g2, (dy * cx - dx * cy) * g2, g, ct, e, o});
    }
}

static inline bool direct_find_pairs(const direct_grid *grid, int group, direct_point m, float s,
                                     direct_pairs *pairs) {
    const int n = grid->phi_bins, nz = grid->z_bins;
    pairs->count = 0;
    for (int iphi = group / nz - 1; iphi <= group / nz + 1; iphi++)
        for (int iz = group % nz - 1; iz <= group % nz + 1; iz++)
            if (iz >= 0 && iz < nz)
                direct_pair_up(&grid->p, m, grid->bins[(iphi + n) % n * nz + iz], s, pairs);
    return pairs->count > 0;
}

static inline void direct_find_survivors(const direct_grid *given, direct_point m, direct_pair b,
                                         direct_lists *lists) {
    const direct_grid grid = *given;
    const direct_pairs tops = lists->tops;
    const float f = 1 + b.ct * b.ct, sigmas = grid.p.sigmas;
    const float widest = (grid.theta2 * f) * (sigmas * sigmas);
    lists->survivors.count = 0;
    for (const direct_pair *t = tops.at; t < tops.at + tops.count; t++) {
        const float E2 = t->e + b.e + 2 * (b.ct * t->ct * m.sR + m.sZ) * b.g * t->g;
        const float d = b.ct - t->ct;
        const bool kinked = d * d - E2 > 0;
        const float X = kinked ? d * d + E2 - 2 * fabsf(d) * sqrtf(E2) : 0;
        if (kinked && X > widest) continue;
        if (t->u - b.u == 0) continue;
        const float alpha = (t->v - b.v) / (t->u - b.u), beta = b.v - alpha * b.u;
        const float S = 1 + alpha * alpha;
        if (S < (beta * beta) * grid.D2) continue;
        float own = 4 * ((beta * beta) / S) * grid.P2;
        if (grid.p.pt_cap > 0 && grid.kappa / (2 * fabsf(beta / sqrtf(S))) > grid.p.pt_cap)
            own = (grid.H / grid.p.pt_cap) * (grid.H / grid.p.pt_cap);
        if (kinked && X > own * f * sigmas * sigmas) continue;
        const float d0 = fabsf((alpha - beta * m.r) * m.r);
        if (d0 <= grid.p.d0_max)
            DIRECT_PUSH(lists->survivors, (direct_survivor){t->point, beta / sqrtf(S), d0});
    }
}

static inline float direct_weight(const seeding_parameters *p, const direct_survivor *t,
                                  direct_lists *lists) {
    float W = -(t->d0 * p->impact_cost);
    lists->radii.count = 0;
    for (size_t k = 0; k < lists->survivors.count && lists->radii.count < (size_t)p->most_bonuses;
         k++) {
        const direct_survivor *o = &lists->survivors.at[k];
        if (o == t || fabsf(t->top->r - o->top->r) < p->dr_filter) continue;
        if (o->k < t->k - p->curvature_window || o->k > t->k + p->curvature_window) continue;
        bool is_new = true;
        for (size_t j = 0; j < lists->radii.count; j++)
            if (fabsf(lists->radii.at[j] - o->top->r) < p->dr_filter) is_new = false;
        if (!is_new) continue;
        DIRECT_PUSH(lists->radii, o->top->r);
        W += p->bonus;
    }
    return W;
}

static inline void direct_weigh(const seeding_parameters *p, direct_point m, direct_pair b,
                                direct_lists *lists) {
    for (size_t k = 0; k < lists->survivors.count; k++) {
        const direct_point *three[] = {b.point, &m, lists->survivors.at[k].top};
        float W = direct_weight(p, &lists->survivors.at[k], lists), Q = 0;
        if (p->atlas) W += three[2]->r < 150 ? 200.0f : b.point->r > 150 ? 400.0f : 0.0f;
        if (p->atlas && b.point->r > 150 && W < 380) continue;
        for (int j = 0; j < 3; j++)
            Q = (float)(Q +
                        ((double)three[j]->Y * three[j]->Y + (double)three[j]->z * three[j]->z));
        const seeding_seed seed = {b.point->index, m.index, three[2]->index, W, m.z - m.r * b.ct};
        DIRECT_PUSH(lists->triplets, (direct_triplet){seed, Q, b.point->r});
    }
}

static inline int direct_rank_order(const void *left, const void *right) {
    const direct_triplet *a = left, *b = right;
    if (a->seed.weight != b->seed.weight) return a->seed.weight > b->seed.weight ? -1 : 1;
    if (a->Q != b->Q) return a->Q > b->Q ? -1 : 1;
    return a->seed.bottom != b->seed.bottom ? a->seed.bottom - b->seed.bottom
                                            : a->seed.top - b->seed.top;
}

static inline void direct_select(const seeding_parameters *p, direct_triplet *triplets,
                                 size_t count, direct_seeds *seeds) {
    if (count) qsort(triplets, count, sizeof *triplets, direct_rank_order);
    if (p->atlas && count > 5) count = 5;
    int kept = 0;
    for (size_t k = 0; k < count && kept < p->keep + 1; k++) {
        if (p->atlas && k > 0 && !(triplets[k].seed.weight > 200 || triplets[k].bottom_r > 43))
            continue;
        DIRECT_PUSH(*seeds, triplets[k].seed);
        kept++;
    }
}

/* Appends the seeds of a group's middles whose index is a multiple of `stride`. */
static inline void direct_seed_group(const direct_grid *grid, int group, int stride,
                                     direct_seeds *seeds) {
    direct_lists lists = {0};
    for (size_t k = 0; k < grid->bins[group].count; k++) {
        const direct_point m = grid->bins[group].at[k];
        if (m.index % stride || !direct_find_pairs(grid, group, m, -1, &lists.bottoms) ||
            !direct_find_pairs(grid, group, m, 1, &lists.tops))
            continue;
        lists.triplets.count = 0;
        for (size_t b = 0; b < lists.bottoms.count; b++) {
            direct_find_survivors(grid, m, lists.bottoms.at[b], &lists);
            direct_weigh(&grid->p, m, lists.bottoms.at[b], &lists);
        }
        direct_select(&grid->p, lists.triplets.at, lists.triplets.count, seeds);
    }
    free(lists.bottoms.at);
    free(lists.tops.at);
    free(lists.survivors.at);
    free(lists.radii.at);
    free(lists.triplets.at);
}

#endif
