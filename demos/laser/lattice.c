#include "demos/laser/lattice.h"

#include "demos/laser/general.h"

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

SKEL_FN(laser_counts, count_pair, (in(uint32_t, a), in(uint32_t, b), param(laser_rule, rule)), {
    return counts_in(a, b, rule);
})
SKEL_FN(uint64_t, pack_pair,
        (in(uint32_t, a), in(uint32_t, b), param(laser_rule, rule), param(uint64_t, bits)), {
    return packed(counts_in(a, b, rule), bits);
})
/* clang-format on */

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
                        .threshold = model.threshold};
}

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }

laser_lattice laser_new(int64_t rows, int64_t cols, laser_model model, uint64_t seed) {
    /* The test for inversion needs room for a life of 2. */
    const uint32_t taken = bits_for(model.tau_a | 2) + bits_for(laser_capacity(model));
    const uint32_t slots = (uint32_t)lesser(model.tau_c, (WORD_BITS - taken) / 2);
    laser_lattice lattice = {
        .model = model, .cols = cols, .rule = rule_for(model, slots), .seed = seed};
    for (int side = 0; side < 2; side++) {
        lattice.words[side] = skel_matrix(uint32_t, rows, (cols + 1) / 2);
        lattice.waiting[side] =
            waiting_new(lattice.words[side], slots, model.tau_c, laser_capacity(model));
    }
    return lattice;
}

int laser_fields(const laser_lattice *lattice, skel_data *fields[LASER_MAX_FIELDS]) {
    int count = 2;
    for (int side = 0; side < 2; side++) {
        const laser_waiting *waiting = &lattice->waiting[side];
        fields[side] = lattice->words[side];
        for (int k = 0; k < LASER_MAX_REGISTERS && waiting->registers[k]; k++)
            fields[count++] = waiting->registers[k];
        if (waiting->lists) fields[count++] = waiting->lists;
    }
    return count;
}

void laser_free(laser_lattice *lattice) {
    skel_data *fields[LASER_MAX_FIELDS];
    for (int k = laser_fields(lattice, fields); k-- > 0;) skel_free(fields[k]);
}

/* Takes up to `steps`, and returns how many. It stops where waiting photons are exchanged. */
static int64_t iterate(laser_lattice *lattice, int64_t steps, const skel_series_spec *series) {
    const int64_t cols = lattice->cols, leeway = waiting_leeway(lattice->waiting, lattice->steps);
    const laser_rule rule = lattice->rule;
    const uint64_t seed = lattice->seed;
    const skel_fn step =
        cols % 2 == 0 && laser_capacity(lattice->model) <= LASER_FEW_PHOTONS
            ? skel_chain(laser_pair_alone(seed, rule), laser_pair_emission(rule))
            : skel_chain(laser_left_alone(seed, cols, rule), laser_right_alone(cols, rule),
                         laser_general_emission(rule));
    steps = lesser(steps, leeway);
    skel_iterate(skel_fields(lattice->words[0], lattice->words[1]), step, steps,
                 .border = SKEL_WRAP, .first_step = lattice->steps, .series = series);
    lattice->steps += steps;
    for (int side = 0; side < 2 && steps == leeway; side++)
        waiting_exchange(&lattice->waiting[side], lattice->words[side], lattice->steps);
    return steps;
}

void laser_advance(laser_lattice *lattice, int64_t steps, laser_counts series[]) {
    const laser_rule rule = lattice->rule;
    const uint64_t cells = (uint64_t)(skel_rows(lattice->words[0]) * lattice->cols);
    const uint32_t photon_bits = bits_for(cells * laser_photons(rule.full, rule));
    if (photon_bits + bits_for(cells) > 64) {
        for (int64_t done = 0; done < steps;)
            done += iterate(lattice, steps - done,
                            skel_series(series + done, add_counts, count_pair(rule)));
        return;
    }
    const uint64_t inverted = UINT64_C(1) << photon_bits;
    for (int64_t done = 0; done < steps;) {
        uint64_t sums[BATCH_STEPS];
        const int64_t count = iterate(lattice, lesser(steps - done, BATCH_STEPS),
                                      skel_series(sums, skel_sum, pack_pair(rule, photon_bits)));
        for (int64_t k = 0; k < count; k++)
            series[done++] =
                (laser_counts){(int64_t)(sums[k] % inverted), (int64_t)(sums[k] / inverted)};
    }
}
