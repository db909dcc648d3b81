/* The seeding demo on generated events of as many hits as the case has columns, from the hits to
   the seeds in order. */
#include "bench/baseline/seeding.h"
#include "bench/machine.h"
#include "demos/seeding/finder.h"
#include "demos/seeding/generator.h"

enum { EVENT_SEED = 2024, BUDGET = 256 << 20 };

/* On a large event the baseline takes only every SAMPLE-th middle, which counts as one step, and
   its grid is built beforehand. libskel always does all SAMPLE steps. */
enum { SAMPLE = 32 };

/* Cases run one at a time. */
static seeding_event event;
static direct_finder direct;
static int stride;

static void destroy(trial *t SKEL_UNUSED) { event_free(&event); }

static void create(trial *t) {
    event = event_generate(t->shape.cols, EVENT_SEED);
    t->libskel.x = skel_array(seeding_hit, event.count);
    skel_scatter(t->libskel.x, event.hits);
}

static void find(trial *t, seed_sink *sink, void *context) {
    const seeding_rules rules = rules_of(&STANDARD_PARAMETERS);
    seed_finder finder = finder_new(&rules, t->libskel.x);
    finder_run(&finder, (skel_range){0, skel_rows(finder.points)}, BUDGET, sink, context);
    finder_free(&finder);
}

static void ignore(skel_data *seeds SKEL_UNUSED, void *context SKEL_UNUSED) {}
static void run_libskel(trial *t) { find(t, ignore, NULL); }

static void start(trial *t SKEL_UNUSED) {
    baseline_seeding_start(&direct, event.hits, event.count);
}
static void run_sample(trial *t SKEL_UNUSED) { baseline_seeding_run(&direct, stride = SAMPLE); }

static void run_whole(trial *t) {
    start(t);
    baseline_seeding_run(&direct, stride = 1);
}

/* Gives every rank those of the baseline's middles. */
static void collect(skel_data *seeds, void *context) {
    direct_seeds *ours = context;
    const size_t count = (size_t)skel_rows(seeds);
    seeding_seed *all = calloc(count + 1, sizeof *all);
    skel_require(all, "out of memory");
    skel_gather(seeds, all);
    skel_broadcast(all, count * sizeof *all);
    for (size_t k = 0; k < count; k++)
        if (all[k].middle % stride == 0) DIRECT_PUSH(*ours, all[k]);
    free(all);
}

static int by_hits(const void *left, const void *right) {
    const seeding_seed *a = left, *b = right;
    return a->middle != b->middle   ? a->middle - b->middle
           : a->bottom != b->bottom ? a->bottom - b->bottom
                                    : a->top - b->top;
}

/* The baseline fuses multiply-adds, which may change one seed in a thousand. */
static bool agree(trial *t) {
    direct_seeds ours = {0};
    find(t, collect, &ours);
    if (!ours.count) return false;
    qsort(ours.at, ours.count, sizeof *ours.at, by_hits);
    double theirs = 0, shared = 0;
    for (const direct_seeds *group = direct.seeds; group < direct.seeds + direct.grid.groups;
         group++)
        for (size_t k = 0; k < group->count; k++, theirs++)
            shared += bsearch(&group->at[k], ours.at, ours.count, sizeof *ours.at, by_hits) != NULL;
    free(ours.at);
    const double most = fmax((double)ours.count, sum_over_ranks(theirs));
    return sum_over_ranks(shared) >= 0.999 * most;
}

static const workload whole = {
    {"khit/s", .per_cell = 1e-3}, create, start, run_libskel, run_whole, agree, .destroy = destroy};
static const workload sampled = {{"khit/s", .per_cell = 1e-3 / SAMPLE},
                                 create,
                                 start,
                                 run_libskel,
                                 run_sample,
                                 agree,
                                 .destroy = destroy,
                                 .bytes_per_cell = (double)sizeof(seeding_hit) / SAMPLE};

/* 1250 grids of 100,000 floats are 500 MB. */
static const bench_case seeding_cases[] = {
    {"seeding-small", &whole, MATRIX(1, 5000), .target = 2},
    {"seeding-medium", &whole, MATRIX(1, 20000), .target = 2},
    {"seeding", &sampled, MATRIX(1, 100000), STEPS(SAMPLE, 1), .target = 10, .target_grids = 1250,
     .is_slow = true},
};
REGISTER_CASES(seeding_cases, 500)
