#include "demos/splotch/web.h"

#include <math.h>

enum { HALO_SEED = 11, GAS_SEED = 1, STAR_SEED = 2, ORDER_CELLS = 16 };

/* clang-format off */
SKEL_CODE(
enum { HALOES = 40, LINKS = 2 };
static const float IN_HALOES = 0.6f, IN_FILAMENTS = 0.25f, IN_VOIDS = 0.15f;
static const float UNIT_BALL = 4.18879f, TWO_PI = 6.28319f;

typedef struct { float x, y, z; } point;
typedef struct { point at; float density; } mote; /* the density integrates to 1 */
typedef struct {
    point centre, link[LINKS]; /* filaments lead to the nearest other haloes */
    float radius, share, shares_before;
} halo;

SKEL_INLINE float power(float base, float exponent) {
    return skel_portable_exp(exponent * skel_portable_log(base));
}

SKEL_INLINE point towards(point from, point to) {
    return (point){to.x - from.x, to.y - from.y, to.z - from.z};
}

SKEL_INLINE point moved(point from, point step, float times) {
    return (point){from.x + times * step.x, from.y + times * step.y, from.z + times * step.z};
}

SKEL_INLINE float length_of(point p) { return sqrtf(p.x * p.x + p.y * p.y + p.z * p.z); }

SKEL_INLINE point scatter(skel_random r) {
    return (point){skel_normal(r, 0), skel_normal(r, 1), skel_normal(r, 2)};
}

SKEL_INLINE point into_box(point p) {
    const float side = WEB_SIDE;
    return (point){p.x - side * floorf(p.x / side), p.y - side * floorf(p.y / side),
                   p.z - side * floorf(p.z / side)};
}

/* A Plummer sphere holds the fraction t^3 of its mass within t / sqrt(1 - t^2) radii. */
static mote in_halo(const halo *haloes, skel_random r, float shrinkage) {
    const float choice = skel_uniform(r, 1);
    int k = 0;
    while (k + 1 < HALOES && haloes[k + 1].shares_before <= choice) k++;
    const float t = power(1e-6f + 0.98f * skel_uniform(r, 2), 1 / 3.0f), rest = 1 - t * t;
    const float radius = shrinkage * haloes[k].radius;
    const point way = scatter(r);
    const float peak = haloes[k].share / (UNIT_BALL * radius * radius * radius);
    return (mote){moved(haloes[k].centre, way, radius * t / sqrtf(rest) / length_of(way)),
                  peak * rest * rest * sqrtf(rest)};
}

static mote in_filament(const halo *haloes, skel_random r) {
    const uint32_t choice = skel_random_bits(r, 1);
    const halo *from = &haloes[choice / LINKS % HALOES];
    const point along = towards(from->centre, from->link[choice % LINKS]), off = scatter(r);
    const float peak = 1 / (TWO_PI * HALOES * LINKS * length_of(along)), far = length_of(off);
    return (mote){moved(moved(from->centre, along, skel_uniform(r, 2)), off, 1),
                  peak * skel_portable_exp(-far * far / 3)};
}

/* The density leaves out that of the voids. */
static mote gas_mote(const halo *haloes, skel_random r) {
    const float choice = skel_uniform(r, 0);
    const bool is_in_halo = choice < IN_HALOES;
    if (choice >= IN_HALOES + IN_FILAMENTS)
        return (mote){{WEB_SIDE * skel_uniform(r, 1), WEB_SIDE * skel_uniform(r, 2),
                       WEB_SIDE * skel_uniform(r, 3)}, 0};
    const mote made = is_in_halo ? in_halo(haloes, r, 1) : in_filament(haloes, r);
    return (mote){into_box(made.at), made.density * (is_in_halo ? IN_HALOES : IN_FILAMENTS)};
}
)

SKEL_FN(int32_t, place_in_order, (index(i), out(int64_t, number), whole(halo, haloes),
                                  param(skel_words, key), param(int32_t, cells)), {
    const point at = gas_mote(haloes, skel_random_at(key, i, 0)).at;
    const float scale = (float)cells / WEB_SIDE;
    *number = i;
    return ((int32_t)(at.x * scale) * cells + (int32_t)(at.y * scale)) * cells +
           (int32_t)(at.z * scale);
})

/* A smoothing length reaches 32 neighbours. */
SKEL_FN(float, make_gas, (in(int64_t, number), out(float, y), out(float, z), out(float, size),
                          out(float, energy), out(float, density), whole(halo, haloes),
                          param(skel_words, key), param(float, count)), {
    const skel_random r = skel_random_at(key, number, 0);
    const mote made = gas_mote(haloes, r);
    const float voids = IN_VOIDS / (WEB_SIDE * WEB_SIDE * WEB_SIDE);
    const float contrast = 1 + made.density / voids;
    *y = made.at.y;
    *z = made.at.z;
    *size = power(32 / (UNIT_BALL * contrast * voids * count), 1 / 3.0f);
    *energy = 100 * power(contrast, 0.6f) * skel_portable_exp(0.5f * skel_normal(r, 3));
    *density = contrast * skel_portable_exp(0.2f * skel_normal(r, 4));
    return made.at.x;
})

SKEL_FN(float, make_star, (out(float, y), out(float, z), out(float, age), whole(halo, haloes),
                           random(r)), {
    const point at = into_box(in_halo(haloes, r, 0.3f).at);
    *y = at.y;
    *z = at.z;
    *age = 0.1f + 0.9f * skel_uniform(r, 0);
    return at.x;
})
/* clang-format on */

/* The benchmark's near camera looks at it. */
static const point LARGEST_HALO = {75.6f, 75.9f, 51.3f};

static void link_to_nearest(halo *from, const halo haloes[HALOES]) {
    float reached = 0;
    for (int link = 0; link < LINKS; link++) {
        float nearest = INFINITY;
        for (int k = 0; k < HALOES; k++) {
            const float distance = length_of(towards(from->centre, haloes[k].centre));
            if (distance <= reached || distance >= nearest) continue;
            nearest = distance;
            from->link[link] = haloes[k].centre;
        }
        reached = nearest;
    }
}

/* Masses fall with a power of the rank, and all haloes are equally dense. */
static skel_data *new_haloes(void) {
    halo haloes[HALOES];
    float total = 0;
    for (int k = 0; k < HALOES; k++) {
        const skel_random r = skel_random_for(HALO_SEED, 0, k);
        const point draw = {skel_uniform(r, 0), skel_uniform(r, 1), skel_uniform(r, 2)};
        const float mass = power((float)k + 1, -0.9f);
        haloes[k] = (halo){k ? moved((point){8, 8, 8}, draw, 84) : LARGEST_HALO,
                           .radius = 4 * power(mass, 1 / 3.0f), mass, total};
        total += mass;
    }
    for (int k = 0; k < HALOES; k++) {
        haloes[k].share /= total;
        haloes[k].shares_before /= total;
        link_to_nearest(&haloes[k], haloes);
    }
    skel_data *table = skel_array(halo, HALOES);
    skel_scatter(table, haloes);
    return table;
}

static splotch_particles new_coloured_points(int64_t count) {
    return (splotch_particles){
        {skel_array(float, count), skel_array(float, count), skel_array(float, count)},
        .colour = {skel_array(float, count)}};
}

/* Each particle is made twice, so that only its number needs sorting. */
splotch_particles web_gas(int64_t count) {
    const skel_words key = skel_random_key(GAS_SEED, 0);
    skel_data *haloes = new_haloes();
    skel_data *cells = skel_array(int32_t, count), *numbers = skel_like(int64_t, cells);
    skel_map_index(skel_fields(cells, numbers), place_in_order(haloes, key, ORDER_CELLS));
    skel_sort(cells, numbers);
    skel_free(cells);

    splotch_particles gas = new_coloured_points(count);
    gas.size = skel_array(float, count);
    gas.intensity = skel_array(float, count);
    skel_map(skel_fields(gas.position[0], gas.position[1], gas.position[2], gas.size, gas.colour[0],
                         gas.intensity),
             make_gas(haloes, key, (float)count), numbers);
    skel_free(numbers);
    skel_free(haloes);
    return gas;
}

splotch_particles web_stars(int64_t count) {
    skel_data *haloes = new_haloes();
    const splotch_particles stars = new_coloured_points(count);
    skel_map(skel_fields(stars.position[0], stars.position[1], stars.position[2], stars.colour[0]),
             make_star(haloes, STAR_SEED));
    skel_free(haloes);
    return stars;
}
