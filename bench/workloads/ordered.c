/* Scans, filters and sorts, against hand-written loops and against Thrust. */
#include "bench/baseline/irregular.h"
#include "ordered_calls.h"
#include "sequence.h"

#define FROM_X_TO_OUT(name, function)                                                              \
    static void name(trial *t) { function(&t->baseline.out, &t->baseline.x); }
#define AGAINST(create, libskel, baseline)                                                         \
    { GIGACELLS, create, mirror_containers, libskel, baseline, .agree = same_out_sequence }

FROM_X_TO_OUT(scan_floats, baseline_scan_floats)
FROM_X_TO_OUT(scan_integers, baseline_scan_integers)
FROM_X_TO_OUT(filter, baseline_filter)

static const workload float_scan = AGAINST(create_whole_floats, scan_libskel, scan_floats);
static const workload integer_scan = AGAINST(create_small_integers, scan_libskel, scan_integers);
static const workload float_filter = AGAINST(create_x_out, filter_libskel, filter);

/* A rank's range may hold more keys than it started with. */
static void mirror_keys(trial *t) {
    t->baseline.x = slab_copy_of(t->libskel.x, 0, 0);
    t->baseline.y = baseline_room_for_all(&t->baseline.x);
    t->baseline.out = slab_blank_like(&t->baseline.y);
}
static void radix_sort(trial *t) {
    baseline_sort(&t->baseline.out, &t->baseline.x, &t->baseline.y);
}
static const workload key_sort = {MEGAKEYS,     create_keys, mirror_keys,
                                  sort_libskel, radix_sort,  .agree = same_out_sequence};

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
    AGAINST(create_whole_floats, pointer_scan_libskel, pointer_scan_baseline);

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
    AGAINST(create_x_out, pointer_filter_libskel, pointer_filter_baseline);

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

/* clang-format off */
static const workload
    peer_scan         = AGAINST(create_whole_floats, scan_libskel, peer_scans),
    peer_filter       = AGAINST(create_x_out, filter_libskel, peer_filters),
    peer_integer_sort = {MEGAKEYS, create_keys,  mirror_containers, sort_libskel, peer_sorts_integers, .agree = same_out},
    peer_float_sort   = {MEGAKEYS, create_x_out, mirror_containers, sort_libskel, peer_sorts_floats,   .agree = same_out},
    peer_pair_sort    = {MEGAKEYS, create_pairs, mirror_pairs,      sort_libskel, peer_sorts_pairs,    .agree = same_pairs};
/* clang-format on */
#define PEER(workload) &workload

#else

static const workload no_peer = {.missing = "built without Thrust (the CUDA Toolkit's headers)"};
#define PEER(workload) &no_peer

#endif

/* clang-format off */
#define TWICE_THRUST .target = 2, .one_rank = true

static const bench_case cases[] = {
    {"scan",               &float_scan,             ARRAY(1 << 26), LEVEL},
    {"scan-int",           &integer_scan,           ARRAY(1 << 26), LEVEL},
    {"filter",             &float_filter,           ARRAY(1 << 26), LEVEL},
    {"sort",               &key_sort,               .shape = ARRAY(1 << 24)},

    {"thrust-scan",        PEER(peer_scan),         ARRAY(1 << 26), TWICE_THRUST},
    {"thrust-filter",      PEER(peer_filter),       ARRAY(1 << 26), TWICE_THRUST},
    {"thrust-sort",        PEER(peer_integer_sort), ARRAY(1 << 26), TWICE_THRUST},
    {"thrust-sort-float",  PEER(peer_float_sort),   ARRAY(1 << 26), TWICE_THRUST},
    {"thrust-sort-values", PEER(peer_pair_sort),    ARRAY(1 << 26), TWICE_THRUST},

    {"call-scan",          &float_scan,             ARRAY(1000),    .call_overhead = true},
    {"call-filter",        &float_filter,           ARRAY(1000),    .call_overhead = true},
    {"call-sort",          &key_sort,               ARRAY(1000),    .call_overhead = true},
    {"shape-scan-1e5",     &float_scan,             .shape = ARRAY(100000)},
    {"shape-filter-1e5",   &float_filter,           .shape = ARRAY(100000)},
    {"shape-sort-1e5",     &key_sort,               .shape = ARRAY(100000)},
    {"pointer-scan",       &pointer_scan,           .shape = ARRAY(1 << 24)},
    {"pointer-filter",     &pointer_filter,         .shape = ARRAY(1 << 24)},
};
/* clang-format on */

REGISTER_CASES(cases, 102)
