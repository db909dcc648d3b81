#include "demos/laser/lattice.h"

#include "demos/laser/singles.h"

#include <math.h>

enum { WORD_BITS = 32, BATCH_STEPS = 1024 };

/* clang-format off */
SKEL_CODE(
SKEL_INLINE laser_counts counts_in(uint32_t left, uint32_t right, laser_rule rule) {
    const laser_counts counts = {
        laser_photons(left, rule) + laser_photons(right, rule),
        (uint32_t)laser_is_inverted(left, rule) + (uint32_t)laser_is_inverted(right, rule)};
    return counts;
}

/* Both counts in one number, which folds much faster than a struct. */
SKEL_INLINE uint64_t packed(laser_counts counts, uint64_t photon_bits) {
    return (uint64_t)counts.inversion << photon_bits | (uint64_t)counts.photons;
})

SKEL_OP(laser_counts, add_counts, (a, b), ((laser_counts){0, 0}), {
    const laser_counts sum = {a.photons + b.photons, a.inversion + b.inversion};
    return sum;
})

SKEL_FN(laser_counts, count_one, (in(uint32_t, cell), param(laser_rule, rule)), {
    return counts_in(cell, 0, rule);
})
SKEL_FN(laser_counts, count_two, (in(uint32_t, a), in(uint32_t, b), param(laser_rule, rule)), {
    return counts_in(a, b, rule);
})
SKEL_FN(uint64_t, pack_one, (in(uint32_t, cell), param(laser_rule, rule), param(uint64_t, bits)), {
    return packed(counts_in(cell, 0, rule), bits);
})
SKEL_FN(uint64_t, pack_two,
        (in(uint32_t, a), in(uint32_t, b), param(laser_rule, rule), param(uint64_t, bits)), {
    return packed(counts_in(a, b, rule), bits);
})
/* clang-format on */

typedef struct laser_form {
    skel_fn (*alone)(uint64_t seed, laser_rule rule);
    skel_fn (*emission)(laser_rule rule);
    skel_fn (*count)(laser_rule rule);
    skel_fn (*pack)(laser_rule rule, uint64_t photon_bits); /* NULL where it would gain little */
} laser_form;

static const laser_form PAIR = {laser_pair_alone, laser_pair_emission, count_two, pack_two};
static const laser_form WORD = {laser_word_alone, laser_word_emission, count_one, pack_one};
static const laser_form REGISTER = {laser_register_alone, laser_register_emission, count_one,
                                    pack_one};
static const laser_form SHORT_LIST = {laser_short_list_alone, laser_short_list_emission, count_one,
                                      NULL};
static const laser_form LONG_LIST = {laser_long_list_alone, laser_long_list_emission, count_one,
                                     NULL};

static uint32_t bits_for(uint64_t largest) { return 64 - (uint32_t)__builtin_clzll(largest | 1); }

uint32_t laser_capacity(laser_model model) {
    return model.max_photons < 2 * model.tau_c ? model.max_photons : 2 * model.tau_c;
}

static laser_rule rule_for(laser_model model, uint32_t slots) {
    const uint32_t one = 1u << 2 * slots, tick = one << bits_for(laser_capacity(model));
    return (laser_rule){.pump_odds = (uint32_t)llround(0x1p31 * model.lambda),
                        .noise_odds = (uint32_t)llround(0x1p31 * model.noise),
                        .pump_from = (uint32_t)llround(0x1p31 * model.noise * (1 - model.lambda)),
                        .slot_mask = one - 1,
                        .count_mask = tick - one,
                        .count_shift = 2 * slots,
                        .photon = one + one / 4,
                        .full = laser_capacity(model) * one,
                        .tick = tick,
                        .pumped = model.tau_a * tick,
                        .tau_c = model.tau_c,
                        .threshold = model.threshold};
}

static const laser_form *form_for(laser_model model, int64_t cols) {
    /* The test for inversion needs room for a life of 2. */
    const uint32_t bits = bits_for(model.tau_a | 2) + bits_for(laser_capacity(model));
    if (bits + 2 * model.tau_c <= WORD_BITS) return cols % 2 ? &WORD : &PAIR;
    if (model.tau_c <= LASER_REGISTER_LIFE) return &REGISTER;
    return model.max_photons <= LASER_SHORT_LIST ? &SHORT_LIST : &LONG_LIST;
}

laser_lattice laser_new(int64_t rows, int64_t cols, laser_model model, uint64_t seed) {
    const laser_form *form = form_for(model, cols);
    skel_data *words = skel_matrix(uint32_t, rows, form == &PAIR ? cols / 2 : cols);
    laser_lattice lattice = {{words}, .cols = cols, .form = form, .seed = seed};
    if (form == &PAIR) lattice.words[1] = skel_like(uint32_t, words);
    if (form == &REGISTER) lattice.stores = skel_like(laser_register, words);
    if (form == &SHORT_LIST) lattice.stores = skel_like(laser_short_list, words);
    if (form == &LONG_LIST) lattice.stores = skel_like(laser_long_list, words);
    lattice.rule = rule_for(model, lattice.stores ? 1 : model.tau_c);
    return lattice;
}

skel_data *laser_second_field(const laser_lattice *lattice) {
    return lattice->stores ? lattice->stores : lattice->words[1];
}

void laser_free(laser_lattice *lattice) {
    skel_free(lattice->words[0]);
    skel_free(laser_second_field(lattice));
}

static void iterate(laser_lattice *lattice, int64_t steps, const skel_series_spec *series) {
    const laser_form *form = lattice->form;
    skel_iterate(
        skel_fields(lattice->words[0], laser_second_field(lattice)),
        skel_chain(form->alone(lattice->seed, lattice->rule), form->emission(lattice->rule)), steps,
        .border = SKEL_WRAP, .first_step = lattice->steps, .series = series);

    lattice->steps += steps;
}

void laser_advance(laser_lattice *lattice, int64_t steps, laser_counts series[]) {
    const laser_form *form = lattice->form;
    const laser_rule rule = lattice->rule;
    const uint64_t cells = (uint64_t)(skel_rows(lattice->words[0]) * lattice->cols);
    const uint32_t photon_bits = bits_for(cells * laser_photons(rule.full, rule));
    if (!form->pack || photon_bits + bits_for(cells) > 64) {
        iterate(lattice, steps, skel_series(series, add_counts, form->count(rule)));
        return;
    }
    const uint64_t inverted = UINT64_C(1) << photon_bits;
    for (int64_t done = 0; done < steps; done += BATCH_STEPS) {
        const int64_t count = steps - done < BATCH_STEPS ? steps - done : BATCH_STEPS;
        uint64_t sums[BATCH_STEPS];
        iterate(lattice, count, skel_series(sums, skel_sum, form->pack(rule, photon_bits)));
        for (int64_t k = 0; k < count; k++)
            series[done + k] =
                (laser_counts){(int64_t)(sums[k] % inverted), (int64_t)(sums[k] / inverted)};
    }
}
