/* The rsim demo against a serial model, the laws of radiosity and a reference run. */
#include "tests/demos/rsim_model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef TEST_SANITIZED
enum { ROOM_CUTS = 2, ROOM_TRIANGLES = 100 };
#else
enum { ROOM_CUTS = 3, ROOM_TRIANGLES = 700 };
#endif

static const double ORIGIN[3], X[3] = {1, 0, 0}, Y[3] = {0, 1, 0};
static triangle_list list;

/* At the tolerances for K in half precision. */
static void expect_tables(const rsim_tables *got, const rsim_tables *expected) {
    const int n = expected->count;
    ck_assert(got->count == n && got->steps == expected->steps);
    ck_assert_double_lt(relative_error(got->area, expected->area, n), 1e-6);
    ck_assert_double_lt(relative_error(got->row_sum, expected->row_sum, n), 1e-3);
    ck_assert_double_lt(relative_error(got->total, expected->total, n), 1e-3);
    ck_assert_double_lt(relative_error(got->power, expected->power, got->steps), 1e-3);
    int same = 0;
    for (int k = 0; k < n; k++)
        same += fabs(got->distance[k] - expected->distance[k]) < 1e-4 &&
                got->first_lit[k] == expected->first_lit[k];
    ck_assert_double_ge(same, 0.99 * n);
}

/* A room with a solid cube that hides a triangle, and a slanted sheet. */
static void furnish(void) {
    add_cube(&list, ORIGIN, 2, ROOM_CUTS);
    add_cube(&list, (double[]){0.93, 1.21, 1.1}, -0.57, ROOM_CUTS - 1);
    add_quad(&list, (double[]){1.2, 0.3, 0.2}, (double[]){0.5, 0.3, 0.1}, (double[]){0, 0.6, 1.1},
             2);
    add_quad(&list, (double[]){0.5, 0.8, 0.7}, (double[]){0.2, 0, 0}, (double[]){0, 0.2, 0.1}, 1);
    list.count--;
}

/* From full blocks, with a ring that wraps round or is cut short, to blocks of one step. */
static const rsim_settings RUNS[] = {{0.0213, 0.7, 230, 3, 4, 5, 1},
                                     {0.0107, 1, 111, 50, 1, 3, 2},
                                     {0.1013, 0.9, 70, 17, 9, 19, 3},
                                     {5, 0.5, 21, 0, 2, 1, 4}};

START_TEST(matches_the_model) {
    const rsim_settings s = RUNS[_i];
    furnish();
    write_obj("room.obj", &list, 1);
    const rsim_tables got =
        run_rsim(_i == 0 ? most_ranks() : 1,
                 "room.obj --step-length %g --reflectivity %g --steps %d --source %d --pulse %d "
                 "--rays %d --seed %d --responses b.npy",
                 s.step_length, s.reflectivity, s.steps, s.source, s.pulse, s.rays, s.seed);
    const int cells = list.count * s.steps;
    double b[cells];
    float saved[cells];
    const rsim_tables expected = model_rsim(&list, s, b);
    expect_tables(&got, &expected);
    ck_assert(got.first_lit[list.count - 1] == -1 && got.distance[list.count - 1] == 0);
    read_npy("b.npy", "<f4", list.count, s.steps, saved);
    for (int k = 0; k < cells; k++)
        if (fabs(saved[k] - b[k]) > 5e-3 * b[k] + 1e-7 || (b[k] == 0 && saved[k] != 0))
            ck_abort_msg("B of %d in step %d is %g, not %g", k / s.steps, k % s.steps, saved[k],
                         b[k]);
}
END_TEST

/* Pairs of small squares face each other through a large one, and all are parallel. */
START_TEST(a_thin_sheet_lets_nothing_through) {
    add_quad(&list, (double[]){-1, -1, 0.0123}, (double[]){3, 0, 0}, (double[]){0, 3, 0}, 4);
    add_quad(&list, (double[]){0, 0, -0.77 - 0.013 * _i}, X, Y, 4);
    add_quad(&list, (double[]){0, 0, 0.31 + 0.017 * _i}, Y, X, 4);
    add_quad(&list, (double[]){0, 0, -1}, Y, X, 4);
    write_obj("s.obj", &list, 1);
    const rsim_tables got = run_rsim(1, "s.obj --source 0 --steps 1");
    ck_assert(got.row_sum[64] > 0 && sum_of(got.row_sum + 32, 32) == 0);
}
END_TEST

START_TEST(units_change_nothing) {
    furnish();
    write_obj("m.obj", &list, 1);
    write_obj("mm.obj", &list, 1000);
    const char *run = "rsim --source 3 --steps 90";
    const outcome metres = run_json(1, "%s m.obj --step-length 0.03", run);
    const outcome millimetres = run_json(1, "%s mm.obj --step-length 30", run);
    const outcome scaled = run_json(1, "%s mm.obj --step-length 0.03 --scale 0.001", run);
    expect_same_checksum(&metres, &millimetres);
    expect_same_checksum(&metres, &scaled);
}
END_TEST

START_TEST(files_are_the_same_everywhere) {
    static const char *const SETTINGS[][2] = {{"1", "base"}, {"3", "avx2"}, {"2", NULL}};
    for (int k = 0; k < COUNT(SETTINGS); k++) {
        ck_assert(!setenv("SKEL_THREADS", SETTINGS[k][0], 1) && !setenv("SKEL_GRAIN", "0", 1));
        ck_assert(SETTINGS[k][1] ? !setenv("SKEL_ISA", SETTINGS[k][1], 1) : !unsetenv("SKEL_ISA"));
        ck_assert_int_eq(run(1, "mkdir %d", k).status, 0);
        const outcome result =
            run_json(k < most_ranks() ? k + 1 : 1,
                     "rsim --synthetic %d --steps 120 --step-length 0.05 --output %d/run "
                     "--responses %d/b.npy "
                     "--picture %d/d.png --frames %d/frames --frame-every 50 --size 30x40 %s",
                     ROOM_TRIANGLES, k, k, k, k, k == 1 ? "--progress" : "");
        ck_assert(number(&result, "rows") == ROOM_TRIANGLES && number(&result, "near_pairs") > 0);
        ck_assert_int_eq(run(1, "test -s %d/frames/000002.png && diff -r 0 %d", k, k).status, 0);
    }
}
END_TEST

/* A lit square in front of a dark one, which is larger. */
START_TEST(pictures_show_the_nearest_front) {
    add_quad(&list, (double[]){0, 0, 1}, X, Y, 1);
    add_quad(&list, (double[]){-2, -2, 0}, (double[]){4, 0, 0}, (double[]){0, 4, 0}, 1);
    add_quad(&list, (double[]){-2, -2, 2}, (double[]){0, 4, 0}, (double[]){4, 0, 0}, 1);
    write_obj("s.obj", &list, 1);
    run_json(1, "rsim s.obj --source 0 --steps 2 --eye 0,0,11 --look-at 0,0,0 --size 70x100 "
                "--picture d.png --frames f --frame-every 1");
    for (int k = 0; k < 2; k++) {
        const picture image = read_png(k ? "f/000001.png" : "d.png");
        ck_assert(image.rows == 70 && image.cols == 100);
        const uint16_t(*level)[100] = (const uint16_t(*)[100])image.samples;
        ck_assert_int_gt(level[33][57], 240);
        ck_assert(level[27][52] < 50 && level[40][57] < 50 && level[40][40] > 30);
        ck_assert_int_eq(level[35][20], 0);
    }
}
END_TEST

#ifndef TEST_SANITIZED
static char references[4096];

static void expect_near(double got, double expected, double tolerance) {
    ck_assert_double_eq_tol(got, expected, tolerance * expected);
}

/* Two unit squares, of which the second faces the first or stands on its edge. */
static const struct {
    double gap, factor, tolerance;
} SQUARES[] = {
    {1, 0.199825, 0.005}, {2, 0.068590, 0.01}, {0.5, 0.415253, 0.01}, {0, 0.200044, 0.02}};

START_TEST(form_factors_of_squares) {
    add_quad(&list, ORIGIN, X, Y, 8);
    if (SQUARES[_i].gap > 0)
        add_quad(&list, (double[]){0, 0, SQUARES[_i].gap}, Y, X, 8);
    else
        add_quad(&list, ORIGIN, (double[]){0, 0, 1}, X, 8);
    write_obj("s.obj", &list, 1);
    const rsim_tables got = run_rsim(1, "s.obj --source 0 --steps 1");
    expect_near(sum_of(got.row_sum, 128) / 128, SQUARES[_i].factor, SQUARES[_i].tolerance);
}
END_TEST

START_TEST(a_closed_cube_keeps_its_light) {
    add_cube(&list, ORIGIN, 1, 8);
    write_obj("s.obj", &list, 1);
    const rsim_tables got =
        run_rsim(1, "s.obj --source 72 --steps 400 --pulse 400 --step-length 0.0317");
    expect_near(sum_of(got.row_sum, got.count) / got.count, 1, 0.01);
    expect_near(got.power[399], got.area[72] / (1 - 0.5), 0.02);
}
END_TEST

enum { SPHERE_CUTS = 10, SPHERE = 12 * SPHERE_CUTS * SPHERE_CUTS, SOURCE = 110 };

static void make_sphere(double radius) {
    add_cube(&list, (double[]){-1, -1, -1}, 2, SPHERE_CUTS);
    for (int k = 0; k < 3 * SPHERE; k++) {
        double *p = list.corner[k / 3][k % 3];
        const double length = hypot(hypot(p[0], p[1]), p[2]);
        for (int x = 0; x < 3; x++) p[x] *= radius / length;
    }
}

static double distance_to_source(int k) {
    double square = 0;
    for (int x = 0; x < 3; x++) {
        double gap = 0;
        for (int c = 0; c < 3; c++) gap += (list.corner[k][c][x] - list.corner[SOURCE][c][x]) / 3;
        square += gap * gap;
    }
    return sqrt(square);
}

/* The first light is rho K A, where K is the same for all pairs. */
START_TEST(light_decays_in_a_sphere) {
    make_sphere(10);
    write_obj("s.obj", &list, 1);
    const rsim_tables got = run_rsim(1,
                                     "s.obj --source %d --steps 600 --pulse 1 --step-length 0.5 "
                                     "--reflectivity 0.8 --responses b.npy",
                                     SOURCE);
    double row_sums = 0;
    for (int k = 0; k < SPHERE; k++) row_sums += got.area[k] * got.row_sum[k];
    expect_near(row_sums / sum_of(got.area, SPHERE), 1, 0.01);
    expect_near(sum_of(got.power, 600), 5 * got.area[SOURCE], 0.03);
    expect_near(log(got.power[300] / got.power[599]) / 299, 0.008256, 0.03);

    static float b[SPHERE][600];
    read_npy("b.npy", "<f4", SPHERE, 600, b);
    int on_time = 0, below = 0, above = 0;
    for (int k = 0; k < SPHERE; k++) {
        const int delay = (int)ceil(distance_to_source(k) / 0.5);
        ck_assert_double_ge(got.first_lit[k], delay);
        on_time += got.first_lit[k] == delay && got.distance[k] == 0.5 * delay;
        const double ratio = b[k][delay] / (0.8 * got.area[SOURCE]) * (4 * M_PI * 100);
        below += ratio<0.98, above += ratio> 1.02;
    }
    ck_assert(on_time > 0.98 * SPHERE && below < SPHERE / 2 && above < SPHERE / 2);
}
END_TEST

START_TEST(matches_the_cornell_reference) {
    char prefix[sizeof references + 16];
    snprintf(prefix, sizeof prefix, "%s/cornell_fine", references);
    const rsim_tables expected = read_tables(prefix);
    const rsim_tables got = run_rsim(1, "'%s.obj' --step-length 0.0317 --steps 400", prefix);
    expect_tables(&got, &expected);
}
END_TEST
#endif

SUITE(rsim) {
    Suite *suite = suite_create("rsim");
    TCase *tests = add_scratch_case(suite, "rsim");
    tcase_add_loop_test(tests, matches_the_model, 0, COUNT(RUNS));
    tcase_add_loop_test(tests, a_thin_sheet_lets_nothing_through, 0, 6);
    tcase_add_test(tests, units_change_nothing);
    tcase_add_test(tests, files_are_the_same_everywhere);
    tcase_add_test(tests, pictures_show_the_nearest_front);
#ifdef TEST_SANITIZED
    puts("skipped: rsim on fine meshes, which is too slow with sanitizers");
#else
    tcase_add_loop_test(tests, form_factors_of_squares, 0, COUNT(SQUARES));
    tcase_add_test(tests, a_closed_cube_keeps_its_light);
    tcase_add_test(tests, light_decays_in_a_sphere);
    const char *folder = getenv("TEST_RSIM_DATA");
    if (realpath(folder ? folder : "../shared/data/rsim", references))
        tcase_add_test(tests, matches_the_cornell_reference);
    else
        puts("skipped: rsim against the Cornell reference (TEST_RSIM_DATA names its folder)");
#endif
    return suite;
}
