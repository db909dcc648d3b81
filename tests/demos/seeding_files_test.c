/* The seeding demo's files and options, and with them the demos' reader of lines. */
#include "tests/demos/suites.h"

#include <stdio.h>

/* Three straight tracks from the beam, each of which makes one seed, and a track of two hits. */
static const char EVENT[] =
    "lxyz 1 39.5 -0.5 10 0.01 0.1\nlxyz 2 79.5 -0.5 20 0.01 0.1\nlxyz 3 119.5 -0.5 30 0.01 0.1\n"
    "lxyz 1 -0.5 39.5 0 0.01 0.1\nlxyz 2 -0.5 79.5 0 0.01 0.1\nlxyz 3 -0.5 154.5 0 0.01 0.1\n"
    "lxyz 1 -0.5 -40.5 5 0.01 0.1\nlxyz 2 -0.5 -80.5 5 0.01 0.1\nlxyz 3 -0.5 -120.5 5 0.01 0.1\n"
    "lxyz 1 -40.5 -0.5 0 0.01 0.1\nlxyz 2 -80.5 -0.5 0 0.01 0.1\n";
static const char SEEDS[] = "6 7 8 200 5\n0 1 2 200 0\n3 4 5 0 0\n";

/* Each is a command that turns event.txt into the same event. */
static const char *const FORMS[] = {
    "cat",
    "gzip",
    "sed 's/$/\\r/'",
    "tr '\\n' '\\r'",
    "head -c -1",
    "sed '1s/^/\\xef\\xbb\\xbf/; 4s/^/\\xef\\xbb\\xbf/'",
    "sed 's/ /\\t /g; s/^/ /; s/$/ # note\\n/'",
    "sed '1i title\\n//lxyz 1, 2\\nlxyzw 1 2 3 4 5 6'",
    "sed 's/0.01/+1E-2/'",
    /* The CR and the LF of a line ending come in different reads. */
    "{ head -c 65535 /dev/zero | tr '\\0' ' '; printf '\\r\\n%200000s' ''; cat; }",
};

START_TEST(every_form_gives_the_seeds) {
    write_text("event.txt", EVENT);
    run_json(1, "{ %s; } <event.txt >form && seeding form --output seeds", FORMS[_i]);
    expect_text("seeds", SEEDS);
}

/* Of two tracks that count, one has its seed, and the other a hit of noise in it. The third seed is
   true, but its track is too slow. */
START_TEST(truth_gives_efficiency_and_fake_rate) {
    write_text("event.txt", EVENT);
    write_text("truth", "# track pT\n70000 900\n70000 900\n70000 900\n\n-1 0\n3 500\n3 500\n0 "
                        "499\n0 499\n0 499\n3 500\n8 900\n");
    const outcome result = run_json(1, "seeding event.txt --truth truth --memory 0");
    expect_member(&result, "seeds", "3");
    expect_member(&result, "tracks", "2");
    expect_member(&result, "efficiency", "0.5");
    expect_member(&result, "fake_rate", "0.333333333");
}

/* A command that spoils the event, or NULL; the options; and the cause. */
static const char *const REFUSALS[][3] = {
    {"sed '5s/ 0.1$//; s/$/\\r/'", "bad", "bad: line 5: too few fields"},
    {"sed '2s/$/ 7/'", "bad", "line 2: too many fields"},
    {"sed '3s/30/nan/'", "bad", "line 3: 'nan' is not a finite number"},
    {"sed '3s/30/1e39/'", "bad", "line 3: '1e39' is not a finite number"},
    {"tr . ,", "bad", "line 1: '39,5' is not a finite number"},
    {"sed 's/lxyz 2/lxyz 2.5/'", "bad", "line 2: '2.5' is not a whole number"},
    {"tr ' ' ';'", "bad", "without a line of the form 'lxyz"},
    {"head -c 0", "bad", "without a line of the form 'lxyz"},
    {"iconv -t UTF-16", "bad", "the text is UTF-16"},
    {"sed '4s/x/\\x00/'", "bad", "line 4: a zero byte"},
    {"gzip | head -c -5", "bad", "the gzip file is cut short"},
    {"{ gzip | head -c -8; echo 12345678; }", "bad", "the gzip file is damaged"},
    {"sed 's/.*/1 900/; 1d'", "event.txt --truth bad", "ends after 10 of the event's 11 hits"},
    {"sed 's/.*/1 900/; 1p'", "event.txt --truth bad", "line 12: the event has only 11 hits"},
    {NULL, "absent", "absent: No such file"},
    {NULL, ".", "Is a directory"},
    {NULL, "event.txt --output ./event.txt", "would replace event.txt"},
    {NULL, "--save-event seeds", "would replace seeds"},
    {NULL, "event.txt --output absent/seeds", "cannot write absent/seeds"},
    {NULL, "event.txt --picture a.jpg", "must end in .png or .svg"},
    {NULL, "event.txt --generate 5", "for a generated event"},
    {NULL, "--truth event.txt", "--truth needs an event"},
    {NULL, "--generate 1000000001", "--generate can make"},
    {NULL, "--set pt=3", "no parameter 'pt'; the names are ptMin"},
    {NULL, "--set keep", "--set needs NAME=VALUE"},
    {NULL, "--set keep=1.5", "keep needs a whole number"},
    {NULL, "--set d0max=nan", "d0max needs a number"},
    {NULL, "--set B=2", "B is in kilotesla"},
    {NULL, "--set zMin=2800", "must be less than zMax"},
    {NULL, "--set dRmin=200", "dRmin, 200, is more than dRmax"},
    {NULL, "--set ptMin=1e9", "the grid would have"},
};

START_TEST(bad_input_is_refused) {
    const char *const *refusal = REFUSALS[_i];
    write_text("event.txt", EVENT);
    if (refusal[0]) ck_assert_int_eq(run(1, "{ %s; } <event.txt >bad", refusal[0]).status, 0);
    char command[128];
    snprintf(command, sizeof command, "seeding --output seeds %s", refusal[1]);
    expect_refusal(_i ? 1 : most_ranks(), command, refusal[2]);
    expect_text("event.txt", EVENT);
}

START_TEST(a_failed_write_keeps_the_old_file) {
    write_text("seeds", "old");
    expect_refusal(1, "ulimit -f 8; seeding --generate 500 --output seeds",
                   "cannot write seeds: File too large");
    expect_text("seeds", "old");
}

SUITE(seeding_files) {
    Suite *suite = suite_create("seeding files");
    TCase *tests = add_scratch_case(suite, "seeding files");
    tcase_add_loop_test(tests, every_form_gives_the_seeds, 0, COUNT(FORMS));
    tcase_add_test(tests, truth_gives_efficiency_and_fake_rate);
    tcase_add_loop_test(tests, bad_input_is_refused, 0, COUNT(REFUSALS));
    tcase_add_test(tests, a_failed_write_keeps_the_old_file);
    return suite;
}
