#include "tests/demos/suites.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    int rows, cols;
    bool wraps;
    const char *birth, *survival;
} world;

typedef struct {
    uint8_t cells[MAX_SAMPLES];
} board;

static int cell(const world *place, const board *now, int i, int j) {
    if (!place->wraps && (i < 0 || j < 0 || i == place->rows || j == place->cols)) return 0;
    return now
        ->cells[(i + place->rows) % place->rows * place->cols + (j + place->cols) % place->cols];
}

static board next_generation(const world *place, const board *now) {
    board next = {{0}};
    for (int i = 0; i < place->rows; i++)
        for (int j = 0; j < place->cols; j++) {
            const int self = cell(place, now, i, j);
            int neighbours = -self;
            for (int k = 0; k < 9; k++)
                neighbours += cell(place, now, i + k / 3 - 1, j + k % 3 - 1);
            next.cells[i * place->cols + j] =
                strchr(self ? place->survival : place->birth, '0' + neighbours) != NULL;
        }
    return next;
}

static outcome run_soup(int ranks, const world *place, int steps, const char *form, board *end) {
    const outcome result = run_json(
        ranks,
        "life --size %dx%d --border %s --rule B%s/S%s --random 0.45 --seed 7 --steps %d %s "
        "--output end.npy",
        place->rows, place->cols, place->wraps ? "wrap" : "dead", place->birth, place->survival,
        steps, form);
    read_npy("end.npy", "|u1", place->rows, place->cols, end->cells);
    return result;
}

/* Both forms must reach what a serial loop makes of the same first generation. */
static void expect_model(int ranks, const world *place, int steps) {
    board expected, found;
    run_soup(1, place, 0, "", &expected);
    for (int step = 0; step < steps; step++) expected = next_generation(place, &expected);
    const int count = place->rows * place->cols;
    int population = 0;
    for (int k = 0; k < count; k++) population += expected.cells[k];

    outcome results[2];
    for (int form = 0; form < 2; form++) {
        results[form] = run_soup(ranks, place, steps, form ? "--bytes" : "", &found);
        ck_assert_mem_eq(found.cells, expected.cells, (size_t)count);
        ck_assert_double_eq(number(&results[form], "population"), population);
    }
    expect_same_checksum(&results[0], &results[1]);
}

static const int WIDTHS[] = {1, 2, 63, 64, 65, 128, 130, 1088, 1111};

START_TEST(conway_matches_a_serial_loop) {
    const int cols = WIDTHS[_i / 2];
    expect_model(1, &(world){cols < 1000 ? 29 : 11, cols, _i % 2, "3", "23"}, cols < 3 ? 2 : 21);
}

/* Under the last two rules, a count that is off by one always changes the cell. */
static const world OTHER_WORLDS[] = {
    {1, 70, true, "3", "23"},           {2, 70, true, "36", "23"},
    {20, 65, false, "2", ""},           {20, 64, true, "3678", "34678"},
    {20, 63, false, "0", "8"},          {20, 130, true, "0123478", "01234678"},
    {9, 1, true, "036", "258"},         {12, 1100, true, "1357", "02468"},
    {12, 1100, false, "02468", "1357"},
};

START_TEST(other_rules_match_a_serial_loop) { expect_model(1, &OTHER_WORLDS[_i], 13); }

START_TEST(ranks_match_a_serial_loop) {
    expect_model(_i, &(world){_i == 2 ? 41 : 2, 130, true, _i == 2 ? "3" : "03", "23"}, 37);
}

START_TEST(rules_have_many_spellings) {
    const char *const spellings[] = {"b36/s23", "23/36", "S32/B63", "B36S23"};
    const outcome result = run_json(1, "life --size 8 --steps 0 --rule %s", spellings[_i]);
    expect_member(&result, "rule", "\"B36/S23\"");
}

static double soup_population(double density, int seed) {
    const outcome result =
        run_json(1, "life --size 500x200 --steps 0 --random %g --seed %d", density, seed);
    return number(&result, "population");
}

START_TEST(soups_have_the_density_asked_for) {
    ck_assert_double_eq(soup_population(0, 1), 0);
    ck_assert_double_eq(soup_population(1, 1), 100000);
    const double first = soup_population(0.2, 1), second = soup_population(0.2, 2);
    const double five_deviations = 632;
    ck_assert_double_eq_tol(first, 20000, five_deviations);
    ck_assert_double_eq_tol(second, 20000, five_deviations);
    ck_assert_double_ne(first, second);
}

START_TEST(a_glider_circles_the_torus) {
    write_text("glider.rle", "x = 3, y = 3\nbo$2bo$3o!\n");
    const outcome start = run_json(1, "life --pattern glider.rle --size 65 --steps 0");
    const outcome half_way = run_json(1, "life --pattern glider.rle --size 65 --steps 132");
    const outcome back = run_json(1, "life --pattern glider.rle --size 65 --steps 260");
    expect_same_checksum(&start, &back);
    const json_value home = member(&start, "checksum"), away = member(&half_way, "checksum");
    ck_assert_str_ne(home.text, away.text);
    ck_assert_double_eq(number(&half_way, "population"), 5);
}

START_TEST(the_r_pentomino_settles_at_116_cells) {
    write_text("r.rle", "x = 3, y = 3\nb2o$2o$bo!\n");
    const outcome result =
        run_json(1, "life --pattern r.rle --size 600 --border dead --steps 1103");
    ck_assert_double_eq(number(&result, "population"), 116);
}

START_TEST(the_picture_shows_live_cells_white) {
    board cells;
    run_json(1, "life --size 30x77 --steps 2 --output end.npy");
    read_npy("end.npy", "|u1", 30, 77, cells.cells);
    run_json(1, "life --size 30x77 --steps 2 --output end.png");
    const picture image = read_png("end.png");
    ck_assert(image.rows == 30 && image.cols == 77 && image.depth == 1);
    for (int k = 0; k < 30 * 77; k++) ck_assert_int_eq(image.samples[k], cells.cells[k]);
}

SUITE(life) {
    Suite *suite = suite_create("life");
    TCase *tests = add_scratch_case(suite, "life");
    tcase_add_loop_test(tests, conway_matches_a_serial_loop, 0, 2 * COUNT(WIDTHS));
    tcase_add_loop_test(tests, other_rules_match_a_serial_loop, 0, COUNT(OTHER_WORLDS));
    if (most_ranks() > 1)
        tcase_add_loop_test(tests, ranks_match_a_serial_loop, 2, most_ranks() + 1);
    tcase_add_loop_test(tests, rules_have_many_spellings, 0, 4);
    tcase_add_test(tests, soups_have_the_density_asked_for);
    tcase_add_test(tests, a_glider_circles_the_torus);
    tcase_add_test(tests, the_r_pentomino_settles_at_116_cells);
    tcase_add_test(tests, the_picture_shows_live_cells_white);
    return suite;
}
