#include "splotch.h"

#include <float.h>
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { TILE = 50, TABLE_BITS = 10, TABLE = 1 << TABLE_BITS };

typedef float pixel __attribute__((vector_size(16)));

typedef struct {
    uint32_t *at;
    int64_t count, room;
} index_list;

static struct {
    plain_particle *particles, *sorted;
    uint64_t *keys;
    index_list *lists; /* by thread, then tile */
    int list_count;
    float coarse[TABLE], fine[TABLE];
} kept;

static const float TABLE_RANGE = 20;

/* e^-x for x >= 0. */
static inline float decay(float x) {
    const int step = (int)(fminf(x, 19.99f) * (TABLE * TABLE / TABLE_RANGE) + 0.5f);
    return kept.coarse[step >> TABLE_BITS] * kept.fine[step & (TABLE - 1)];
}

static void begin(int64_t count, int tiles, bool sorts) {
    kept.particles = malloc((size_t)count * sizeof(plain_particle));
    kept.sorted = sorts ? malloc((size_t)count * sizeof(plain_particle)) : NULL;
    kept.keys = sorts ? malloc((size_t)count * sizeof(uint64_t)) : NULL;
    kept.list_count = omp_get_max_threads() * tiles;
    kept.lists = calloc((size_t)kept.list_count, sizeof(index_list));
    for (int k = 0; k < TABLE; k++) {
        kept.coarse[k] = (float)exp(-k * (double)TABLE_RANGE / TABLE);
        kept.fine[k] = (float)exp(-k * (double)TABLE_RANGE / TABLE / TABLE);
    }
}

void baseline_splotch_end(void) {
    for (int k = 0; k < kept.list_count; k++) free(kept.lists[k].at);
    free(kept.lists);
    free(kept.keys);
    free(kept.sorted);
    free(kept.particles);
    memset(&kept, 0, sizeof kept);
}

static inline float transformed(float value, plain_scale scale) {
    return !scale.takes_log ? value : value > 0 ? 0.43429448f * logf(value) : -38;
}

static inline float normalised(float value, plain_scale scale) {
    if (scale.max == scale.min) return 1;
    return (fminf(fmaxf(value, scale.min), scale.max) - scale.min) / (scale.max - scale.min);
}

/* Makes the working copy, with transformed values, and completes the slots' colour ranges. */
static void take_ranges(const plain_particle *given, int64_t count, plain_slot slots[]) {
    float least[PLAIN_SLOTS] = {FLT_MAX, FLT_MAX}, most[PLAIN_SLOTS] = {-FLT_MAX, -FLT_MAX};
#pragma omp parallel for reduction(min : least) reduction(max : most)
    for (int64_t k = 0; k < count; k++) {
        plain_particle p = given[k];
        p.colour[0] = transformed(p.colour[0], slots[p.slot].colour);
        p.intensity = transformed(p.intensity, slots[p.slot].intensity);
        if (p.colour[0] < least[p.slot]) least[p.slot] = p.colour[0];
        if (p.colour[0] > most[p.slot]) most[p.slot] = p.colour[0];
        kept.particles[k] = p;
    }
    MPI_Allreduce(MPI_IN_PLACE, least, PLAIN_SLOTS, MPI_FLOAT, MPI_MIN, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, most, PLAIN_SLOTS, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
    for (int s = 0; s < PLAIN_SLOTS; s++)
        if (slots[s].colour.finds_range)
            slots[s].colour.min = least[s], slots[s].colour.max = most[s];
}

static void normalise(int64_t count, const plain_slot slots[]) {
#pragma omp parallel for
    for (int64_t k = 0; k < count; k++) {
        plain_particle *p = &kept.particles[k];
        p->colour[0] = normalised(p->colour[0], slots[p->slot].colour);
        p->intensity = normalised(p->intensity, slots[p->slot].intensity);
    }
}

/* Afterwards x and y are in pixels, z is the depth and the size is the radius of the cut. */
static void project(int64_t count, const plain_scene *scene) {
    const double *c = scene->camera, *t = scene->target;
    const double level = hypot(t[0] - c[0], t[1] - c[1]), distance = hypot(level, t[2] - c[2]);
    const float eye[] = {(float)c[0], (float)c[1], (float)c[2]};
    const float ahead[] = {(float)((t[0] - c[0]) / distance), (float)((t[1] - c[1]) / distance),
                           (float)((t[2] - c[2]) / distance)};
    const float right[] = {(float)((t[1] - c[1]) / level), (float)((c[0] - t[0]) / level)};
    const float down[] = {right[1] * ahead[2], -right[0] * ahead[2], (float)(level / distance)};
    const float side = (float)scene->side, focal = side / 2 / (float)tan(scene->fov * M_PI / 360);
#pragma omp parallel for
    for (int64_t k = 0; k < count; k++) {
        plain_particle *p = &kept.particles[k];
        const float x = p->x - eye[0], y = p->y - eye[1], z = p->z - eye[2];
        p->z = x * ahead[0] + y * ahead[1] + z * ahead[2];
        p->is_seen = p->z > 0;
        if (!p->is_seen) continue;
        const float scale = focal / p->z, pixels = 2 * p->size * scale;
        const float radius = sqrtf(pixels * pixels + 1), cut = p->size = 0.75f * radius;
        p->x = side / 2 + scale * (x * right[0] + y * right[1]);
        p->y = side / 2 + scale * (x * down[0] + y * down[1] + z * down[2]);
        p->intensity *= 0.096304914f * 2 * scale / radius;
        p->is_seen = p->x + cut >= 0 && p->x - cut < side && p->y + cut >= 0 && p->y - cut < side;
    }
}

static void colour(int64_t count, const plain_slot slots[]) {
#pragma omp parallel for
    for (int64_t k = 0; k < count; k++) {
        plain_particle *p = &kept.particles[k];
        if (!p->is_seen) continue;
        const plain_slot *slot = &slots[p->slot];
        const float at = p->colour[0] * (float)(slot->palette_size - 1);
        const int entry = (int)at < slot->palette_size - 2 ? (int)at : slot->palette_size - 2;
        const float *low = slot->palette + 3 * entry, fraction = at - (float)entry;
        for (int c = 0; c < 3; c++)
            p->colour[c] =
                (low[c] + fraction * (low[c + 3] - low[c])) * p->intensity * slot->brightness;
    }
}

/* Quicksort of distinct keys, with the comparison inlined as std::sort has it. */
static void sort_keys(uint64_t *keys, int64_t count) {
    while (count > 16) {
        const uint64_t a = keys[0], b = keys[count / 2], c = keys[count - 1];
        const uint64_t pivot = (a < b) == (b < c) ? b : (b < a) == (a < c) ? a : c;
        int64_t low = 0, high = count - 1;
        while (low <= high) {
            while (keys[low] < pivot) low++;
            while (keys[high] > pivot) high--;
            if (low > high) break;
            const uint64_t swapped = keys[low];
            keys[low++] = keys[high];
            keys[high--] = swapped;
        }
        sort_keys(keys, high + 1);
        keys += low;
        count -= low;
    }
    for (int64_t k = 1, at; k < count; k++) {
        const uint64_t key = keys[k];
        for (at = k; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

/* Returns how many particles are seen. */
static int64_t sort_far_first(int64_t count) {
    int64_t seen = 0;
    for (int64_t k = 0; k < count; k++) {
        uint32_t depth;
        memcpy(&depth, &kept.particles[k].z, sizeof depth);
        if (kept.particles[k].is_seen) kept.keys[seen++] = (uint64_t)~depth << 32 | (uint64_t)k;
    }
    sort_keys(kept.keys, seen);
#pragma omp parallel for
    for (int64_t k = 0; k < seen; k++) kept.sorted[k] = kept.particles[(uint32_t)kept.keys[k]];
    return seen;
}

typedef struct {
    int begin, end;
} span;

static inline span span_of(float centre, float reach, span limits) {
    const int begin = (int)(centre - reach + 1), end = (int)(centre + reach + 1);
    return (span){begin > limits.begin ? begin : limits.begin, end < limits.end ? end : limits.end};
}

static inline void append(index_list *list, int64_t index) {
    if (list->count == list->room) {
        list->room = 2 * list->room + 64;
        list->at = realloc(list->at, (size_t)list->room * sizeof *list->at);
    }
    list->at[list->count++] = (uint32_t)index;
}

static void bin(const plain_particle *particles, int64_t count, int side, int tiles_across) {
    for (int k = 0; k < kept.list_count; k++) kept.lists[k].count = 0;
#pragma omp parallel
    {
        index_list *lists = kept.lists + omp_get_thread_num() * tiles_across * tiles_across;
#pragma omp for schedule(static)
        for (int64_t k = 0; k < count; k++) {
            const plain_particle *p = &particles[k];
            if (!p->is_seen) continue;
            const span rows = span_of(p->y, p->size, (span){0, side});
            const span cols = span_of(p->x, p->size, (span){0, side});
            for (int row = rows.begin / TILE; row * TILE < rows.end; row++)
                for (int col = cols.begin / TILE; col * TILE < cols.end; col++)
                    append(&lists[row * tiles_across + col], k);
        }
    }
}

/* `size` is that of the tile, whose first pixel is at (top, left). */
static inline void draw_particle(pixel tile[TILE][TILE], const plain_particle *p, int top, int left,
                                 const int size[2], const plain_scene *scene) {
    const float x = p->x - (float)left, y = p->y - (float)top, cut = p->size;
    const float steepness = 3.2953317f / (cut * cut);
    const span rows = span_of(y, cut, (span){0, size[0]}),
               cols = span_of(x, cut, (span){0, size[1]});
    const pixel light = {p->colour[0], p->colour[1], p->colour[2], 0};
    const pixel opaque = scene->absorbs ? light / (light + scene->gray_absorption) : light;
    float across[TILE];
    for (int j = cols.begin; j < cols.end; j++)
        across[j] = decay(steepness * ((float)j - x) * ((float)j - x));
    for (int i = rows.begin; i < rows.end; i++) {
        const float dy2 = ((float)i - y) * ((float)i - y);
        const span chord = span_of(x, sqrtf(fmaxf(cut * cut - dy2, 0)), cols);
        const pixel row_light = light * decay(steepness * dy2);
        if (!scene->absorbs) {
            for (int j = chord.begin; j < chord.end; j++) tile[i][j] += across[j] * row_light;
            continue;
        }
        for (int j = chord.begin; j < chord.end; j++) {
            const pixel depth = across[j] * row_light;
            const pixel through = {decay(depth[0]), decay(depth[1]), decay(depth[2]), 1};
            tile[i][j] += (opaque - tile[i][j]) * (1 - through);
        }
    }
}

static void draw_tile(float *picture, const plain_particle *particles, int number, int tiles_across,
                      const plain_scene *scene) {
    const int top = number / tiles_across * TILE, left = number % tiles_across * TILE;
    const int size[] = {scene->side - top < TILE ? scene->side - top : TILE,
                        scene->side - left < TILE ? scene->side - left : TILE};
    pixel tile[TILE][TILE] = {0};
    for (int list = number; list < kept.list_count; list += tiles_across * tiles_across)
        for (int64_t k = 0; k < kept.lists[list].count; k++)
            draw_particle(tile, &particles[kept.lists[list].at[k]], top, left, size, scene);
    for (int i = 0; i < size[0]; i++)
        for (int j = 0; j < size[1]; j++)
            memcpy(picture + 3 * ((top + i) * scene->side + left + j), &tile[i][j],
                   3 * sizeof(float));
}

void baseline_splotch(float *picture, const plain_particle *particles, int64_t count,
                      const plain_scene *view) {
    plain_scene scene = *view;
    const int tiles_across = (scene.side + TILE - 1) / TILE, values = 3 * scene.side * scene.side;
    if (!kept.lists) begin(count, tiles_across * tiles_across, scene.absorbs);
    take_ranges(particles, count, scene.slots);
    normalise(count, scene.slots);
    project(count, &scene);
    colour(count, scene.slots);
    if (scene.absorbs) count = sort_far_first(count);
    particles = scene.absorbs ? kept.sorted : kept.particles;
    bin(particles, count, scene.side, tiles_across);

    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const bool shares_tiles = scene.absorbs && ranks > 1;
    if (shares_tiles) memset(picture, 0, (size_t)values * sizeof(float));
#pragma omp parallel for schedule(dynamic)
    for (int number = 0; number < tiles_across * tiles_across; number++)
        if (!shares_tiles || number % ranks == rank)
            draw_tile(picture, particles, number, tiles_across, &scene);
    if (ranks > 1) MPI_Allreduce(MPI_IN_PLACE, picture, values, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    if (scene.absorbs) return;
#pragma omp parallel for
    for (int k = 0; k < values; k++) picture[k] = 1 - decay(picture[k]);
}
