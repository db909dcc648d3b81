/* Particles that are close along a space-filling curve are close in space. So one sort and one
   stencil stand in for a search tree. */
#include "demos/splotch/spacing.h"

#include "demos/splotch/sample.h"

#include <math.h>

#define WINDOW 12 /* particles on each side along the curve */

/* clang-format off */
SKEL_CODE(
enum { NEAREST = 6, CELL_BITS = 21, CELLS = 1 << CELL_BITS };
typedef struct { float corner[3], side; } cube;

static const float WIDEST = CELLS / 4.0f; /* the reach of a particle on its own */

/* Moves bit k to bit 3 k, and back. */
SKEL_INLINE uint64_t spread_bits(uint64_t x) {
    x = (x | x << 32) & 0x001f00000000ffff;
    x = (x | x << 16) & 0x001f0000ff0000ff;
    x = (x | x << 8) & 0x100f00f00f00f00f;
    x = (x | x << 4) & 0x10c30c30c30c30c3;
    return (x | x << 2) & 0x1249249249249249;
}

SKEL_INLINE uint64_t gather_bits(uint64_t x) {
    x &= 0x1249249249249249;
    x = (x | x >> 2) & 0x10c30c30c30c30c3;
    x = (x | x >> 4) & 0x100f00f00f00f00f;
    x = (x | x >> 8) & 0x001f0000ff0000ff;
    x = (x | x >> 16) & 0x001f00000000ffff;
    return (x | x >> 32) & (CELLS - 1);
}

/* A cell has its three coordinates side by side. The last may use the spare bit, so that the cell
   with all bits set is far from the cube. */
SKEL_INLINE float gap(uint64_t one, uint64_t other, int axis) {
    const int32_t mask = (axis == 2 ? 2 * CELLS : CELLS) - 1, shift = axis * CELL_BITS;
    return (float)((int32_t)(one >> shift & (uint64_t)mask) -
                   (int32_t)(other >> shift & (uint64_t)mask));
}

SKEL_INLINE float lesser(float a, float b) { return a < b ? a : b; }
SKEL_INLINE float greater(float a, float b) { return a > b ? a : b; }

SKEL_INLINE uint64_t cell_bits(float x, cube space, int axis) {
    const float cell = (x - space.corner[axis]) / space.side * CELLS;
    return spread_bits((uint64_t)(int32_t)lesser(greater(cell, 0), CELLS - 1)) << axis;
}
)

SKEL_FN(int32_t, short_number, (index(i)), { return (int32_t)i; })
SKEL_FN(int64_t, long_number, (index(i)), { return i; })

SKEL_FN(uint64_t, place_on_curve, (in(float, x), in(float, y), in(float, z), param(cube, space)), {
    return cell_bits(x, space, 0) | cell_bits(y, space, 1) | cell_bits(z, space, 2);
})

SKEL_FN(uint64_t, cell_of_place, (in(uint64_t, place)), {
    return gather_bits(place) | gather_bits(place >> 1) << CELL_BITS |
           gather_bits(place >> 2) << 2 * CELL_BITS;
})

/* The distance to the sixth nearest particle of the window, which a jump of the curve on one side
   does not spoil. Its unit allows for the true neighbours that the window misses. */
SKEL_FN(float, reach, (around(uint64_t, cells, WINDOW), param(float, unit)), {
    float nearest[NEAREST];
    SKEL_UNROLL for (int k = 0; k < NEAREST; k++) nearest[k] = WIDEST * WIDEST;
    SKEL_UNROLL for (int d = -WINDOW; d <= WINDOW; d++) {
        if (d == 0) continue;
        const uint64_t own = skel_at(cells, 0), other = skel_at(cells, d);
        const float dx = gap(own, other, 0), dy = gap(own, other, 1), dz = gap(own, other, 2);
        float square = dx * dx + dy * dy + dz * dz;
        SKEL_UNROLL for (int k = 0; k < NEAREST; k++) {
            const float kept = lesser(nearest[k], square);
            square = greater(nearest[k], square);
            nearest[k] = kept;
        }
    }
    return unit * sqrtf(greater(nearest[NEAREST - 1], 1));
})

SKEL_FN(float, least_of, (in(float, a), in(float, b)), { return lesser(a, b); })

SKEL_FN(float, cubed_ratio, (in(float, spacing), param(float, widest)), {
    const float ratio = widest / spacing;
    return ratio * ratio * ratio;
})
/* clang-format on */

/* A curve's seams show where particles are few, so those take the least reach of shifted curves.
   The factors for one and for all curves were measured against true 32nd neighbours. */
enum { CURVES = 3, FEW = 1 << 20 };
static const float ONE_TO_32_NEIGHBOURS = 1.4f, ALL_TO_32_NEIGHBOURS = 1.64f;

/* A few runaways must not make the cells coarse, so they land on the faces. The cube is off centre,
   or the curve's longest jumps would cross the middle of a galaxy. */
static cube cube_around(skel_data *const position[3]) {
    static const double RUNAWAYS = 0.001, WIDTHS = 4, WIDTHS_BELOW = 1.37;
    double ends[3][2], width = 0;
    for (int axis = 0; axis < 3; axis++) {
        ends[axis][0] = RUNAWAYS;
        ends[axis][1] = 1 - RUNAWAYS;
        sample_quantiles(position[axis], -INFINITY, ends[axis], 2);
        width = fmax(width, ends[axis][1] - ends[axis][0]);
    }
    cube space = {.side = width > 0 ? (float)(WIDTHS * width) : 1};
    for (int axis = 0; axis < 3; axis++)
        space.corner[axis] = (float)(ends[axis][0] - WIDTHS_BELOW * width);
    return space;
}

/* The sort holds them twice, and sets the program's peak of memory. */
static skel_data *numbers_like(skel_data *model) {
    const bool are_few = skel_rows(model) <= INT32_MAX;
    skel_data *numbers = are_few ? skel_like(int32_t, model) : skel_like(int64_t, model);
    skel_map_index(numbers, are_few ? short_number() : long_number());
    return numbers;
}

static skel_data *reach_on_curve(skel_data *const position[3], cube space, float factor) {
    skel_data *places = skel_like(uint64_t, position[0]), *numbers = numbers_like(places);
    skel_map(places, place_on_curve(space), position[0], position[1], position[2]);
    skel_sort(places, numbers);

    skel_map(places, cell_of_place(), places);
    skel_data *in_order = skel_like(float, places);
    skel_stencil(in_order, reach(factor * space.side / CELLS), places,
                 .border = skel_constant(UINT64_MAX));
    skel_free(places);

    skel_data *spacing = skel_like(float, position[0]);
    skel_put(spacing, numbers, in_order);
    skel_free(in_order);
    skel_free(numbers);
    return spacing;
}

skel_data *spacing_of(skel_data *const position[3]) {
    cube space = cube_around(position);
    if (skel_rows(position[0]) > FEW) return reach_on_curve(position, space, ONE_TO_32_NEIGHBOURS);
    skel_data *spacing = reach_on_curve(position, space, ALL_TO_32_NEIGHBOURS);
    for (int curve = 1; curve < CURVES; curve++) {
        for (int axis = 0; axis < 3; axis++) space.corner[axis] -= space.side / (4 * CURVES);
        skel_data *other = reach_on_curve(position, space, ALL_TO_32_NEIGHBOURS);
        skel_map(spacing, least_of(), spacing, other);
        skel_free(other);
    }
    return spacing;
}

skel_data *density_of(skel_data *spacing) {
    float widest;
    skel_fold(&widest, skel_max, spacing);
    skel_data *density = skel_like(float, spacing);
    skel_map(density, cubed_ratio(widest), spacing);
    return density;
}
