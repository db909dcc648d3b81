/* The forms that the splotch demo's input may take, and the input that it refuses. */
#include "tests/demos/splotch_model.h"
#include "tests/demos/suites.h"

#include <string.h>

static const model_settings PLAIN = {MODEL_DEFAULTS};

static outcome draw_plain(const char *arguments) {
    write_parameters(&PLAIN);
    write_snapshot("plain", (snapshot_form){.format = 2});
    return run_json(1, "splotch test.par snapshot=plain %s", arguments);
}

static const struct {
    snapshot_form form;
    const char *arguments;
} FORMS[] = {{{.format = 1}, ""},
             {{.format = 1, .is_swapped = true, .has_long_ids = true, .pieces = 3}, "numfiles=3"},
             {{.format = 1, .is_double = true, .has_second_header = true}, "size_label0=7"},
             {{.format = 1, .cools = true}, ""},
             {{.format = 2, .is_swapped = true, .is_double = true, .has_long_ids = true}, ""},
             {{.format = 2, .pieces = 3}, "snapshot=snap_000.2"},
             {{.format = 5}, "simtype=8 color_label0=InternalEnergy"},
             {{.format = 5, .pieces = 3, .is_swift = true, .is_double = true}, "simtype=8"}};

START_TEST(every_form_of_snapshot_gives_one_picture) {
    const outcome plain = draw_plain("periodic=T intensity_label0=ID");
    for (int k = 0; k < COUNT(FORMS); k++) {
        ck_assert_int_eq(run(1, "rm -f snap_*").status, 0);
        write_snapshot("snap_000", FORMS[k].form);
        const outcome result =
            run_json(1, "splotch test.par periodic=T intensity_label0=ID %s", FORMS[k].arguments);
        expect_same_checksum(&plain, &result);
    }
}

/* HDF5 keeps the types apart, so it shows which rows are right. */
START_TEST(the_length_of_a_block_tells_its_types) {
    const outcome binary = draw_plain("intensity_label1=Z color_present1=4");
    write_snapshot("snap_000", (snapshot_form){.format = 5});
    const outcome grouped = run_json(1, "splotch test.par intensity_label1=Z");
    expect_same_checksum(&binary, &grouped);
}

START_TEST(text_as_people_save_it_gives_one_picture) {
    const outcome plain = draw_plain("");
    write_text("test.pal",
               "\xef\xbb\xbfTest\r\n0100\r\n\r\n3\r\n20.0\t60 255 90\r\n250 40 255 30 120");
    ck_assert_int_eq(
        run(1, "sed 's/=T/=.True./; s/=/ \t= /; s/$/ # remark\r\\n\r/' test.par >saved.par").status,
        0);
    const outcome saved = run_json(1, "splotch saved.par snapshot=plain");
    expect_same_checksum(&plain, &saved);
    ck_assert_str_eq(saved.err, "");
}

START_TEST(misspelt_and_repeated_keys_are_named) {
    const outcome plain = draw_plain("");
    write_text("head.par", "brigthness1 = 2\nXres = 9\nstereo = 0\nfov = 3\n");
    const outcome result = run_json(1, "cat head.par test.par | splotch /dev/stdin snapshot=plain");
    expect_same_checksum(&plain, &result);
    ck_assert(strstr(result.err, "line 1: ignoring the unknown key 'brigthness1' (did you mean "
                                 "brightness1?)"));
    ck_assert(strstr(result.err, "did you mean xres?") && strstr(result.err, "'stereo'\n"));
    ck_assert(strstr(result.err, "fov is repeated"));
}

/* `text` is written to the file `bad`. */
static const struct {
    const char *arguments, *text, *cause;
} REFUSALS[] = {
    {"absent.par", "", "cannot read absent.par: No such file"},
    {"bad", "fov = 1,5\n", "line 1: fov needs a number from 0 to 180, not '1,5'"},
    {"bad", "\nxres 800\n", "line 2: expected '=' after xres"},
    {"bad", "periodic = 1\n", "periodic needs true or false"},
    {"bad", "infile = snap_\n", "outfile is missing"},
    {"bad", "infile = snap_\noutfile = out\n", "camera_x is missing"},
    {"test.par camra_x=1", "", "unknown key 'camra_x' (did you mean camera_x?)"},
    {"test.par xres=65536", "", "xres needs a whole number from 1 to 65535"},
    {"test.par pictype=1", "", "pictype needs"},
    {"test.par simtype=0", "", "simtype must be 2"},
    {"test.par color_min0=3 color_max0=1", "", "color_min0 is above"},
    {"test.par camera_x=3 camera_y=6 sky_x=0", "", "along the line of sight"},
    {"test.par outfile=absent/out", "", "cannot write absent/out0000.ppm"},
    {"test.par --particles 5", "", "--particles is for the synthetic web"},
    {"test.par fidx=1", "", "cannot read snap_001: No such file"},
    {"test.par size_label0=none", "", "size_label0 must name a block"},
    {"test.par size_label0=HSMS", "", "no block HSMS, only: POS VEL ID U RHO HSML AGE Z"},
    {"test.par ptype0=1", "", "block HSML holds no particles of type 1"},
    {"test.par color_label0=VEL", "", "block VEL has 3 numbers a particle, not 1"},
    {"test.par palette0=", "", "palette0 is missing"},
    {"test.par palette0=bad", "A 0100 2\n1 2 3\n4 5", "ends after 1 of its 2 colours"},
    {"test.par palette0=bad", "A 0100 1\n1 2 3\n4 5 6", "more than the 1 colours"},
    {"test.par palette0=bad", "A 0100 1\n1 2 300", "line 2: expected a number from 0 to 255"},
    {"test.par palette0=bad", "A 0100 99999999999", "the number of colours"},
    {"test.par scene_file=bad", "fov xres\n30 9\n40\n", "line 3: expected 2 values"},
    {"test.par scene_file=bad", "fov\n30\nwide\n", "line 3: fov needs"},
    {"test.par scene_file=bad", "fov\n", "no frames"},
    {"test.par scene_file=bad", "sky_x sky_z\n1 1\n0 0\n", "frame 1: the sky vector is zero"},
    {"snap_000 xres=9 scene_file=bad", "fidx\n0\n1\n", "frame 1: fidx cannot change"},
    {"test.par snapshot=bad", "some text", "neither a Gadget snapshot nor an HDF5 file"}};

START_TEST(bad_settings_are_refused) {
    write_parameters(&PLAIN);
    write_snapshot("snap_000", (snapshot_form){.format = 2});
    write_text("bad", REFUSALS[_i].text);
    char command[128] = "splotch ";
    strncat(command, REFUSALS[_i].arguments, sizeof command - sizeof "splotch ");
    expect_refusal(1, command, REFUSALS[_i].cause);
}

/* After the snapshot is written, the shell command runs, and snap_000 gets a word at `offset`. */
static const struct {
    snapshot_form form;
    const char *command, *cause;
    long offset;
    uint32_t word;
} DAMAGE[] = {
    {{.format = 2}, "truncate -s -9 snap_000", .cause = "cut short"},
    {{.format = 1}, "truncate -s 100 snap_000", .cause = "cut short"},
    {{.format = 1}, ":", "too many for its", 4, 4000000000},
    {{.format = 2}, ":", "no block of positions for the 342 particles", 20, GAS_COUNT + 1},
    {{.format = 1}, ":", "its lengths differ", 260, 255},
    {{.format = 1}, ":", "is one of 8 files", 128, 8},
    {{.format = 2, .pieces = 3}, "rm snap_000.1", .cause = "snap_000.1: No such file"},
    {{.format = 2, .pieces = 3}, "cp snap_000.1 snap_000.2", .cause = "the header's total is 150"},
    {{.format = 5}, "truncate -s -9 snap_000.hdf5", .cause = "truncated file"},
    {{.format = 5, .is_hollow = true}, ":", .cause = "are missing"},
    {{.format = 5, .is_hollow = true, .is_swift = true}, ":", .cause = "are missing"}};

START_TEST(damaged_snapshots_are_refused) {
    write_parameters(&PLAIN);
    write_snapshot("snap_000", DAMAGE[_i].form);
    ck_assert_int_eq(run(1, "%s", DAMAGE[_i].command).status, 0);
    if (DAMAGE[_i].offset) patch_file("snap_000", DAMAGE[_i].offset, DAMAGE[_i].word);
    expect_refusal(1, "splotch test.par", DAMAGE[_i].cause);
}

START_TEST(a_missing_block_ends_all_ranks) {
    write_parameters(&PLAIN);
    write_snapshot("snap_000", (snapshot_form){.format = 5, .pieces = 3});
    expect_refusal(most_ranks(), "splotch test.par intensity_label1=U", "no block U in PartType4");
}

SUITE(splotch_input) {
    Suite *suite = suite_create("splotch input");
    TCase *tests = add_scratch_case(suite, "splotch input");
    tcase_add_test(tests, every_form_of_snapshot_gives_one_picture);
    tcase_add_test(tests, the_length_of_a_block_tells_its_types);
    tcase_add_test(tests, text_as_people_save_it_gives_one_picture);
    tcase_add_test(tests, misspelt_and_repeated_keys_are_named);
    tcase_add_loop_test(tests, bad_settings_are_refused, 0, COUNT(REFUSALS));
    tcase_add_loop_test(tests, damaged_snapshots_are_refused, 0, COUNT(DAMAGE));
    tcase_add_test(tests, a_missing_block_ends_all_ranks);
    return suite;
}
