/* The rsim demo in its furnished room, which has as many triangles as a case has columns. */
#include "bench/baseline/rsim.h"
#include "data.h"

#include <string.h>

/* By then the light has met the furniture and been reflected. */
enum { FIRST_STEP = 112, STEPS_KEPT = 1000 };
enum { FACETS, PROPERTIES, HISTORY };

static const double STEP_LENGTH = 0.03;

/* Cases run one at a time. The trial owns K, as `x`, and the responses or the sampled facets. */
static scene room;
static light ours;
static int32_t baseline_step;

static sampling rays_of(const trial *t) { return (sampling){1, 16, (int32_t)t->shape.cols}; }

static void destroy(trial *t SKEL_UNUSED) {
    if (ours.kernel) light_free(&ours);
    ours.kernel = NULL;
    scene_free(&room);
}

static void create_room(const trial *t) {
    mesh m = {0};
    mesh_make_room(&m, t->shape.cols);
    room = scene_new(&m, STEP_LENGTH, 0);
    mesh_free(&m);
}

static void create_kernel(trial *t) {
    create_room(t);
    t->libskel.x = skel_matrix(strip, skel_rows(room.facets), room.outline.strips);
}

static slab new_slab(int64_t first_row, int64_t rows, int64_t cols, size_t cell_size) {
    return slab_new((slab_layout){first_row, rows, cols, .cell_size = cell_size});
}

/* Every rank gets all of the container, as one row. */
static slab replica_of(skel_data *data, int64_t cells, size_t cell_size) {
    const slab all = new_slab(0, 1, cells, cell_size);
    skel_gather(data, all.cells);
    skel_broadcast(all.cells, (size_t)cells * cell_size);
    return all;
}

static void mirror_room(trial *t) {
    const skel_range rows = skel_local_rows(t->libskel.x);
    const int64_t n = skel_rows(room.facets);
    t->baseline.x = new_slab(rows.begin, rows.end - rows.begin, n, sizeof(skel_half));
    t->baseline.state[FACETS] = replica_of(room.facets, n, sizeof(facet));
}

static bool is_close(double difference, double total, double tolerance) {
    return total > 0 && difference <= tolerance * total;
}

static void run_visibility(trial *t) { visibility_fill(t->libskel.x, &room, rays_of(t), false); }

static void create_light(trial *t) {
    create_kernel(t);
    run_visibility(t);
    t->libskel.y = skel_matrix(float, skel_rows(room.facets), STEPS_KEPT);
    ours = light_new(&room, t->libskel.x, (pulse){.steps = STEPS_KEPT}, t->libskel.y);
    light_advance(&ours, baseline_step = FIRST_STEP);
}

/* Only the timing goes on beyond the last step. */
static void run_light(trial *t) {
    if (ours.now + t->steps > STEPS_KEPT) ours.now = 0;
    light_advance(&ours, t->steps);
}

static void mirror_light(trial *t) {
    mirror_room(t);
    const int64_t n = skel_rows(room.facets), pitch = skel_cols(ours.history);
    const strip *kernel = skel_view_read(strip, t->libskel.x);
    for (int64_t row = 0; row < t->baseline.x.layout.rows; row++)
        memcpy(slab_row(&t->baseline.x, row), kernel + row * n / STRIP,
               (size_t)n * sizeof(skel_half));
    skel_view_end(t->libskel.x);

    slab *state = t->baseline.state, rings = replica_of(ours.history, n * pitch, sizeof(float));
    state[PROPERTIES] = new_slab(0, RSIM_PROPERTIES, n, sizeof(float));
    state[HISTORY] = new_slab(0, ours.timing.ring + 1, n, sizeof(float));
    for (int64_t j = 0; j < n; j++) {
        const facet *f = (const facet *)state[FACETS].cells + j;
        for (int k = 0; k < RSIM_PROPERTIES; k++)
            ((float *)slab_row(&state[PROPERTIES], k))[j] =
                k == RSIM_WEIGHT ? f->weight : f->centre[k];
        for (int step = 0; step < FIRST_STEP; step++)
            ((float *)slab_row(&state[HISTORY], step))[j] =
                ((float *)rings.cells)[j * pitch + step];
    }
    slab_free(&rings);
}

static void run_steps(trial *t) {
    const slab *state = t->baseline.state;
    const baseline_light theirs = {state[FACETS].cells, &t->baseline.x, &state[PROPERTIES],
                                   &state[HISTORY], ours.pulse};
    for (int64_t k = 0; k < t->steps; k++) baseline_rsim_step(&theirs, baseline_step++);
}

/* Leaves out the source, which would drown the rest. */
static bool same_light(trial *t) {
    slab latest = replica_of(ours.latest, skel_rows(ours.latest), sizeof(float));
    const float *b = latest.cells,
                *expected = slab_row(&t->baseline.state[HISTORY], baseline_step - 1);
    double difference = 0, total = 0;
    for (int64_t j = 0; j < latest.layout.cols; j++) {
        difference += fabsf(b[j] - expected[j]);
        total += expected[j] < 1 ? expected[j] : 0;
    }
    slab_free(&latest);
    return is_close(difference, total, 1e-3);
}

static const workload propagation = {{"Gpair/s", .per_cell = 1e-9},
                                     create_light,
                                     mirror_light,
                                     run_light,
                                     run_steps,
                                     same_light,
                                     .destroy = destroy,
                                     .bytes_per_cell = sizeof(skel_half)};

static int64_t stride_of(const trial *t) {
    return t->libskel.y ? t->shape.cols / t->shape.rows : 1;
}

SKEL_FN(facet, sample_facet, (index(i), whole(facet, all), param(int64_t, stride)),
        { return all[i * stride]; })

static void create_sample(trial *t) {
    create_room(t);
    t->libskel.x = skel_matrix(strip, t->shape.rows, room.outline.strips);
    t->libskel.y = skel_array(facet, skel_rows(t->libskel.x));
    skel_map_index(t->libskel.y, sample_facet(room.facets, stride_of(t)));
}

static void run_sample(trial *t) {
    visibility_of_some(t->libskel.x, t->libskel.y, &room, rays_of(t));
}

#ifdef BENCH_EMBREE
static void mirror_embree(trial *t) {
    mirror_room(t);
    baseline_embree_build(t->baseline.state[FACETS].cells, (int32_t)t->shape.cols);
}

static void run_embree(trial *t) {
    baseline_embree_trace(&t->baseline.x, t->baseline.state[FACETS].cells, stride_of(t),
                          !t->libskel.y, rays_of(t));
}

/* A ray that grazes an edge may go either way. */
static bool same_kernel(trial *t) {
    const skel_half *k = skel_view_read(strip, t->libskel.x)->k;
    double difference = 0, total = 0;
    for (int64_t row = 0; row < t->baseline.x.layout.rows; row++)
        for (int64_t j = 0; j < t->baseline.x.layout.cols; j++) {
            const float expected = skel_from_half(((skel_half *)slab_row(&t->baseline.x, row))[j]);
            difference += fabsf(skel_from_half(*k++) - expected);
            total += expected;
        }
    skel_view_end(t->libskel.x);
    return is_close(difference, total, 1e-3);
}

static const peer embree = {"embree", mirror_embree, run_embree, .agree = same_kernel};
#else
static const peer embree = {"embree", .missing = "built without Embree 3 (libembree-dev)"};
#endif

#define VISIBILITY(create, run)                                                                    \
    {                                                                                              \
        {"Mpair/s", .per_cell = 1e-6}, create, .run_libskel = run, .peers = {&embree},             \
                                               .destroy = destroy                                  \
    }
static const workload all_rows = VISIBILITY(create_kernel, run_visibility);
static const workload some_rows = VISIBILITY(create_sample, run_sample);

/* clang-format off */
static const bench_case cases[] = {
    {"rsim-propagation",      &propagation, MATRIX(16000, 16000), .target = 8, STEPS(32, 3), .is_slow = true},
    {"rsim-visibility",       &some_rows,   MATRIX(160, 16000),   .against = {{"embree", .target = 0.5}}},
    {"rsim-visibility-small", &all_rows,    MATRIX(2000, 2000),   .against = {{"embree", .target = 0.5}}, .one_rank = true},
};
/* clang-format on */

REGISTER_CASES(cases, 160)
