/* The particle renderer on the synthetic web, nine tenths gas and one tenth stars, from three
   cameras and in both modes. The case's `scene` is its camera, and a `radius` scales the gas: 4 is
   as usual. */
#include "bench/baseline/splotch.h"
#include "bench/machine.h"
#include "demos/splotch/render_project.h"
#include "demos/splotch/web.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FAR, MIDDLE, NEAR };
enum { SIDE = 1024, GAS = 0, STARS = 1 };

static const double cameras[][2][3] = {[FAR] = {{350, -350, 225}, {50, 50, 50}},
                                       [MIDDLE] = {{170, -110, 120}, {50, 50, 50}},
                                       [NEAR] = {{99.6, 43.9, 65.3}, {75.6, 75.9, 51.3}}};

static const splotch_colour gas_palette[] = {{0.1f, 0.1f, 0.5f}, {0.3f, 0.2f, 0.8f},
                                             {0.8f, 0.2f, 0.4f}, {1, 0.5f, 0.1f},
                                             {1, 0.9f, 0.5f},    {1, 1, 1}};
static const splotch_colour star_palette[] = {{0.6f, 0.7f, 1}, {1, 1, 1}, {1, 0.8f, 0.5f}};

/* Cases run one at a time. */
static splotch_slot slots[PLAIN_SLOTS];
static splotch_view view;
static plain_scene scene;

static void free_particles(splotch_particles *p) {
    for (int axis = 0; axis < 3; axis++) skel_free(p->position[axis]);
    skel_free(p->size);
    skel_free(p->colour[0]);
    skel_free(p->intensity);
}

static void destroy(trial *t SKEL_UNUSED) {
    for (int s = 0; s < PLAIN_SLOTS; s++) free_particles(&slots[s].particles);
    baseline_splotch_end();
}

/* Of the particles that are drawn, in pixels. */
static double mean_radius(skel_shape picture) {
    double sum = 0, count = 0;
    for (int s = 0; s < PLAIN_SLOTS; s++) {
        splotch_projection p = splotch_project(&slots[s], &view, picture);
        skel_data *const boxes = skel_like(skel_box, p.fields[0]);
        skel_data *const sprites = skel_like(splotch_sprite, p.fields[0]);
        skel_map(skel_fields(boxes, sprites), p.function, SPLOTCH_FIELDS(p.fields));
        const skel_range own = skel_local_rows(sprites);
        const splotch_sprite *const sprite = skel_view_read(splotch_sprite, sprites);
        for (int64_t k = 0; k < own.end - own.begin; k++) {
            sum += fmaxf(sprite[k].reach, 0);
            count += sprite[k].reach > 0;
        }
        skel_view_end(sprites);
        skel_free(boxes);
        skel_free(sprites);
        splotch_projection_free(&p);
    }
    return sum_over_ranks(sum) / sum_over_ranks(count);
}

static void create(trial *t, bool absorbs) {
    const int64_t stars = t->shape.rows / 10;
    slots[GAS] = (splotch_slot){.particles = web_gas(t->shape.rows - stars),
                                .size_factor = t->radius ? (float)t->radius / 8 : 0.5f,
                                .smooth_factor = 1,
                                .brightness = 0.01f,
                                .colour = {1, SPLOTCH_LOG, 1.7f, 4.4f},
                                .intensity = {1, SPLOTCH_LOG, -1, 3.5f},
                                .palette = gas_palette,
                                .palette_size = sizeof gas_palette / sizeof *gas_palette};
    slots[STARS] = (splotch_slot){.particles = web_stars(stars),
                                  .size_factor = 0.02f,
                                  .smooth_factor = 1,
                                  .brightness = 0.002f,
                                  .colour = {1, SPLOTCH_LINEAR, NAN, NAN},
                                  .intensity = {1, SPLOTCH_LINEAR, 1, 1},
                                  .palette = star_palette,
                                  .palette_size = sizeof star_palette / sizeof *star_palette};
    view = (splotch_view){{.sky = {0, 0, 1}, .fov = 40, .is_perspective = true, .max_depth = 1e23},
                          .min_radius = 1,
                          .absorbs = absorbs,
                          .gray_absorption = 0.002f,
                          .order = SPLOTCH_FAR_FIRST,
                          .gamma = 1,
                          .contrast = 1};
    memcpy(view.camera.position, cameras[t->spec->scene][0], sizeof view.camera.position);
    memcpy(view.camera.target, cameras[t->spec->scene][1], sizeof view.camera.target);
    t->libskel.x = skel_matrix(splotch_colour, SIDE, SIDE);
    if (t->radius) t->x = mean_radius(skel_shape_of(t->libskel.x));
}

static void create_additive(trial *t) { create(t, false); }
static void create_sorted(trial *t) { create(t, true); }

static void run_libskel(trial *t) { splotch_render(t->libskel.x, slots, PLAIN_SLOTS, &view); }

static skel_range baseline_share(const skel_data *field) {
    const int64_t count = skel_rows(field), rank = skel_rank(), ranks = skel_ranks();
    return view.absorbs ? (skel_range){0, count}
                        : (skel_range){count * rank / ranks, count * (rank + 1) / ranks};
}

/* Sets the member at `offset` of each particle, to `factor` itself if there is no field. */
static void copy_field(plain_particle *to, size_t offset, skel_range share, skel_data *field,
                       float factor) {
    const size_t bytes = field ? (size_t)skel_rows(field) * sizeof(float) : 0;
    float *values = malloc(bytes + 1);
    if (field) skel_gather(field, values);
    skel_broadcast(values, bytes);
    for (int64_t k = share.begin; k < share.end; k++)
        *(float *)((char *)to++ + offset) = field ? factor * values[k] : factor;
    free(values);
}

static plain_scale plain_scale_of(splotch_scale s) {
    return (plain_scale){s.transform == SPLOTCH_LOG, isnan(s.min), s.min, s.max};
}

/* Returns the place after them. */
static plain_particle *mirror_slot(plain_particle *to, int s) {
    const splotch_slot *slot = &slots[s];
    const splotch_particles *from = &slot->particles;
    const skel_range share = baseline_share(from->position[0]);
    copy_field(to, offsetof(plain_particle, x), share, from->position[0], 1);
    copy_field(to, offsetof(plain_particle, y), share, from->position[1], 1);
    copy_field(to, offsetof(plain_particle, z), share, from->position[2], 1);
    copy_field(to, offsetof(plain_particle, size), share, from->size, slot->size_factor);
    copy_field(to, offsetof(plain_particle, colour), share, from->colour[0], 1);
    copy_field(to, offsetof(plain_particle, intensity), share, from->intensity, 1);
    for (int64_t k = share.begin; k < share.end; k++) to++->slot = (uint16_t)s;
    scene.slots[s] = (plain_slot){plain_scale_of(slot->colour), plain_scale_of(slot->intensity),
                                  slot->brightness, &slot->palette->red, slot->palette_size};
    return to;
}

static void mirror(trial *t) {
    scene = (plain_scene){.fov = view.camera.fov,
                          .side = SIDE,
                          .absorbs = view.absorbs,
                          .gray_absorption = view.gray_absorption};
    memcpy(scene.camera, view.camera.position, sizeof scene.camera);
    memcpy(scene.target, view.camera.target, sizeof scene.target);
    slab_layout layout = {.cols = 1, .cell_size = sizeof(plain_particle)};
    for (int s = 0; s < PLAIN_SLOTS; s++) {
        const skel_range share = baseline_share(slots[s].particles.position[0]);
        layout.rows += share.end - share.begin;
    }
    t->baseline.x = slab_new(layout);
    t->baseline.out =
        slab_new((slab_layout){.rows = SIDE, .cols = SIDE, .cell_size = sizeof(splotch_colour)});
    mirror_slot(mirror_slot(t->baseline.x.cells, GAS), STARS);
}

static void run_baseline(trial *t) {
    baseline_splotch(t->baseline.out.cells, t->baseline.x.cells, slab_cells(&t->baseline.x),
                     &scene);
}

/* To 60 dB, and not because both pictures are black. */
static bool agree(trial *t) {
    const skel_range rows = skel_local_rows(t->libskel.x);
    const float *ours = &skel_view_read(splotch_colour, t->libskel.x)->red;
    const float *theirs = t->baseline.out.cells;
    const int64_t first = rows.begin * SIDE * 3, count = (rows.end - rows.begin) * SIDE * 3;
    double error = 0, light = 0;
    for (int64_t k = 0; k < count; k++) error += pow(ours[k] - theirs[first + k], 2);
    for (int k = 0; k < SIDE * SIDE * 3; k++) light += theirs[k] * theirs[k];
    skel_view_end(t->libskel.x);
    return error <= 1e-6 * (double)count && error < 1e-4 * light;
}

/* A gas particle is six floats. */
#define RENDERING(create)                                                                          \
    {                                                                                              \
        {"Mparticle/s", .per_cell = 1e-6}, create, mirror, run_libskel, run_baseline, agree,       \
            .destroy = destroy, .bytes_per_cell = 6 * sizeof(float)                                \
    }

static const workload additive = RENDERING(create_additive), sorted = RENDERING(create_sorted);

/* Splotch takes 44 bytes a particle, which is 11 floats. Fewer particles are larger, and keep the
   baseline's slowest cases short. */
/* clang-format off */
#define FROM(camera) .target = 3, .scene = (camera)
static const bench_case splotch_cases[] = {
    {"splotch-far",           &additive, ARRAY(10000000), FROM(FAR), .target_grids = 11},
    {"splotch-middle",        &additive, ARRAY(4000000),  FROM(MIDDLE)},
    {"splotch-near",          &additive, ARRAY(4000000),  FROM(NEAR), .is_slow = true},
    {"splotch-sorted-far",    &sorted,   ARRAY(10000000), FROM(FAR), .is_slow = true, .target_grids = 11},
    {"splotch-sorted-middle", &sorted,   ARRAY(1000000),  FROM(MIDDLE)},
    {"splotch-sorted-near",   &sorted,   ARRAY(1000000),  FROM(NEAR), .is_slow = true},
};
/* clang-format on */

REGISTER_CASES(splotch_cases, 990)
