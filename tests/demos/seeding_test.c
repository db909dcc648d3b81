/* The seeding demo against the direct finder, and against ACTS. */
#include "tests/demos/seeding_model.h"
#include "tests/demos/suites.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#ifdef TEST_SANITIZED
enum { RANDOM_CASES = 12, GENERATED_HITS = 1000 };
#else
enum { RANDOM_CASES = 100, GENERATED_HITS = 6000 };
#endif

static skel_random source;
static int draws;

static float between(float low, float high) {
    return low + (high - low) * skel_uniform(source, draws++);
}

/* Mostly `usual`, and otherwise one of the others. */
static float pick(float usual, const float *others, int count) {
    return between(0, 1) < 0.6f ? usual : others[(int)between(0, (float)count)];
}
#define VARY(value, ...)                                                                           \
    ((value) = (__typeof__(value))pick((float)(value), (const float[]){__VA_ARGS__},               \
                                       COUNT(((const float[]){__VA_ARGS__}))))

static seeding_parameters random_parameters(void) {
    seeding_parameters p = STANDARD_PARAMETERS;
    VARY(p.pt_min, 200, 400, 2000);
    VARY(p.pt_cap, 700, 10000);
    VARY(p.field, 0.00208f, 0.0005f);
    VARY(p.beam_x, 0, 3.3f);
    VARY(p.beam_y, 0, -2.1f);
    VARY(p.r_max, 125, 300, 600);
    VARY(p.z_min, -300, -1000);
    VARY(p.z_max, 350, 2000);
    VARY(p.phi_min, -3.1f, -3);
    VARY(p.phi_max, 3.1f, 3);
    VARY(p.dr_min, 0, 0.5f, 20);
    VARY(p.dr_max, 60, 270);
    VARY(p.cot_max, 1.5f, 100);
    VARY(p.z0_min, -40, -1e4f);
    VARY(p.z0_max, 60, 1e4f);
    VARY(p.d0_max, 1, 50, 1e4f);
    VARY(p.sigmas, 0, 0.3f, 5, 40);
    VARY(p.material, 0.001f, 0.5f);
    VARY(p.curvature_window, 0, 0.0003f, 1);
    VARY(p.impact_cost, 0, 0.1f, 30, -2);
    VARY(p.bonus, 0, 0.3f, 1000, -50);
    VARY(p.dr_filter, 0, 1, 40);
    VARY(p.most_bonuses, 0, 1, 5, 1e9f);
    VARY(p.keep, 0, 2, 15, 16, 100, 1e9f);
    p.atlas = between(0, 1) < 0.5f;
    return p;
}

/* A jet of rough tracks, often across the seam of the azimuth, so that few hits make many triplets.
   Some hits are there twice, or have errors far from their neighbours'. */
static hit_list random_hits(size_t count) {
    const float axis = between(0, 1) < 0.5f ? 3.14f : between(-3, 3), width = between(0.02f, 0.4f);
    const float tilt = between(-3, 3), fan = between(0.02f, 1.5f), blur = between(0, 0.3f);
    hit_list hits = {0};
    while (hits.count < count) {
        const float phi = axis + between(-width, width), cot = tilt + between(-fan, fan);
        const float bend = between(-8e-4f, 8e-4f), impact = between(-3, 3), z0 = between(-30, 30);
        for (int layer = 1; layer <= 7; layer++) {
            const float r = 25 * (float)layer + between(-9, 9), angle = phi + bend * r + impact / r;
            seeding_hit hit = {r * cosf(angle), r * sinf(angle),
                               z0 + cot * r + between(-blur, blur), 0.013f, 0.4f};
            if (between(0, 1) < 0.1f) VARY(hit.variance, 0, -1, 2, 600, 1e30f);
            VARY(hit.width, 0, 0.1f, 0.8f);
            do DIRECT_PUSH(hits, hit);
            while (between(0, 1) < 0.05f);
        }
    }
    return hits;
}

static void use(const char *name, const char *value) { ck_assert(!setenv(name, value, 1)); }

static size_t expect_random_case(int number, int ranks) {
    source = skel_random_for(5, 0, number);
    const seeding_parameters p = random_parameters();
    const hit_list hits =
        random_hits((size_t)between(100, p.keep > 100 || p.most_bonuses > 5 ? 160 : 400));
    write_hits("event.txt", hits);
    use("SKEL_GRAIN", "0");
    use("SKEL_THREADS", (const char *[]){"1", "2", "3", "1"}[number % 4]);
    use("SKEL_ISA", (const char *[]){"auto", "avx2", "base"}[number % 3]);
    const size_t seeds = expect_model_seeds(ranks, &p, hits, number % 5 ? "" : "--memory 0.002");
    free(hits.at);
    return seeds;
}

START_TEST(random_cases_match_the_model) {
    int with_seeds = 0;
    for (int k = 0; k < RANDOM_CASES; k++) {
        draws = 0;
        with_seeds += expect_random_case(k, 1) > 20;
    }
    ck_assert_int_gt(with_seeds, RANDOM_CASES * 3 / 4);
}

START_TEST(ranks_match_the_model) { ck_assert_uint_gt(expect_random_case(1008 + _i, _i), 20); }

static size_t expect_seeds_of(const seeding_parameters *p, hit_list hits, int ranks) {
    write_hits("event.txt", hits);
    const size_t seeds = expect_model_seeds(ranks, p, hits, "--picture event.svg");
    free(hits.at);
    return seeds;
}

START_TEST(hits_may_lie_on_the_axes_and_far_away) {
    seeding_parameters p = STANDARD_PARAMETERS;
    p.beam_x = p.beam_y = 0;
    hit_list hits = {0};
    const float directions[][2] = {{-1, 0}, {-1, -0.0f}, {0, 1},    {1, 0},
                                   {0, -1}, {0, 0},      {1e36f, 1}};
    for (int k = 0; k < 5 * COUNT(directions); k++) {
        const float r = 40 * (float)(k % 5), *direction = directions[k / 5];
        DIRECT_PUSH(hits, (seeding_hit){r * direction[0], r * direction[1], 0, 0, 0});
    }
    ck_assert_uint_gt(expect_seeds_of(&p, hits, 1), 10);
}

/* These triplets are bent by a right angle, and pass only because a variance rounds below zero. */
START_TEST(the_window_allows_for_negative_variances) {
    seeding_parameters p = STANDARD_PARAMETERS;
    p.pt_min = 5000;
    p.r_max = p.dr_max = p.z_max = p.z0_max = 1e4f;
    p.z0_min = -1e4f;
    hit_list hits = {0};
    DIRECT_PUSH(hits, (seeding_hit){5000, -0.5f, 0, 1e6f, 0});
    for (int k = 0; k < 20; k++)
        DIRECT_PUSH(hits,
                    (seeding_hit){(k % 2 ? 1000 : 9000) + 0.03f * (float)k, -0.5f, 4000, 0, 0});
    ck_assert_uint_gt(expect_seeds_of(&p, hits, 1), 0);
}

START_TEST(there_may_be_fewer_hits_than_ranks) {
    const outcome result = run_json(_i ? most_ranks() : 1,
                                    "seeding --generate %d --output seeds --picture event.svg", _i);
    expect_member(&result, "seeds", "0");
    expect_member(&result, "efficiency", "null");
    expect_text("seeds", "");
}

START_TEST(a_generated_event_reads_back_and_ignores_the_budget) {
    const outcome made = run_json(
        1, "seeding --generate %d --save-event event.txt --save-truth truth.gz --picture a.png",
        GENERATED_HITS);
    const hit_list hits = read_hits("event.txt");
    ck_assert_uint_eq(hits.count, GENERATED_HITS);
    expect_model_seeds(1, &STANDARD_PARAMETERS, hits, "");
    free(hits.at);
    ck_assert_double_gt(number(&made, "efficiency"), 0.9);
    ck_assert_double_lt(number(&made, "fake_rate"), 0.3);

    const outcome again =
        run_json(most_ranks(),
                 "seeding event.txt --truth truth.gz --memory 0.03 --progress --picture b.png");
    expect_same_checksum(&made, &again);
    expect_member(&again, "efficiency", member(&made, "efficiency").text);
    expect_member(&again, "fake_rate", member(&made, "fake_rate").text);
    ck_assert_int_eq(run(1, "cmp a.png b.png && gzip -t truth.gz").status, 0);
    const outcome other = run_json(1, "seeding --generate %d --seed 2", GENERATED_HITS);
    ck_assert_str_ne(member(&other, "checksum").text, member(&made, "checksum").text);
}

static char references[PATH_MAX];

static const struct {
    const char *options, *comparison;
} REFERENCE_CASES[] = {
    {"tiny.txt", "cmp seeds.txt acts/tiny.seeds"},
    {"ev5k.txt", "cmp seeds.txt acts/ev5k.seeds"},
    {"ev5k.txt --set atlas=0", "cmp seeds.txt acts/ev5k.atlas0.seeds"},
#ifndef TEST_SANITIZED
    {"ev100k.txt.gz",
     "gzip -dc acts/ev100k.seeds.gz >hits && cut -d' ' -f1-3 seeds.txt | cmp - hits"},
#endif
};

START_TEST(seeds_are_those_of_acts) {
    ck_assert_int_eq(symlink(references, "acts"), 0);
    run_json(1, "seeding acts/%s --output seeds.txt", REFERENCE_CASES[_i].options);
    ck_assert_int_eq(run(1, "%s", REFERENCE_CASES[_i].comparison).status, 0);
}

SUITE(seeding) {
    Suite *suite = suite_create("seeding");
    TCase *tests = add_scratch_case(suite, "seeding");
    tcase_add_test(tests, random_cases_match_the_model);
    tcase_add_loop_test(tests, ranks_match_the_model, 2, most_ranks() + 1);
    tcase_add_test(tests, hits_may_lie_on_the_axes_and_far_away);
    tcase_add_test(tests, the_window_allows_for_negative_variances);
    tcase_add_loop_test(tests, there_may_be_fewer_hits_than_ranks, 0, 2);
    tcase_add_test(tests, a_generated_event_reads_back_and_ignores_the_budget);
    const char *folder = getenv("TEST_SEEDING_EVENTS");
    if (realpath(folder ? folder : "../shared/data/seeding", references))
        tcase_add_loop_test(tests, seeds_are_those_of_acts, 0, COUNT(REFERENCE_CASES));
    else
        puts("skipped: seeding against ACTS's seeds (TEST_SEEDING_EVENTS names their folder)");
    return suite;
}
