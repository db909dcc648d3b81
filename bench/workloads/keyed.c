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

SKEL_FN(int32_t, starts_run, (random(r)), { return skel_random_bits(r, 0) % 8 == 0; })

static void create_runs(trial *t) {
    create_whole_floats(t);
    t->libskel.y = skel_like(int32_t, t->libskel.x);
    t->libskel.z = skel_like(int32_t, t->libskel.x);
    skel_map(t->libskel.y, starts_run(2));
    skel_scan(t->libskel.y, skel_sum, t->libskel.y);
}
static void mirror_runs(trial *t) {
    mirror_segments(t);
    t->baseline.state[0] = slab_room_for(t->libskel.y);
}
static void runs_libskel(trial *t) {
    skel_fold_by_key(t->libskel.z, t->libskel.out, skel_sum, t->libskel.y, t->libskel.x);
}
static void runs_baseline(trial *t) {
    const slab *const keys = &t->baseline.state[0];
    baseline_sum_runs(&t->baseline.out, keys, &t->baseline.y, &t->baseline.x, keys);
}
static const workload runs = {GIGACELLS,    create_runs,   mirror_runs,
                              runs_libskel, runs_baseline, .agree = same_out_sequence};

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

static void create_labels(trial *t) {
    enum { LABELS = 16 };
    t->libskel.x = new_integers(t->shape.rows, 0, LABELS - 1, 1);
    t->libskel.y = new_whole_floats(t->shape, 2);
    t->libskel.out = skel_array(float, LABELS);
}
static void mirror_labels(trial *t) {
    mirror_bins(t);
    t->baseline.y = slab_copy_of(t->libskel.y, 0, 0);
}
static void labels_libskel(trial *t) {
    skel_fold_bins(t->libskel.out, skel_sum, t->libskel.x, t->libskel.y);
}
static void labels_baseline(trial *t) {
    baseline_sum_bins(&t->baseline.out, &t->baseline.x, &t->baseline.y);
}
static const workload labels = {GIGACELLS,      create_labels,   mirror_labels,
                                labels_libskel, labels_baseline, .agree = same_replicated_out};

/* A permutation of the indices, divided by `repeats`. One of a power of two is applied until the
   result is in range. */
SKEL_FN(int32_t, shuffled,
        (index(i), param(uint32_t, count), param(uint32_t, mask), param(uint32_t, repeats)), {
            uint32_t place = (uint32_t)i;
            do {
                const uint32_t once = place * 2654435761u & mask;
                place = (once ^ once >> 9) * 2246822519u & mask;
            } while (place >= count);
            return (int32_t)(place / repeats);
        })

static void create_shuffle(trial *t, uint32_t repeats) {
    create_x_out(t);
    t->libskel.y = skel_like(int32_t, t->libskel.x);
    const uint32_t count = (uint32_t)t->shape.rows;
    skel_map(t->libskel.y, shuffled(count, UINT32_MAX >> __builtin_clz((count - 1) | 1), repeats));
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

static skel_plan *plan;

static void create_plan(trial *t) {
    create_indices(t);
    plan = skel_plan_take(t->libskel.x, t->libskel.y);
}
static void free_plan(trial *t SKEL_UNUSED) { skel_plan_free(plan); }
static void planned_libskel(trial *t) { skel_take_planned(t->libskel.out, t->libskel.x, plan); }
static const workload planned = {GIGACELLS,     create_plan, mirror_indices,      planned_libskel,
                                 take_baseline, same_out,    .destroy = free_plan};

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
    {"expand",         &expand,         ARRAY(1 << 23), LEVEL},
    {"segments-short", &short_segments, ARRAY(1 << 24), LEVEL},
    {"segments-long",  &long_segments,  ARRAY(1 << 24), LEVEL},
    {"fold-by-key",    &runs,           ARRAY(1 << 23), LEVEL},
    {"fold-bins",      &labels,         ARRAY(1 << 23), LEVEL},
    {"histogram",      &few_bins,       ARRAY(1 << 24), LEVEL},
    {"histogram-wide", &many_bins,      ARRAY(1 << 24), LEVEL},
    {"take",           &take,           ARRAY(1 << 23), LEVEL},
    {"take-planned",   &planned,        ARRAY(1 << 23), LEVEL},
    {"put",            &put,            ARRAY(1 << 23), LEVEL},
    {"top-k",          &top_k,          ARRAY(1 << 21), LEVEL},
};
/* clang-format on */

REGISTER_CASES(cases, 103)
