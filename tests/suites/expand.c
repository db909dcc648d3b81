/* skel_expand, at once and in batches. */
#include "tests/support/folding.h"
#include "tests/support/mix.h"
#include <stdio.h>

enum { FACTS = 3, OUTPUT_BYTES = sizeof(uint32_t) + sizeof(int64_t) };

SKEL_FN(uint32_t, offspring,
        (index(i, j), of_row(uint32_t, gene), row(uint8_t, facts), out(int64_t, parent)), {
            *parent = i;
            return mix_place(gene, i, j, facts[j % skel_whole_cols(facts)]);
        })

typedef struct {
    twin *counts, *genes, *facts;
    twin *hashes, *parents;               /* the outputs */
    double *all_hashes, *all_parents;     /* of all batches */
    int64_t total, delivered, batch_size; /* in outputs */
} family;

/* Small counts, mostly zeros, or only zeros, and sometimes one that outweighs all others. */
static twin *random_counts(void) {
    static const skel_kind kinds[] = {SKEL_UINT8, SKEL_INT32, SKEL_INT32, SKEL_INT64};
    static const int zeros_per_count[] = {0, 0, 1, 30, 1000000};
    const skel_kind kind = RANDOM_ITEM(kinds);
    const int zeros = RANDOM_ITEM(zeros_per_count);
    twin *const counts = new_twin(kind, any_array());
    const int most = counts->count < 300 && one_in(2) ? 100 : 3;
    for (int64_t k = 0; k < counts->count; k++)
        counts->cells[k] = one_in(zeros + 1) ? random_between(1, most) : 0;
    if (one_in(3) && counts->count)
        counts->cells[random_between(0, (int)counts->count - 1)] = kind == SKEL_UINT8 ? 255 : 9000;
    upload(counts);
    return counts;
}

static family random_family(void) {
    family f = {.counts = random_counts()};
    f.genes = random_twin(SKEL_UINT32, f.counts->shape);
    f.facts = random_twin(SKEL_UINT8, MATRIX(f.counts->count, FACTS));
    f.hashes = twin_to_resize(SKEL_UINT32);
    f.parents = twin_to_resize(SKEL_INT64);
    for (int64_t i = 0; i < f.counts->count; i++) f.total += (int64_t)f.counts->cells[i];
    note("%ld outputs", f.total);
    f.all_hashes = scratch(double, f.total);
    f.all_parents = scratch(double, f.total);
    for (int64_t i = 0, k = 0; i < f.counts->count; i++)
        for (int64_t j = 0; j < (int64_t)f.counts->cells[i]; j++, k++) {
            const int64_t fact = (int64_t)f.facts->cells[i * FACTS + j % FACTS];
            f.all_hashes[k] = mix_place((uint32_t)f.genes->cells[i], i, j, fact);
            f.all_parents[k] = (double)i;
        }
    return f;
}

#define expand_family(f, ...)                                                                      \
    skel_expand(skel_fields((f).hashes->data, (f).parents->data), (f).counts->data,                \
                offspring((f).genes->data, (f).facts->data), __VA_ARGS__)

static void expect_outputs(family *f, int64_t first, int64_t count) {
    become_array(f->hashes, f->all_hashes + first, count);
    become_array(f->parents, f->all_parents + first, count);
    expect_match(f->hashes);
    expect_match(f->parents);
}

PROPERTY(all_at_once_and_over_its_own_inputs, 80) {
    family f = random_family();
    if (one_in(4)) f.hashes = f.genes;
    if (one_in(2) && f.counts->kind == SKEL_INT64) f.parents = f.counts;
    expect_equal(expand_family(f, .context = NULL), f.total);
    expect_outputs(&f, 0, f.total);
    expect_match(f.counts);
    expect_match(f.genes);
}

static void check_batch(int64_t first, void *context) {
    family *const f = context;
    const int64_t left = f->total - f->delivered;
    const int64_t count = left < f->batch_size ? left : f->batch_size;
    expect_equal(first, f->delivered);
    expect(count > 0);
    expect_even(f->hashes->data);
    expect_outputs(f, f->delivered, count);
    f->delivered += count;
}

/* Chooses the size of a batch, and returns a budget that is up to one output larger. */
static int64_t random_budget(family *f) {
    const int total = (int)f->total;
    f->batch_size = one_in(8) ? total + 1 : random_between(1 + total / 12, 1 + total / 2);
    note("batches of %ld", f->batch_size);
    return f->batch_size * OUTPUT_BYTES + random_between(0, OUTPUT_BYTES - 1);
}

static void check_batches(family *f, skel_batch *each_batch, int64_t budget) {
    expect_equal(expand_family(*f, .each_batch = each_batch, .context = f, .budget = budget),
                 f->total);
    expect_equal(f->delivered, f->total);
}

PROPERTY(batches_are_consecutive_full_and_even, 50) {
    family f = random_family();
    check_batches(&f, check_batch, random_budget(&f));
}

PROPERTY(the_default_budget_is_the_setting, 8) {
    family f = random_family();
    char bytes[24];
    snprintf(bytes, sizeof bytes, "%ld", random_budget(&f));
    skel_configure("SKEL_BUDGET", bytes);
    check_batches(&f, check_batch, 0);
}

SKEL_FN(bool, is_even, (in(uint32_t, x)), { return x % 2 == 0; })

/* Reads the expansion's inputs, expands once more, and then resizes and moves the outputs. */
static void work_on_batch(int64_t first, void *context) {
    family *const f = context;
    check_batch(first, f);
    uint32_t folded;
    skel_fold(&folded, tangling().op, f->genes->data);
    expect_equal(folded, fold_or(99, f->genes->cells, f->genes->count, tangling().join));

    family inner = *f;
    inner.hashes = new_twin(SKEL_UINT32, ARRAY(0));
    inner.parents = new_twin(SKEL_INT64, ARRAY(0));
    expect_equal(expand_family(inner, .context = NULL), f->total);
    expect_outputs(&inner, 0, f->total);

    skel_data *const hashes = f->hashes->data, *const parents = f->parents->data;
    skel_filter(skel_fields(hashes, parents), is_even(), hashes, parents);
    skel_sort(split_somehow(hashes), parents);
}

PROPERTY(a_batch_may_use_any_skeleton, 12) {
    family f = random_family();
    check_batches(&f, work_on_batch, random_budget(&f));
}

static void place_through_pointer(const skel_cell *cell, void *context SKEL_UNUSED) {
    skel_out(int64_t, cell, 0) = 10 * cell->row + cell->col;
}

typedef struct {
    skel_data *batch;
    int64_t seen[8], count;
} record;

static void record_only_output(int64_t first, void *context) {
    record *const log = context;
    expect_equal(skel_rows(log->batch), 1);
    expect_equal(first, log->count);
    log->seen[log->count++ % LENGTH(log->seen)] = skel_get(int64_t, log->batch, 0);
}

TEST(a_budget_below_one_output_still_makes_progress) {
    skel_data *const counts = container(int16_t, ARRAY(5));
    skel_scatter(counts, ((const int16_t[]){0, 3, 0, 2, 0}));
    record log = {.batch = container(int64_t, ARRAY(0))};
    expect_equal(skel_expand(log.batch, counts, skel_pointer(place_through_pointer),
                             .each_batch = record_only_output, .context = &log, .budget = 1),
                 5);
    expect_bytes(log.seen, ((int64_t[8]){10, 11, 12, 30, 31}), sizeof log.seen);
}
