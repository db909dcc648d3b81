/* The life demo's functions on a torus. Both of its forms face the same loop over bytes. */
#include "demos/life/life.h"
#include "bench/baseline/baseline.h"
#include "data.h"
#include "workloads.h"

static const life_rule highlife = {.birth = 1 << 3 | 1 << 6, .survival = 1 << 2 | 1 << 3};

static void mirror_cells(trial *t, skel_data *cells) {
    t->baseline.x = slab_copy_of(cells, 1, 1);
    t->baseline.out = slab_blank_like(&t->baseline.x);
    for (int64_t i = 0; i < t->baseline.x.layout.rows; i++) {
        uint8_t *const row = slab_row(&t->baseline.x, i);
        row[-1] = row[t->shape.cols - 1];
        row[t->shape.cols] = row[0];
    }
}

static void mirror_bytes(trial *t) { mirror_cells(t, t->libskel.x); }

static void mirror_words(trial *t) {
    skel_data *cells = life_unpack(board_of(t));
    mirror_cells(t, cells);
    skel_free(cells);
}

static bool same_unpacked(trial *t) {
    skel_data *cells = life_unpack(board_of(t));
    const bool same = same_cells(cells, &t->baseline.x);
    skel_free(cells);
    return same;
}

static void conway_baseline(trial *t) { iterate_baseline(t, baseline_conway); }
const workload life_bytes_workload = {GIGACELLS,     create_bytes,    mirror_bytes,
                                      bytes_libskel, conway_baseline, .agree = same_x};

const workload life_packed_workload = {GIGACELLS,     create_words,    mirror_words,
                                       words_libskel, conway_baseline, .agree = same_unpacked};

static void highlife_libskel(trial *t) { evolve(t, life_word_step(highlife, t->shape.cols)); }
static void highlife_baseline(trial *t) { iterate_baseline(t, baseline_highlife); }
const workload highlife_packed_workload = {GIGACELLS,         create_words,
                                           mirror_words,      highlife_libskel,
                                           highlife_baseline, .agree = same_unpacked};
