/* The pattern files of the life demo. */
#include "tests/demos/suites.h"

#include <stdio.h>
#include <string.h>

static const char *const SPELLINGS[] = {
    "x = 12, y = 4, rule = B3/S23\nbo2$12o$11bo!\n",
    "\xef\xbb\xbf#N name\r\n#C x = 1\r\n\r\nx = 12, y = 4, rule = B3/S23\r\nbo2$\r\n12o$11bo!\r\n",
    "#C old Mac\rx=12,y=4\rbo2$12o$11bo!",
    "X = 12, Y = 4, RULE = b3/s23\nBO2$12O$11BO!",
    "x = 12, y = 4, rule = Life\n.A2$12A$11.A!",
    "  x\t= 12 , y = 4 \n bo 2\n$1\n2o$\n#C half way\n\n11\nbo\n!",
    "x = 12, y = 4\nbo10b$12b$12o$11bo$!3o and a remark",
    "x = 0, y = 0, rule = 23/3\nbo2$12o$11bo!",
    "#C no header\nbo2$12o$11bo!",
};

START_TEST(spellings_give_one_centred_pattern) {
    write_text("in.rle", SPELLINGS[_i]);
    run_json(1, "life --pattern in.rle --size 9x130 --steps 0 --output out.rle");
    expect_text("out.rle", "x = 130, y = 9, rule = B3/S23:T130,9\n2$60bo2$59b12o$70bo!\n");
}

static const struct {
    const char *text, *cause;
} FAULTS[] = {
    {"", "not an RLE pattern"},
    {"!Name: plain text\n.O.\n", "not an RLE pattern"},
    {".O.\n..O\nOOO\n", "not an RLE pattern"},
    {"x = 3\n3o!", "line 1: the header"},
    {"x = -3, y = 1\n3o!", "line 1: the header"},
    {"x = 99999999999999999999, y = 1\no!", "line 1: the header"},
    {"#C\r\nx = 3, y = 1\r\n3z!", "line 3: expected b, o, $ or !, not 'z'"},
    {"x = 3, y = 1\no\x01!", "the byte 0x01"},
    {"x = 3, y = 1\n18446744073709551617o!", "count is too large"},
    {"x = 3, y = 1\n1000000000000b1000000000000bo!", "pattern is too large"},
    {"x = 3, y = 1\n0o!", "count is zero"},
    {"x = 3, y = 1\no2", "ends after a count"},
    {"x = 3, y = 3\nbob$2b", "without the closing '!'"},
    {"x = 3, y = 1\n4o!", "column 4, row 1 lies outside"},
    {"x = 3, y = 1\no50$o!", "column 1, row 51 lies outside"},
    {"x = 11, y = 2\n11o!", "needs --size 2x11 or more"},
    {"x = 1, y = 1, rule = B2/S/C3\no!", "cannot run the rule 'B2/S/C3'"},
    {"x = 1, y = 1, rule = B3/S23:T9+1,9\no!", "torus or plane"},
};

START_TEST(faults_are_named) {
    write_text("in.rle", FAULTS[_i].text);
    expect_refusal(1, "life --pattern in.rle --size 10 --output out.rle", FAULTS[_i].cause);
}

START_TEST(a_fault_in_the_body_ends_all_ranks) {
    write_text("in.rle", "x = 3, y = 3\no$o$?!");
    expect_refusal(most_ranks(), "life --pattern in.rle", "not '?'");
}

static const struct {
    const char *header, *options, *written;
} WORLDS[] = {
    {"x = 1, y = 1", "", "x = 1024, y = 1024, rule = B3/S23:T1024,1024\n!\n"},
    {"x = 2000, y = 1", "", "x = 2512, y = 1024, rule = B3/S23:T2512,1024\n!\n"},
    {"#r 23/36\nx = 1, y = 1", "--size 5", "x = 5, y = 5, rule = B36/S23:T5,5\n!\n"},
    {"x = 1, y = 1, rule = B36/S23:P7,5", "", "x = 7, y = 5, rule = B36/S23:P7,5\n!\n"},
    {"x = 1, y = 1, rule = B36/S23:P7,5", "--rule B2/S", "x = 7, y = 5, rule = B2/S:P7,5\n!\n"},
    {"x = 1, y = 1, rule = B36/S23:P7,5", "--size 3x4 --border wrap",
     "x = 4, y = 3, rule = B36/S23:T4,3\n!\n"},
    {"x = 1, y = 1, rule = Unknown", "--rule B3/S23:P6", "x = 6, y = 6, rule = B3/S23:P6,6\n!\n"},
};

START_TEST(options_override_the_header) {
    char text[100];
    snprintf(text, sizeof text, "%s\n!\n", WORLDS[_i].header);
    write_text("in.rle", text);
    run_json(1, "life --pattern in.rle --steps 0 --output out.rle %s", WORLDS[_i].options);
    expect_text("out.rle", WORLDS[_i].written);
}

/* The board spans several of the bands in which files are streamed. */
START_TEST(a_run_goes_on_from_its_own_file) {
    const char *soup = "life --size 2100x4099 --random 0.1 --rule B36/S23 --border dead";
    const outcome unbroken = run_json(1, "%s --steps 9", soup);
    run_json(most_ranks(), "%s --steps 4 --output half.rle", soup);
    const outcome resumed = run_json(most_ranks(), "life --pattern half.rle --steps 5");
    expect_same_checksum(&unbroken, &resumed);
    ck_assert_int_eq(run(1, "grep -q '.\\{71\\}' half.rle").status, 1);
}

SUITE(rle) {
    Suite *suite = suite_create("rle");
    TCase *tests = add_scratch_case(suite, "rle");
    tcase_add_loop_test(tests, spellings_give_one_centred_pattern, 0, COUNT(SPELLINGS));
    tcase_add_loop_test(tests, faults_are_named, 0, COUNT(FAULTS));
    tcase_add_test(tests, a_fault_in_the_body_ends_all_ranks);
    tcase_add_loop_test(tests, options_override_the_header, 0, COUNT(WORLDS));
    tcase_add_test(tests, a_run_goes_on_from_its_own_file);
    return suite;
}
