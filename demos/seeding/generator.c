#include "demos/seeding/generator.h"

#include "demos/common/failure.h"

#include <math.h>

enum { LAYERS = 5, CLUSTER_KINDS = 4, TRACKS_PER_VERTEX = 40, HITS_PER_NOISE = 11 };

/* Lengths are in mm and momenta in MeV. */
static const struct {
    double radius, half_length;
} LAYER[LAYERS] = {{33, 330}, {50.5, 400}, {88.5, 500}, {122.5, 650}, {155, 800}};
static const struct {
    float variance, width;
} CLUSTERS[CLUSTER_KINDS] = {{0.005f, 0.25f}, {0.013f, 0.4f}, {0.013f, 0.8f}, {0.05f, 0.1f}};
static const double STAGGER = 1.5, BEAM = -0.5, VERTEX_SPREAD = 50, PT_PER_RADIUS = 0.599172;
static const double MATERIAL = 0.012, HIT_CHANCE = 0.98, SMEAR_ACROSS = 0.012, SMEAR_ALONG = 0.06;

typedef struct {
    seeding_event event;
    uint64_t seed;
    int64_t draws;
} generator;

static double uniform(generator *g, double low, double high) {
    return low + (high - low) * skel_uniform_double(skel_random_for(g->seed, 0, g->draws++), 0);
}

static double normal(generator *g, double sigma) {
    return sigma * skel_normal(skel_random_for(g->seed, 0, g->draws++), 0);
}

/* Takes a random place among the hits so far, which shuffles them. */
static void add_hit(generator *g, double r, double phi, double z, seeding_truth truth) {
    seeding_event *e = &g->event;
    const int cluster = (int)uniform(g, 0, CLUSTER_KINDS);
    const int64_t last = e->count++, at = (int64_t)uniform(g, 0, (double)e->count);
    e->hits[last] = e->hits[at];
    e->truth[last] = e->truth[at];
    e->hits[at] = (seeding_hit){(float)(BEAM + r * cos(phi)), (float)(BEAM + r * sin(phi)),
                                (float)z, CLUSTERS[cluster].variance, CLUSTERS[cluster].width};
    e->truth[at] = truth;
}

typedef struct {
    double r, phi, z; /* from the beam */
    double heading;   /* in the transverse plane */
    double polar;     /* from the z axis */
    double bend;      /* the signed radius of the helix */
} particle;

/* Follows the helix out to the radius `r`. False if it never gets there. */
static bool advance(particle *p, double r) {
    const double cx = p->r * cos(p->phi) - p->bend * sin(p->heading);
    const double cy = p->r * sin(p->phi) + p->bend * cos(p->heading), centre = hypot(cx, cy);
    const double cosine = (r * r + centre * centre - p->bend * p->bend) / (2 * r * centre);
    if (fabs(cosine) > 1) return false;
    p->r = r;
    p->phi = atan2(cy, cx) - copysign(acos(cosine), p->bend);
    const double heading =
        atan2((r * cos(p->phi) - cx) / p->bend, (cy - r * sin(p->phi)) / p->bend);
    p->z += p->bend * remainder(heading - p->heading, 2 * M_PI) / tan(p->polar);
    p->heading = heading;
    return true;
}

/* By Highland's formula, for the slant path through a layer. */
static void scatter(generator *g, particle *p, double pt) {
    const double sine = fabs(sin(p->polar)), path = MATERIAL / sine;
    const double angle = 13.6 * sine / pt * sqrt(path) * (1 + 0.038 * log(path));
    p->heading += normal(g, angle / sine);
    p->polar += normal(g, angle);
}

static void add_track(generator *g, int32_t track, double vertex, int64_t most_hits) {
    const bool is_hard = uniform(g, 0, 1) < 0.05;
    const double pt =
        is_hard ? exp(uniform(g, log(2e3), log(5e4))) : 200 - 600 * log(1 - uniform(g, 0, 1));
    particle p = {.z = vertex, .heading = uniform(g, -M_PI, M_PI)};
    p.polar = 2 * atan(exp(uniform(g, -2.5, 2.5)));
    p.bend = copysign(pt / PT_PER_RADIUS, uniform(g, -1, 1));
    for (int k = 0; k < LAYERS && g->event.count < most_hits; k++) {
        if (!advance(&p, LAYER[k].radius + uniform(g, -STAGGER, STAGGER))) return;
        if (fabs(p.z) > LAYER[k].half_length) continue;
        const double phi = p.phi + normal(g, SMEAR_ACROSS / p.r), z = p.z + normal(g, SMEAR_ALONG);
        if (uniform(g, 0, 1) < HIT_CHANCE)
            add_hit(g, p.r, phi, z, (seeding_truth){track, (float)pt});
        scatter(g, &p, pt);
    }
}

static void add_noise(generator *g) {
    const int k = (int)uniform(g, 0, LAYERS);
    const double r = LAYER[k].radius + uniform(g, -STAGGER, STAGGER), phi = uniform(g, -M_PI, M_PI);
    add_hit(g, r, phi, uniform(g, -1, 1) * LAYER[k].half_length, (seeding_truth){.track = -1});
}

seeding_event event_generate(int64_t count, uint64_t seed) {
    generator g = {.event.hits = demo_allocate((size_t)count, sizeof(seeding_hit)),
                   .event.truth = demo_allocate((size_t)count, sizeof(seeding_truth)),
                   .seed = seed};
    const int64_t on_tracks = count - count / HITS_PER_NOISE;
    double vertex = 0;
    for (int32_t track = 0; g.event.count < on_tracks; track++) {
        if (track % TRACKS_PER_VERTEX == 0) vertex = normal(&g, VERTEX_SPREAD);
        add_track(&g, track, vertex, on_tracks);
    }
    while (g.event.count < count) add_noise(&g);
    return g.event;
}

int layer_of(seeding_hit hit) {
    int layer = 1;
    while (layer < LAYERS &&
           hypot(hit.x - BEAM, hit.y - BEAM) > LAYER[layer - 1].radius + 2 * STAGGER)
        layer++;
    return layer;
}
