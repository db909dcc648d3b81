/* The life demo's functions on a torus. Both of its forms face the same loop over bytes. */
#include "demos/life/life.h"
#include "bench/baseline/baseline.h"
#include "data.h"
#include "workloads.h"

static const life_rule highlife = {.birth = 1 << 3 | 1 << 6, .survival = 1 << 2 | 1 << 3};

skel_data *life_cells_of(const trial *t) {
    if (skel_kind_of(t->libskel.x) != SKEL_UINT8) return life_unpack(board_of(t));
    skel_data *cells = skel_like(uint8_t, t->libskel.x);
    skel_copy(cells, t->libskel.x);
    return cells;
}

bool same_life(trial *t) {
    skel_data *cells = life_cells_of(t);
    const bool same = same_cells(cells, &t->baseline.x);
    skel_free(cells);
    return same;
}

static void mirror(trial *t) {
    skel_data *cells = life_cells_of(t);
    t->baseline.x = slab_copy_of(cells, 1, 1);
    t->baseline.out = slab_blank_like(&t->baseline.x);
    skel_free(cells);
    for (int64_t i = 0; i < t->baseline.x.layout.rows; i++) {
        uint8_t *const row = slab_row(&t->baseline.x, i);
        row[-1] = row[t->shape.cols - 1];
        row[t->shape.cols] = row[0];
    }
}

static void conway_baseline(trial *t) { iterate_baseline(t, baseline_conway); }
const workload life_bytes_workload = {
    GIGACELLS, create_bytes,           mirror, bytes_libskel, conway_baseline,
    same_life, .peers = {&halide_life}};

const workload life_packed_workload = {
    GIGACELLS, create_words,           mirror, words_libskel, conway_baseline,
    same_life, .peers = {&halide_life}};

/* Few cells and many generations, as Golly is used. */
static const workload soup_workload = {GIGACELLS, create_words, .run_libskel = words_libskel,
                                       .peers = {&bgolly}};

static void highlife_libskel(trial *t) { evolve(t, life_word_step(highlife, t->shape.cols)); }
static void highlife_baseline(trial *t) { iterate_baseline(t, baseline_highlife); }
const workload highlife_packed_workload = {GIGACELLS,        create_words,      mirror,
                                           highlife_libskel, highlife_baseline, .agree = same_life};

/* clang-format off */
#define HALIDE(ratio) .against = {{"halide", ratio, .steps = 24}}

static const bench_case cases[] = {
    {"life-packed",      &life_packed_workload,     MATRIX(16384, 16384), STEPS(200, 17), .target = 10, HALIDE(5)},
    {"life-bytes",       &life_bytes_workload,      MATRIX(16384, 16384), STEPS(64, 17),  .target = 2.5, HALIDE(1.3)},
    {"life-packed-odd",  &life_packed_workload,     MATRIX(16384, 16363), STEPS(200, 17), HALIDE(5), .is_slow = true},
    {"life-packed-rule", &highlife_packed_workload, MATRIX(16384, 16384), STEPS(100, 17), .is_slow = true},
    {"life-soup",        &soup_workload,            MATRIX(2048, 2048),   STEPS(1000, 17), .against = {{"bgolly", .target = 2}}},
};
/* clang-format on */

REGISTER_CASES(cases, 106)
