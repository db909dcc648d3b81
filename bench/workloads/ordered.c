/* Scans, filters and sorts, against hand-written loops and against Thrust. */
#include "bench/baseline/irregular.h"
#include "ordered_calls.h"
#include "sequence.h"

#define FROM_X_TO_OUT(name, function)                                                              \
    static void name(trial *t) { function(&t->baseline.out, &t->baseline.x); }
#define AGAINST(create, libskel, baseline, ...)                                                    \
    {                                                                                              \
        GIGACELLS, create, mirror_containers, libskel, baseline, same_out_sequence, .peers = {     \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

#ifdef BENCH_THRUST

FROM_X_TO_OUT(peer_scans, thrust_scan_floats)
FROM_X_TO_OUT(peer_filters, thrust_filter)
FROM_X_TO_OUT(peer_sorts_integers, thrust_sort_integers)
FROM_X_TO_OUT(peer_sorts_floats, thrust_sort_floats)

static void mirror_pairs(trial *t) {
    mirror_containers(t);
    t->baseline.state[0] = slab_blank_like(&t->baseline.y);
}
static void peer_sorts_pairs(trial *t) {
    thrust_sort_pairs(&t->baseline.out, &t->baseline.state[0], &t->baseline.x, &t->baseline.y);
}
static bool same_pairs(trial *t) {
    return same_out(t) && same_cells(t->libskel.z, &t->baseline.state[0]);
}

#define THRUST(prepare, run, agree)                                                                \
    &(const peer) { "thrust", prepare, run, agree, .one_rank = true }
#else
#define THRUST(...)                                                                                \
    &(const peer) { "thrust", .missing = "built without Thrust (the CUDA Toolkit's headers)" }
#endif

FROM_X_TO_OUT(scan_floats, baseline_scan_floats)
FROM_X_TO_OUT(scan_integers, baseline_scan_integers)
FROM_X_TO_OUT(filter, baseline_filter)
FROM_X_TO_OUT(where_baseline, baseline_where)

static const workload float_scan = AGAINST(create_whole_floats, scan_libskel, scan_floats,
                                           THRUST(mirror_containers, peer_scans, same_out));
static const workload integer_scan =
    AGAINST(create_small_integers, scan_libskel, scan_integers, NULL);
static const workload float_filter =
    AGAINST(create_x_out, filter_libskel, filter,
            THRUST(mirror_containers, peer_filters, same_out_sequence));

static void create_where(trial *t) {
    create_x(t);
    t->libskel.out = skel_like(int64_t, t->libskel.x);
}
static void mirror_where(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 0, 0);
    t->baseline.out = slab_room_for(t->libskel.out);
}
static const workload where = {GIGACELLS,     create_where,   mirror_where,
                               where_libskel, where_baseline, .agree = same_out_sequence};

/* A rank's range may hold more keys than it started with. */
static void mirror_keys(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 0, 0);
    t->baseline.y = baseline_room_for_all(&t->baseline.x);
    t->baseline.out = slab_blank_like(&t->baseline.y);
}
static void radix_sort(trial *t) {
    baseline_sort(&t->baseline.out, &t->baseline.x, &t->baseline.y);
}
static const workload key_sort = {
    MEGAKEYS,
    create_keys,
    mirror_keys,
    sort_libskel,
    radix_sort,
    same_out_sequence,
    .peers = {THRUST(mirror_containers, peer_sorts_integers, same_out)}};
static const workload float_sort = {
    MEGAKEYS, create_x_out, .run_libskel = sort_libskel,
    .peers = {THRUST(mirror_containers, peer_sorts_floats, same_out)}};
static const workload pair_sort = {MEGAKEYS, create_pairs, .run_libskel = sort_libskel,
                                   .peers = {THRUST(mirror_pairs, peer_sorts_pairs, same_pairs)}};

static float add(float left, float right) { return left + right; }
static void add_callback(void *sum, const void *left, const void *right,
                         void *context SKEL_UNUSED) {
    *(float *)sum = add(*(const float *)left, *(const float *)right);
}
static void pointer_scan_libskel(trial *t) {
    skel_scan(t->libskel.out, skel_pointer_op(float, add_callback, NULL, 0), t->libskel.x);
}
static void pointer_scan_baseline(trial *t) {
    baseline_pointer_scan(&t->baseline.out, &t->baseline.x, add);
}
static const workload pointer_scan =
    AGAINST(create_whole_floats, pointer_scan_libskel, pointer_scan_baseline, NULL);

static bool keeps(float x) { return x > 0; }
static void keeps_callback(const skel_cell *cell, void *context SKEL_UNUSED) {
    skel_out(bool, cell, 0) = keeps(skel_in(float, cell, 0));
}
static void pointer_filter_libskel(trial *t) {
    skel_filter(t->libskel.out, skel_pointer(keeps_callback), t->libskel.x);
}
static void pointer_filter_baseline(trial *t) {
    baseline_pointer_filter(&t->baseline.out, &t->baseline.x, keeps);
}
static const workload pointer_filter =
    AGAINST(create_x_out, pointer_filter_libskel, pointer_filter_baseline, NULL);

/* clang-format off */
#define TWICE_THRUST .against = {{"thrust", .target = 2}}

static const bench_case cases[] = {
    {"scan",           &float_scan,     ARRAY(1 << 26), LEVEL, TWICE_THRUST},
    {"scan-int",       &integer_scan,   ARRAY(1 << 26), LEVEL},
    {"filter",         &float_filter,   ARRAY(1 << 26), LEVEL, TWICE_THRUST},
    {"where",          &where,          ARRAY(1 << 23), LEVEL},
    {"sort",           &key_sort,       ARRAY(1 << 26), LEVEL, TWICE_THRUST},
    {"sort-float",     &float_sort,     ARRAY(1 << 26), TWICE_THRUST, .one_rank = true},
    {"sort-values",    &pair_sort,      ARRAY(1 << 26), TWICE_THRUST, .one_rank = true},

    {"call-scan",      &float_scan,     ARRAY(1000),    LEVEL, .call_overhead = true},
    {"call-filter",    &float_filter,   ARRAY(1000),    LEVEL, .call_overhead = true},
    {"call-sort",      &key_sort,       ARRAY(1000),    LEVEL, .call_overhead = true},

    {"pointer-scan",   &pointer_scan,   ARRAY(1 << 22), LEVEL, .macro = &float_scan},
    {"pointer-filter", &pointer_filter, ARRAY(1 << 22), LEVEL, .macro = &float_filter},
};
/* clang-format on */

REGISTER_CASES(cases, 102)
