/* The laser demo against a serial model, and its sweeps and pictures. */
#include "tests/demos/laser_model.h"
#include "tests/demos/suites.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SEED = 77 };

static outcome run_laser(int ranks, const laser *job, const char *more) {
    return run_json(ranks,
                    "laser --size %dx%d --steps %d --lambda %g --tau-a %d --tau-c %d "
                    "--max-photons %d --threshold %d --noise %g --seed %d --output run.csv %s",
                    job->rows, job->cols, job->steps, job->lambda, job->tau_a, job->tau_c,
                    job->max_photons, job->threshold, job->noise, SEED, more);
}

static simulation expect_model(int ranks, const laser *job, const char *more) {
    run_laser(ranks, job, more);
    const simulation expected = simulate(job, SEED);
    const series got = read_series("run.csv", job->steps, job->rows * job->cols);
    for (int t = 0; t < job->steps; t++)
        if (got.photons[t] != expected.totals.photons[t] ||
            got.inversion[t] != expected.totals.inversion[t])
            ck_abort_msg("step %d has %g photons and %g inverted, not %g and %g", t, got.photons[t],
                         got.inversion[t], expected.totals.photons[t],
                         expected.totals.inversion[t]);
    return expected;
}

static void use_threads(const char *threads) {
    ck_assert(!setenv("SKEL_THREADS", threads, 1) && !setenv("SKEL_GRAIN", "0", 1));
}

/* Words in even and odd columns, a ring of registers, a short list and a long one. */
static const laser FORMS[] = {
    {13, 300, 150, 0.02, 180, 10, 10, 1, 0.002}, {23, 131, 150, 0.02, 180, 10, 10, 1, 0.002},
    {23, 70, 150, 0.05, 300, 20, 4, 2, 0.004},   {9, 35, 600, 0.05, 40, 258, 3, 3, 0.004},
    {7, 22, 600, 0.4, 9, 290, 19, 5, 0.05},
};

/* Rows, columns, steps, lambda, tau_a, tau_c, M, threshold and noise. */
static const laser EDGES[] = {
    {1, 1, 200, 0.3, 5, 4, 10, 1, 0.1},
    {2, 2, 200, 0.3, 5, 4, 10, 4, 0.1},
    {3, 3, 200, 0.3, 5, 4, 10, 2, 0.1},
    {1, 2, 200, 0.3, 5, 40, 10, 1, 0.1},
    {9, 8, 1, 0.5, 5, 4, 10, 0, 0.5},
    {9, 8, 50, 0.3, 5, 1, 10, 0, 0.5},
    {9, 8, 50, 0.3, 1, 5, 10, 0, 0.1},
    {9, 8, 50, 0.3, 2, 2, 10, 0, 0.1},
    {9, 8, 50, 0, 7, 5, 10, 1, 0.2},
    {9, 8, 50, 1, 7, 5, 10, 1, 0},
    {9, 8, 80, 1, 3, 12, 1000, 140, 1},
    {9, 8, 80, 0.5, 3, 12, 1000, 256, 1},
    {9, 8, 80, 0.6, 3, 14, 3, 20, 0.6},
    {9, 8, 80, 0.6, 1, 14, 3, 20, 0.6},
    {9, 8, 300, 0.01, 255, 10, 15, 9, 0.01},
    {9, 8, 300, 0.01, 256, 10, 15, 9, 0.01},
    {9, 8, 99, 1, 5, 32, 1000, 300, 0.9},
    {9, 8, 99, 0.5, 5, 33, 64, 270, 0.9},
    {9, 8, 99, 0.5, 1000000, 32767, 64, 9, 0.9},
    {9, 8, 99, 0.5, 1000000, 3, 64, 9, 0.9},
    {9, 7, 99, 0.5, 1000000, 38, 64, 9, 0.9},
    {5, 7, 700, 0.5, 1000000, 300, 64, 9, 0.9},
    {5, 6, 600, 0.3, 60000, 257, 9, 9, 0.1},
    {6, 6, 99, 1, 1, 14, 28, 251, 1},
    {6, 6, 99, 1, 1, 15, 29, 255, 1},
    {8, 8, 4000, 0.002, 3000, 1500, 10, 30, 0.001},
    {8, 8, 3000, 0.01, 2000, 1100, 30, 1, 0.01},
    {8, 8, 2100, 0.02, 50, 8, 10, 1, 0.01},
};

START_TEST(edges_match_the_model) { expect_model(1, &EDGES[_i], ""); }

START_TEST(threads_match_the_model) {
    use_threads((const char *[]){"1", "2", "5"}[_i % 3]);
    expect_model(1, &FORMS[_i / 3], "");
}

START_TEST(ranks_match_the_model) {
    use_threads("2");
    if (_i < COUNT(FORMS))
        expect_model(2 + _i % 2, &FORMS[_i], "");
    else
        expect_model(3, &EDGES[_i - COUNT(FORMS)], "");
}

START_TEST(the_photon_limit_holds) {
    const int lives[] = {8, 8, 8, 30, 30, 90, 300, 300, 300},
              limits[] = {1, 3, 8, 1, 17, 1, 12, 13, 64};
    const laser job = {6, 10, 200, 0.7, 6, lives[_i], limits[_i], 1, 0.6};
    ck_assert_int_eq(expect_model(1, &job, "").most_photons, job.max_photons);
}

static double entropy(const double counts[], int first, int end, int width) {
    double bits = 0;
    for (int t = first; t < end; t++) {
        int alike = 0;
        for (int u = first; u < end; u++) alike += (int)counts[u] / width == (int)counts[t] / width;
        bits += log2((double)(end - first) / alike) / (end - first);
    }
    return bits;
}

/* With 1000 bins, the width for 400 cells would round down to 0. */
START_TEST(entropies_follow_their_definition) {
    const laser job = {20, 20, 300, 0.02, 90, 8, 10, 1, 0.003};
    const series model = simulate(&job, SEED).totals;
    const outcome usual = run_laser(1, &job, ""),
                  own = run_laser(1, &job, "--bins 60 --transient 9");
    ck_assert_double_eq_tol(number(&usual, "h_photons"), entropy(model.photons, 76, 300, 4), 1e-6);
    ck_assert_double_eq_tol(number(&usual, "h_inversion"), entropy(model.inversion, 76, 300, 1),
                            1e-6);
    ck_assert_double_eq_tol(number(&own, "h_photons"), entropy(model.photons, 10, 300, 66), 1e-6);
    ck_assert_double_eq_tol(number(&own, "h_inversion"), entropy(model.inversion, 10, 300, 6),
                            1e-6);
}

START_TEST(frames_show_the_lattice) {
    const laser *job = &FORMS[_i];
    const simulation expected =
        expect_model(_i ? 1 : most_ranks(), job,
                     job->steps > 150 ? "--frames film --frame-every 200"
                                      : "--frames film --frame-every 50 --progress");
    const picture last = read_png("film/000002.png");
    ck_assert(last.rows == job->rows && last.cols == job->cols);
    for (int k = 0; k < job->rows * job->cols; k++)
        ck_assert_int_eq(last.samples[k], expected.last_frame[k]);
    ck_assert(access("film/000000.png", F_OK) == 0 && access("film/000003.png", F_OK) != 0);
}

#define SWEEP "laser --size 24 --steps 120 --noise 0.003 --lambda 0.1:0.3:0.1 --tau-c 2:42:40"

START_TEST(a_sweep_is_its_single_runs) {
    const outcome swept = run_json(1, SWEEP " --output table.csv");
    char expected[MAX_OUTPUT] = "lambda,tau_a,tau_c,max_photons,threshold,noise,photons,inversion,"
                                "h_photons,h_inversion,regime\n";
    for (int k = 0; k < 6; k++) {
        const double lambda = 0.1 * (1 + k % 3);
        const int tau_c = k < 3 ? 2 : 42;
        const outcome one = run_json(1, SWEEP " --lambda %g --tau-c %d", lambda, tau_c);
        const json_value regime = member(&one, "regime");
        const size_t length = strlen(expected);
        snprintf(expected + length, sizeof expected - length,
                 "%g,180,%d,10,1,0.003,%.9g,%.9g,%.9g,%.9g,%.*s\n", lambda, tau_c,
                 number(&one, "photons"), number(&one, "inversion"), number(&one, "h_photons"),
                 number(&one, "h_inversion"), (int)strlen(regime.text) - 2, regime.text + 1);
        if (k == 0) ck_assert_double_eq(number(&swept, "photons"), number(&one, "photons"));
    }
    expect_text("table.csv", expected);
}

START_TEST(a_sweep_is_the_same_on_any_ranks) {
    const outcome alone = run_json(1, SWEEP " --output alone.csv");
    const outcome farmed =
        run_json(2 + _i % 2, SWEEP " --output farmed.csv --progress --group-size %d", 1 + _i / 2);
    expect_same_checksum(&alone, &farmed);
    ck_assert_int_eq(run(1, "cmp alone.csv farmed.csv").status, 0);
}

/* The share of a PNG's pixels, within a band of columns, that are near a colour. */
static double share_near(const char *path, double from, double to, png_color colour) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGB;
    const size_t count = (size_t)image.width * image.height;
    png_color *pixels = calloc(count, sizeof *pixels);
    ck_assert(pixels && png_image_finish_read(&image, NULL, pixels, 0, NULL));
    double near = 0;
    for (size_t k = 0; pixels && k < count; k++) {
        const double x = (double)(k % image.width) / image.width;
        const int distance = abs(pixels[k].red - colour.red) + abs(pixels[k].green - colour.green) +
                             abs(pixels[k].blue - colour.blue);
        near += x >= from && x < to && distance < 40;
    }
    free(pixels);
    return near / ((double)count * (to - from));
}

START_TEST(the_plot_has_both_curves_and_a_label) {
    run_json(most_ranks(), "laser --size 64 --steps 300 --plot run.png");
    ck_assert_double_gt(share_near("run.png", 0.5, 0.9, (png_color){214, 94, 0}), 0.001);
    ck_assert_double_gt(share_near("run.png", 0.5, 0.9, (png_color){0, 115, 179}), 0.001);
    ck_assert_double_gt(share_near("run.png", 0, 0.03, (png_color){26, 26, 26}), 0.001);
    run_json(1, "laser --size 64 --steps 300 --plot run.svg");
    ck_assert_int_eq(run(1, "grep -q glyph run.svg && tail -n 1 run.svg | grep '</svg>'").status,
                     0);
}

START_TEST(the_map_shows_the_regimes) {
    run_json(1, "laser --size 64 --steps 400 --lambda 0:0.2:0.2 --noise 0.002 --plot map.png");
    ck_assert_double_gt(share_near("map.png", 0.2, 0.4, (png_color){51, 51, 61}), 0.6);
    ck_assert_double_gt(share_near("map.png", 0.6, 0.9, (png_color){87, 181, 232}), 0.6);
}

SUITE(laser) {
    Suite *suite = suite_create("laser");
    TCase *tests = add_scratch_case(suite, "laser");
    tcase_add_loop_test(tests, edges_match_the_model, 0, COUNT(EDGES));
    tcase_add_loop_test(tests, threads_match_the_model, 0, 3 * COUNT(FORMS));
    tcase_add_loop_test(tests, the_photon_limit_holds, 0, 9);
    tcase_add_test(tests, entropies_follow_their_definition);
    tcase_add_loop_test(tests, frames_show_the_lattice, 0, 4);
    tcase_add_test(tests, a_sweep_is_its_single_runs);
    tcase_add_test(tests, the_plot_has_both_curves_and_a_label);
    tcase_add_test(tests, the_map_shows_the_regimes);
    if (most_ranks() == 1) return suite;
    tcase_add_loop_test(tests, ranks_match_the_model, 0, COUNT(FORMS) + 3);
    tcase_add_loop_test(tests, a_sweep_is_the_same_on_any_ranks, 0, 3);
    return suite;
}
