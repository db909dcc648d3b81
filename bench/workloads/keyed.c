/* Expansion, segments, histograms, gather, scatter and top-k, against plain loops. */
#include "bench/baseline/irregular.h"
#include "ordered_calls.h"
#include "sequence.h"

enum { MOST_OUTPUTS = 3, SCORES_PER_KEY = 64, BEST_PER_KEY = 4 };

SKEL_FN(float, successor, (index(i, j), of_row(float, x)), { return x + (float)(int)j; })

static void create_expansion(trial *t) {
    create_whole_floats(t);
    t->libskel.y = new_integers(t->shape.rows, 0, MOST_OUTPUTS, 2);
}
static void mirror_expansion(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 0, 0);
    t->baseline.y = slab_copy_of(t->libskel.y, 0, 0);
    slab_layout room = t->baseline.x.layout;
    room.rows *= MOST_OUTPUTS;
    t->baseline.out = slab_new(room);
}
static void expand_libskel(trial *t) {
    skel_expand(t->libskel.out, t->libskel.y, successor(t->libskel.x));
}
static void expand_baseline(trial *t) {
    baseline_expand(&t->baseline.out, &t->baseline.y, &t->baseline.x);
}
static const workload expand = {GIGACELLS,      create_expansion, mirror_expansion,
                                expand_libskel, expand_baseline,  .agree = same_out_sequence};

/* Lengths vary from 0 to twice their mean. */
SKEL_FN(int64_t, segment_end, (index(s), random(r), param(int64_t, mean), param(int64_t, total)), {
    const int64_t even = (s + 1) * mean;
    return even + mean > total ? total : even - skel_random_bits(r, 0) % (mean + 1);
})

static void create_segments(trial *t, int64_t mean) {
    t->libskel.x = new_whole_floats(t->shape, 1);
    t->libskel.y = skel_array(int64_t, t->shape.rows / mean);
    skel_map(t->libskel.y, segment_end(2, mean, t->shape.rows));
    t->libskel.out = skel_like(float, t->libskel.y);
}
static void create_short_segments(trial *t) { create_segments(t, 8); }
static void create_long_segments(trial *t) { create_segments(t, 5000); }
static void mirror_segments(trial *t) {
    t->baseline.x = slab_replica_of(t->libskel.x);
    t->baseline.y = slab_replica_of(t->libskel.y);
    t->baseline.out = slab_room_for(t->libskel.out);
}
static void segments_libskel(trial *t) {
    skel_fold_segments(t->libskel.out, skel_sum, t->libskel.y, t->libskel.x);
}
static void segments_baseline(trial *t) {
    baseline_sum_segments(&t->baseline.out, &t->baseline.y, &t->baseline.x);
}
#define SEGMENTS(create)                                                                           \
    {                                                                                              \
        GIGACELLS, create, mirror_segments, segments_libskel, segments_baseline,                   \
            .agree = same_out_sequence                                                             \
    }
static const workload short_segments = SEGMENTS(create_short_segments);
static const workload long_segments = SEGMENTS(create_long_segments);

static void create_bins(trial *t, int32_t bins) {
    t->libskel.x = new_integers(t->shape.rows, 0, bins - 1, 1);
    t->libskel.out = skel_array(int64_t, bins);
}
static void create_few_bins(trial *t) { create_bins(t, 256); }
static void create_many_bins(trial *t) { create_bins(t, 100000); }
static void mirror_bins(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 0, 0);
    t->baseline.out = slab_room_for_all(t->libskel.out);
}
static void bins_libskel(trial *t) { skel_histogram(t->libskel.out, t->libskel.x); }
static void bins_baseline(trial *t) { baseline_histogram(&t->baseline.out, &t->baseline.x); }
#define HISTOGRAM(create)                                                                          \
    { GIGACELLS, create, mirror_bins, bins_libskel, bins_baseline, .agree = same_replicated_out }
static const workload few_bins = HISTOGRAM(create_few_bins),
                      many_bins = HISTOGRAM(create_many_bins);

/* A permutation of the indices, whose count is a power of two, divided by `repeats`. */
SKEL_FN(int32_t, shuffled, (index(i), param(uint32_t, count), param(uint32_t, repeats)), {
    const uint32_t once = (uint32_t)i * 2654435761u % count;
    return (int32_t)((once ^ once >> 9) * 2246822519u % count / repeats);
})

static void create_shuffle(trial *t, uint32_t repeats) {
    create_x_out(t);
    t->libskel.y = skel_like(int32_t, t->libskel.x);
    skel_map(t->libskel.y, shuffled((uint32_t)t->shape.rows, repeats));
}
static void create_indices(trial *t) { create_shuffle(t, 1); }
static void mirror_indices(trial *t) {
    mirror_containers(t);
    for (int k = 0; k < 2; k++) t->baseline.state[k] = baseline_room_for_all(&t->baseline.x);
}

static void take_libskel(trial *t) { skel_take(t->libskel.out, t->libskel.x, t->libskel.y); }
static void take_baseline(trial *t) {
    baseline_take(&t->baseline.out, &t->baseline.x, &t->baseline.y, t->baseline.state);
}
static const workload take = {GIGACELLS,    create_indices, mirror_indices,
                              take_libskel, take_baseline,  .agree = same_out};

static void put_libskel(trial *t) { skel_put(t->libskel.out, t->libskel.y, t->libskel.x); }
static void put_baseline(trial *t) {
    baseline_put(&t->baseline.out, &t->baseline.y, &t->baseline.x, t->baseline.state);
}
static const workload put = {GIGACELLS,   create_indices, mirror_indices,
                             put_libskel, put_baseline,   .agree = same_out};

static void create_scores(trial *t) { create_shuffle(t, SCORES_PER_KEY); }
static void mirror_scores(trial *t) {
    mirror_indices(t);
    const int64_t keys = t->shape.rows / SCORES_PER_KEY, first = keys * skel_rank() / skel_ranks();
    slab_free(&t->baseline.out);
    t->baseline.out = slab_new((slab_layout){first, keys * (skel_rank() + 1) / skel_ranks() - first,
                                             BEST_PER_KEY, .cell_size = sizeof(float)});
}

/* The call shrinks its arrays, so each run makes new copies. The baseline needs none, and knows
   that the keys are dense. */
static void top_k_libskel(trial *t) {
    skel_free(t->libskel.out);
    skel_data *const keys = skel_like(int32_t, t->libskel.y);
    t->libskel.out = skel_like(float, t->libskel.x);
    skel_copy(keys, t->libskel.y);
    skel_copy(t->libskel.out, t->libskel.x);
    skel_top_k(BEST_PER_KEY, keys, t->libskel.out);
    skel_free(keys);
}
static void top_k_baseline(trial *t) {
    baseline_top_k(&t->baseline.out, &t->baseline.y, &t->baseline.x, t->baseline.state);
}
static const workload top_k = {MEGAKEYS,      create_scores,  mirror_scores,
                               top_k_libskel, top_k_baseline, .agree = same_out_sequence};

/* clang-format off */
static const bench_case cases[] = {
    {"expand",         &expand,         .shape = ARRAY(1 << 24)},
    {"segments-short", &short_segments, .shape = ARRAY(1 << 25)},
    {"segments-long",  &long_segments,  .shape = ARRAY(1 << 25)},
    {"histogram",      &few_bins,       .shape = ARRAY(1 << 25)},
    {"histogram-wide", &many_bins,      .shape = ARRAY(1 << 25)},
    {"take",           &take,           .shape = ARRAY(1 << 24)},
    {"put",            &put,            .shape = ARRAY(1 << 24)},
    {"top-k",          &top_k,          .shape = ARRAY(1 << 22)},
};
/* clang-format on */

REGISTER_CASES(cases, 103)
