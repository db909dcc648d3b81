/* The splotch demo's pictures: against the model, against the original's, and the automatic ones.
 */
#include "tests/demos/splotch_model.h"
#include "tests/demos/suites.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOOK(zmin_, zmax_, minrad, smooth, gamma_, contrast_, offset_)                             \
    .zmin = zmin_, .zmax = zmax_, .minrad_pix = minrad, .smooth_factor = smooth, .gamma = gamma_,  \
    .contrast = contrast_, .offset = offset_

static const model_settings CASES[] = {
    {MODEL_DEFAULTS},
    {.is_periodic = true, .has_bars = true, .has_limits = true, LOOK(9, 16, 2, 1, 0.8, 1.1, 0.02)},
    {.is_parallel = true, .uses_asinh = true, LOOK(0, 14, 0.5, 0.3, 1.5, 2, -0.1)},
    {.absorbs = true, .sort_type = 0, MODEL_DEFAULTS},
    {.absorbs = true, .sort_type = 1, MODEL_DEFAULTS},
    {.absorbs = true, .sort_type = 2, MODEL_DEFAULTS},
    {.absorbs = true, .sort_type = 3, MODEL_DEFAULTS},
    {.absorbs = true, .sort_type = 4, MODEL_DEFAULTS}};

static void set_up(const model_settings *settings) {
    write_snapshot("snap_000", (snapshot_form){.format = 2});
    write_parameters(settings);
}

START_TEST(matches_the_model) {
    set_up(&CASES[_i]);
    const outcome result = run_json(1, "splotch test.par");
    ck_assert_str_eq(result.err, "");
    ck_assert_double_eq(number(&result, "particles"), GAS_COUNT + STAR_COUNT);
    expect_close(read_image("out0000.ppm"), model_picture(&CASES[_i]), "the model");
}

static const struct {
    const char *arguments, *path;
} OUTPUTS[] = {{"pictype=0", "out0000.tga"},
               {"pictype=3", "out0000.tga"},
               {"pictype=png", "out0000.png"},
               {"--output named.tga", "named.tga"},
               {"--output named.png", "named.png"}};

START_TEST(all_formats_hold_the_same_bytes) {
    set_up(&CASES[1]);
    run_json(1, "splotch test.par xres=700");
    const rgb_image expected = read_image("out0000.ppm");
    for (int k = 0; k < COUNT(OUTPUTS); k++) {
        run_json(1, "splotch test.par xres=700 %s", OUTPUTS[k].arguments);
        const rgb_image image = read_image(OUTPUTS[k].path);
        ck_assert(image.rows == expected.rows && image.cols == expected.cols);
        ck_assert(!memcmp(image.samples, expected.samples, 3 * (size_t)(image.rows * image.cols)));
        free(image.samples);
    }
    free(expected.samples);
}

START_TEST(very_bright_pixels_stay_white) {
    set_up(&CASES[0]);
    run_json(1, "splotch test.par ptypes=1 palette0=@white size_fix0=30 brightness0=%s",
             (const char *[]){"1e6", "1e38", "1e38 a_eq_e=F"}[_i]);
    const rgb_image image = read_image("out0000.ppm");
    int least = 255;
    for (int k = 0; k < 3 * image.rows * image.cols; k++)
        if (image.samples[k] < least) least = image.samples[k];
    free(image.samples);
    ck_assert_int_eq(least, 255);
}

START_TEST(a_scene_is_its_frames_with_one_read) {
    set_up(&CASES[0]);
    write_text("test.scene",
               "camera_x palette0 color_max0 color_log0\n1 test.pal 1 T\n"
               "5 test.pal 2.5 T\n\n1 test.pal 1 T\n8 @ice 700 F # the last\n1 @ice 1 T\n");
    const outcome scene = run_json(
        1, "splotch test.par scene_file=test.scene scene_start=1 scene_incr=2 last_scene=4");
    ck_assert_double_eq(number(&scene, "frames"), 2);
    ck_assert(access("out0000.ppm", F_OK) && access("out0002.ppm", F_OK));
    run_json(1, "splotch test.par camera_x=5 color_max0=2.5 --output 1.ppm");
    const outcome last = run_json(1, "splotch test.par camera_x=8 palette0=@ice color_max0=700 "
                                     "color_log0=F --output 3.ppm");
    ck_assert_double_eq(number(&scene, "blocks_read"), number(&last, "blocks_read"));
    ck_assert_int_eq(run(1, "cmp 1.ppm out0001.ppm && cmp 3.ppm out0003.ppm").status, 0);
}

START_TEST(a_scene_without_a_heading_changes_snapshots) {
    set_up(&CASES[0]);
    ck_assert_int_eq(run(1, "mkdir -p data/dir004").status, 0);
    write_snapshot("data/dir004/snap_004", (snapshot_form){.format = 1});
    ck_assert_int_eq(run(1, "mkdir data/dir000 && mv snap_000 data/dir000").status, 0);
    write_text("old.scene", "1 2 3 4 5 6 0 0 1 0\n1 2 3 4 5 6 0 0 1 3\n9 -6 7 3 6 4 .25 0 1 7\n");
    const outcome result = run_json(
        1, "splotch test.par scene_file=old.scene datadir=data snapdir=dir snapshot_spacing=4");
    ck_assert_double_eq(number(&result, "blocks_read"), 2 * 7);
    expect_close(read_image("out0002.ppm"), model_picture(&CASES[0]), "the last frame");
}

static const char *const SPREAD_RUNS[] = {
    "test.par a_eq_e=F sort_type=1 colorbar=T scene_file=test.scene",
    "test.par snapshot=split.1.hdf5", "snap_000 ptypes=2 ptype0=1 xres=90",
    "--particles 3000 xres=90"};

START_TEST(ranks_and_threads_give_the_same_bytes) {
    write_snapshot("snap_000", (snapshot_form){.format = 1, .pieces = 4});
    write_snapshot("split", (snapshot_form){.format = 5, .pieces = 2});
    write_parameters(&CASES[0]);
    write_text("test.scene", "palette0 xres\n@ice 70\ntest.pal 131\n");
    const char *arguments = SPREAD_RUNS[_i];
    const outcome one = run_json(1, "env OMP_NUM_THREADS=1 SKEL_ISA=base splotch %s", arguments);
    const outcome many = run_json(most_ranks(), "env OMP_NUM_THREADS=%d splotch %s",
                                  most_ranks() > 1 ? 1 : 3, arguments);
    const outcome threaded = run_json(1, "env OMP_NUM_THREADS=3 splotch %s", arguments);
    expect_same_checksum(&one, &many);
    expect_same_checksum(&one, &threaded);
}

/* Something is bright, little is burnt out, and the corner is empty. */
static void expect_good_exposure(const char *path) {
    const rgb_image image = read_image(path);
    const int pixels = image.rows * image.cols, corner = image.samples[2];
    double lit = 0, bright = 0, burnt = 0;
    for (const uint8_t *p = image.samples; p < image.samples + 3 * pixels; p += 3) {
        lit += p[0] + p[1] + p[2] > 60;
        bright += p[0] > 200 || p[2] > 200;
        burnt += p[0] + p[1] + p[2] > 750;
    }
    free(image.samples);
    ck_assert_msg(lit > 0.03 * pixels && bright > 0 && burnt < 0.01 * pixels && corner < 30,
                  "%s: %g lit, %g bright, %g burnt, corner %d", path, lit, bright, burnt, corner);
}

START_TEST(automatic_settings_are_good_and_can_be_kept) {
    write_snapshot("snap_000", (snapshot_form){.format = 5});
    const outcome chosen = run_json(
        1, "splotch %s xres=128 print_logfile=T",
        (const char *[]){"--particles 5000", "snap_000.hdf5", "snap_000 ptype0=1 ptypes=1"}[_i]);
    expect_good_exposure(_i ? "snap_000_0000.png" : "web_0000.png");
    const outcome again =
        run_json(1, "splotch %s", _i ? "snap_000_0000.log" : "web_0000.log --particles 5000");
    expect_same_checksum(&chosen, &again);
}

/* The true smoothing lengths hold 32 neighbours, and so the two pictures are about as bright. */
START_TEST(estimated_sizes_resemble_true_ones) {
    run_json(1, "splotch --particles 8000 xres=64 ptypes=1 pic_gamma=1 print_logfile=T");
    run_json(1, "splotch web_0000.log --particles 8000 size_label0=@spacing --output guess.png");
    const rgb_image truth = read_image("web_0000.png"), guess = read_image("guess.png");
    double light = 0, error = 0;
    for (int k = 0; k < 3 * truth.rows * truth.cols; k++) {
        light += truth.samples[k];
        error += abs(truth.samples[k] - guess.samples[k]);
    }
    free(truth.samples);
    free(guess.samples);
    ck_assert(error > 0);
    ck_assert_double_lt(error, 0.3 * light);
}

static int brightest_in(const char *path) {
    const rgb_image image = read_image(path);
    int most = 0;
    for (int k = 0; k < 3 * image.rows * image.cols; k++)
        if (image.samples[k] > most) most = image.samples[k];
    free(image.samples);
    return most;
}

START_TEST(a_lone_particle_is_seen) {
    run_json(1, "splotch --particles 1 xres=64 size_label0=@spacing");
    ck_assert_int_gt(brightest_in("web_0000.png"), 200);
}

/* Of the halo particles in a format 1 file, one has fled and one is nowhere. */
START_TEST(runaways_do_not_spoil_the_choices) {
    enum { POINTS = 2000, BYTES = 12 * POINTS };
    const uint32_t head[67] = {256, [2] = POINTS, [65] = 256, BYTES};
    static float points[POINTS][3] = {{1e9f}, {NAN}};
    for (int k = 2; k < POINTS; k++)
        for (int axis = 0; axis < 3; axis++) points[k][axis] = (float)noise(3 * k + axis) / 65536;
    FILE *stream = fopen("cloud", "wb");
    ck_assert(stream && fwrite(head, sizeof head, 1, stream) && fwrite(points, BYTES, 1, stream));
    ck_assert(fwrite(&head[66], 4, 1, stream) && !fclose(stream));
    run_json(1, "splotch cloud xres=64");
    expect_good_exposure("cloud_0000.png");
}

START_TEST(analysis_counts_and_draws_nothing) {
    write_snapshot("snap_000", (snapshot_form){.format = 2, .pieces = 2});
    write_text("look.par", "simtype=2\ninfile=snap_\nAnalyzeSimulationOnly=true\n");
    const outcome result = run_json(1, "splotch look.par");
    ck_assert(number(&result, "gas") == GAS_COUNT && number(&result, "stars") == STAR_COUNT);
    ck_assert_double_eq_tol(number(&result, "lookat_y"), BOX / 2.0, 0.5);
    ck_assert_double_lt(number(&result, "camera_y"), -BOX / 2.0);
    const outcome files = run(1, "ls");
    ck_assert_str_eq(files.out, "look.par\nsnap_000.0\nsnap_000.1\n");
}

static char references[PATH_MAX];

static const struct {
    const char *folder, *name, *arguments;
    int frames;
} ORIGINALS[] = {{"probe", "three", "", 1}, {"small", "far", "snapshot=fmt1_000", 1},
                 {"real", "g2", "", 1},     {"small", "absorb", "", 1},
                 {"small", "far", "", 1},   {"small", "near", "", 1},
                 {"small", "ortho", "", 1}, {"small", "orbit", "", 3}};

START_TEST(matches_the_original) {
    const char *folder = ORIGINALS[_i].folder, *name = ORIGINALS[_i].name;
    run_json(1, "here=$PWD; cd '%s/%s' && splotch %s.par %s outfile=$here/out", references, folder,
             name, ORIGINALS[_i].arguments);
    for (int frame = 0; frame < ORIGINALS[_i].frames; frame++) {
        char ours[32], theirs[2 * PATH_MAX];
        snprintf(ours, sizeof ours, "out%04d.ppm", frame);
        snprintf(theirs, sizeof theirs, "%s/%s/%s%04d.png", references, folder, name, frame);
        expect_close(read_image(ours), read_image(theirs), theirs);
    }
}

START_TEST(real_snapshots_need_no_settings) {
    const char *const files[] = {"g2_000.1", "swift_style.hdf5", "gassphere_littleendian.dat",
                                 "gassphere_bigendian.dat"};
    outcome results[COUNT(files)];
    for (int k = 0; k < COUNT(files); k++) {
        results[k] =
            run_json(1, "splotch '%s/real/%s' xres=96 --output a.png", references, files[k]);
        expect_good_exposure("a.png");
    }
    ck_assert_double_eq(number(&results[0], "particles"), 4039 + 57);
    expect_same_checksum(&results[2], &results[3]);
}

SUITE(splotch) {
    Suite *suite = suite_create("splotch");
    TCase *tests = add_scratch_case(suite, "splotch");
    tcase_add_loop_test(tests, matches_the_model, 0, COUNT(CASES));
    tcase_add_test(tests, all_formats_hold_the_same_bytes);
    tcase_add_loop_test(tests, very_bright_pixels_stay_white, 0, 3);
    tcase_add_test(tests, a_scene_is_its_frames_with_one_read);
    tcase_add_test(tests, a_scene_without_a_heading_changes_snapshots);
    tcase_add_loop_test(tests, ranks_and_threads_give_the_same_bytes, 0, COUNT(SPREAD_RUNS));
    tcase_add_loop_test(tests, automatic_settings_are_good_and_can_be_kept, 0, 3);
    tcase_add_test(tests, estimated_sizes_resemble_true_ones);
    tcase_add_test(tests, a_lone_particle_is_seen);
    tcase_add_test(tests, runaways_do_not_spoil_the_choices);
    tcase_add_test(tests, analysis_counts_and_draws_nothing);

    const char *folder = getenv("TEST_SPLOTCH_PICTURES");
    if (!realpath(folder ? folder : "../shared/data/splotch", references)) {
        puts("skipped: splotch against the original (TEST_SPLOTCH_PICTURES names the folder)");
        return suite;
    }
#ifdef TEST_SANITIZED
    puts("skipped: splotch against the original's larger pictures, too slow with sanitizers");
    tcase_add_loop_test(tests, matches_the_original, 0, 1);
#else
    tcase_add_loop_test(tests, matches_the_original, 0, COUNT(ORIGINALS));
#endif
    tcase_add_test(tests, real_snapshots_need_no_settings);
    return suite;
}
