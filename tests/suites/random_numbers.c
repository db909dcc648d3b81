/* random(r): its known answers, its keys and its distributions. */
#include "tests/support/twin.h"
#include <math.h>

/* From Random123's list of known answers. */
static const struct {
    int rounds;
    skel_words counter, key, result;
} known[] = {{13, {0, 0}, {0, 0}, {0x9d1c5ec6, 0x8bd50731}},
             {13, {~0u, ~0u}, {~0u, ~0u}, {0xfd36d048, 0x2d17272c}},
             {13, {0x243f6a88, 0x85a308d3}, {0x13198a2e, 0x03707344}, {0xba3e4725, 0xf27d669e}},
             {20, {0, 0}, {0, 0}, {0x6b200159, 0x99ba4efe}},
             {20, {~0u, ~0u}, {~0u, ~0u}, {0x1cb996fc, 0xbb002be7}},
             {20, {0x243f6a88, 0x85a308d3}, {0x13198a2e, 0x03707344}, {0xc4923a9c, 0x483df7a0}}};

SKEL_FN(skel_words, encrypt,
        (param(skel_words, key), param(skel_words, counter), param(int, rounds)),
        { return skel_threefry(key, counter, rounds); })

TEST(threefry_gives_the_known_answers) {
    skel_data *const words = container(skel_words, ARRAY(40));
    for (int k = 0; k < LENGTH(known); k++) {
        skel_map(words, encrypt(known[k].key, known[k].counter, known[k].rounds));
        expect_bytes(&skel_get(skel_words, words, 7), &known[k].result, sizeof(skel_words));
    }
}

SKEL_CODE(static inline float every_draw(skel_random r) {
    return skel_uniform(r, 0) + 2 * skel_uniform(r, 3) + skel_normal(r, 1) +
           (float)skel_uniform_double(r, 0);
})
SKEL_FN(float, diffuse, (around(float, u, 0, 1), random(r)),
        { return 0.5f * (skel_at(u, -1) + skel_at(u, 1)) + every_draw(r); })

PROPERTY(draws_depend_on_seed_step_and_wrapped_index_alone, 80) {
    twin *const u = random_twin(SKEL_FLOAT, random_shape(random_dims(), 6000));
    const uint64_t seed = (uint64_t)random_bits() << 32 | 5;
    const int64_t first = (int64_t)random_between(0, 3) << 31;
    const int steps = random_between(1, 9);
    skel_iterate(u->data, diffuse(seed), steps, .border = SKEL_WRAP, .first_step = first);
    for (int step = 0; step < steps; step++) {
        double *const next = scratch(double, u->count);
        for (int64_t k = 0; k < u->count; k++) {
            const double *const row = u->cells + k / u->cols * u->cols;
            const int64_t j = k % u->cols + u->cols;
            next[k] = 0.5f * ((float)row[(j - 1) % u->cols] + (float)row[(j + 1) % u->cols]) +
                      every_draw(skel_random_for(seed, first + step, k));
        }
        u->cells = next;
    }
    expect_match(u);
}

#ifdef TEST_SANITIZED
enum { SAMPLES = 1 << 14 };
#else
enum { SAMPLES = 1 << 20 };
#endif

typedef double statistic(skel_random r, skel_random next_cell, skel_random next_step,
                         skel_random next_seed);

/* Within five standard errors. */
static void expect_mean(statistic *of, double mean, double variance, const char *what) {
    double sum = 0;
    for (int64_t k = 0; k < SAMPLES; k++)
        sum += of(skel_random_for(1, 0, k), skel_random_for(1, 0, k + 1), skel_random_for(1, 1, k),
                  skel_random_for(2, 0, k));
    expect_at(HERE, fabs(sum / SAMPLES - mean) < 5 * sqrt(variance / SAMPLES),
              "the mean of %s is %g, not %g", what, sum / SAMPLES, mean);
}

/* clang-format off */
#define FOR_STATISTICS(apply)                                                                      \
    apply(uniform, skel_uniform(r, 0), 0.5, 1 / 12.0)                                              \
    apply(rare, skel_uniform(r, 1) < 0.001f, 0.001, 0.001)                                         \
    apply(fine, fmod(skel_uniform_double(r, 0) * 0x1p40, 1), 0.5, 1 / 12.0)                        \
    apply(normal, skel_normal(r, 0), 0, 1)                                                         \
    apply(square, pow(skel_normal(r, 0), 2), 1, 2)                                                 \
    apply(fourth, pow(skel_normal(r, 0), 4), 3, 96)                                                \
    apply(tail, skel_normal(r, 0) > 3, 0.0013499, 0.00135)                                         \
    apply(draws, skel_uniform(r, 0) * skel_uniform(r, 2), 0.25, 7 / 144.0)                         \
    apply(kinds, skel_normal(r, 0) * skel_uniform(r, 0), 0, 1 / 3.0)                               \
    apply(cells, skel_normal(r, 0) * skel_normal(next_cell, 0), 0, 1)                              \
    apply(steps, skel_normal(r, 0) * skel_normal(next_step, 0), 0, 1)                              \
    apply(seeds, skel_normal(r, 0) * skel_normal(next_seed, 0), 0, 1)
#define DEFINE_STATISTIC(name, value, mean, variance)                                              \
    static double name##_of(skel_random r, skel_random next_cell SKEL_UNUSED,                      \
        skel_random next_step SKEL_UNUSED, skel_random next_seed SKEL_UNUSED) { return value; }
#define EXPECT_STATISTIC(name, value, mean, variance) expect_mean(name##_of, mean, variance, #value);
FOR_STATISTICS(DEFINE_STATISTIC)
/* clang-format on */

TEST(draws_have_their_distributions_and_are_uncorrelated) {
    if (skel_rank() > 0) return;
    FOR_STATISTICS(EXPECT_STATISTIC)
}

TEST(the_portable_logarithm_is_within_three_units_of_rounding) {
    for (int k = -30000; k <= 30000; k++) {
        const float x = expf((float)k * (float)(k % 3 ? 0.0029 : 1e-5));
        expect(fabs(skel_portable_log(x) - log((double)x)) <= 0x3p-24 * fabs(log((double)x)));
    }
}
