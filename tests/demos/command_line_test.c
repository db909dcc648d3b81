/* What all demos share: options, the report, progress and output files. */
#include "tests/demos/suites.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* So many steps that only a refusal before the computation ends within the time limit. */
#define ENDLESS "--steps 1000000000000"

static const char *const DEMOS[] = {"jacobi --steps 3",
                                    "life --steps 3",
                                    "blur",
                                    "laser --steps 3",
                                    "seeding --generate 500",
                                    "rsim --synthetic 100 --steps 5",
                                    "splotch --particles 500 xres=16"};

START_TEST(help_lists_the_options) {
    const outcome result = run(1, "%s --help", DEMOS[_i]);
    ck_assert_int_eq(result.status, 0);
    ck_assert(strstr(result.out, "Usage") && strstr(result.out, "--json"));
}

START_TEST(reports_have_the_common_members) {
    const outcome result = run_json(1, "%s", DEMOS[_i]);
    ck_assert(number(&result, "seconds") > 0 && number(&result, "rate") > 0);
    ck_assert(number(&result, "threads") >= 1);
    const json_value checksum = member(&result, "checksum"), backend = member(&result, "backend");
    ck_assert_uint_eq(strspn(checksum.text + 1, "0123456789abcdef"), 16);
    ck_assert_uint_gt(strlen(backend.text), 2);
    ck_assert_str_eq(result.err, "");
}

static const struct {
    const char *command, *cause;
} REFUSALS[] = {
    {"jacobi --sizes 4", "--sizes: unknown option"},
    {"jacobi --size", "missing argument"},
    {"jacobi stray", "unexpected argument 'stray'"},
    {"jacobi --size 0", "--size needs"},
    {"jacobi --size 4x", "--size needs"},
    {"jacobi --size 4x-3", "--size needs"},
    {"jacobi --size 99999999999999999999", "--size needs"},
    {"jacobi --size 100000000", "memory"},
    {"jacobi --steps -1", "--steps needs"},
    {"jacobi --steps 1.5", "--steps needs"},
    {"jacobi --tolerance nan", "--tolerance needs"},
    {"jacobi --tolerance -1", "--tolerance needs"},
    {"jacobi " ENDLESS " --output heat.rle", "must end in .npy or .png"},
    {"jacobi " ENDLESS " --output absent/heat.npy", "cannot write absent/heat.npy"},
    {"jacobi --size 2 --steps 1 >/dev/full", "cannot write to standard output"},
    {"life " ENDLESS " --output absent/end.rle", "cannot write absent/end.rle"},
    {"life --random 1.5", "--random needs a number from 0 to 1"},
    {"life --random 0.5 --pattern p.rle", "not both"},
    {"life --border mirror", "wrap or dead"},
    {"life --rule B39/S23", "--rule 'B39/S23'"},
    {"life --rule B3", "--rule 'B3'"},
    {"life --rule B3/S23:K10,10", "torus or plane"},
    {"life --pattern absent.rle", "cannot read absent.rle"},
    {"life --pattern .", "cannot read ."},
    {"blur in.png", "blur IN OUT"},
    {"blur in.jpg out.png", "format of 'in.jpg'"},
    {"blur absent.png out.png", "cannot read absent.png"},
    {"blur --sigma -2", "--sigma needs"},
    {"laser --lambda 1.5", "--lambda needs a number from 0 to 1"},
    {"laser --lambda 0.1:0.2", "--lambda needs"},
    {"laser --lambda 0.2:0.1:0.1", "--lambda needs a range that rises"},
    {"laser --lambda 0.1:0.2:0", "--lambda needs a range that rises"},
    {"laser --lambda 0:1:1e-300", "beyond 1000000 runs"},
    {"laser --noise nan", "--noise needs"},
    {"laser --tau-a 0", "--tau-a needs a whole number from 1"},
    {"laser --tau-a 2.5", "--tau-a needs"},
    {"laser --tau-c 32768", "--tau-c needs a whole number from 1 to 32767"},
    {"laser --max-photons 0", "--max-photons needs"},
    {"laser --max-photons 65 --tau-c 31:33:1", "--max-photons can exceed 64 only"},
    {"laser --threshold -1", "--threshold needs"},
    {"laser --steps 0", "--steps needs"},
    {"laser --bins 0", "--bins needs"},
    {"laser --transient 999", "--transient 999 leaves none"},
    {"laser --frame-every 0", "--frame-every needs"},
    {"laser --group-size 2", "--group-size needs"},
    {"laser --tau-c 1:2:1 --frames film", "--frames needs a single run"},
    {"laser --tau-c 1:200:1 --tau-a 1:2:1 --lambda 0:1:1 --plot map.png", "--plot can show"},
    {"laser --steps 1000000 --output run.png", "must end in .csv"},
    {"laser --steps 1000000 --plot absent/run.svg", "cannot write absent/run.svg"},
    {"laser --steps 1000000 --frames absent/film", "cannot make the folder absent/film"},
    {"ulimit -f 8; laser --size 8 --plot run.svg", "File too large"},
};

START_TEST(bad_arguments_are_refused) {
    expect_refusal(1, REFUSALS[_i].command, REFUSALS[_i].cause);
}

START_TEST(all_ranks_end_with_one_message) {
    expect_refusal(_i, "jacobi --size 0", "--size needs");
    expect_refusal(_i, "jacobi " ENDLESS " --output absent/heat.png", "cannot write");
}

START_TEST(a_folder_is_not_replaced) {
    ck_assert_int_eq(mkdir("heat.png", 0700), 0);
    expect_refusal(1, "jacobi " ENDLESS " --output heat.png", "not a regular file");
}

START_TEST(a_failed_write_keeps_the_old_file) {
    const char *const names[] = {"old.rle", "old.png", "old.npy"};
    write_text(names[_i], "precious");
    char command[100];
    snprintf(command, sizeof command, "ulimit -f 8; life --steps 0 --output %s", names[_i]);
    expect_refusal(1, command, "File too large");
    expect_text(names[_i], "precious");
}

START_TEST(output_follows_links_and_keeps_permissions) {
    write_text("real.png", "old");
    ck_assert(chmod("real.png", 0640) == 0 && symlink("real.png", "link \"1\".PNG") == 0);
    run_json(1, "jacobi --size 3x5 --steps 1 --output 'link \"1\".PNG'");
    ck_assert_int_eq(read_png("real.png").cols, 5);
    struct stat info;
    ck_assert(stat("real.png", &info) == 0 && (info.st_mode & ACCESSPERMS) == 0640);
}

START_TEST(progress_does_not_change_results) {
    const char *const commands[] = {"jacobi --size 20x30 --steps 5000 --tolerance 1e-3",
                                    "life --size 40x70 --steps 333", "laser --size 40 --steps 333"};
    const outcome quiet = run_json(1, "%s", commands[_i]);
    const outcome shown = run_json(most_ranks(), "%s --progress", commands[_i]);
    ck_assert_ptr_nonnull(strstr(shown.err, "s left"));
    ck_assert_double_eq(number(&shown, "steps"), number(&quiet, "steps"));
    expect_same_checksum(&quiet, &shown);
}

SUITE(command_line) {
    Suite *suite = suite_create("command line");
    TCase *tests = add_scratch_case(suite, "command line");
    tcase_add_loop_test(tests, help_lists_the_options, 0, COUNT(DEMOS));
    tcase_add_loop_test(tests, reports_have_the_common_members, 0, COUNT(DEMOS));
    tcase_add_loop_test(tests, bad_arguments_are_refused, 0, COUNT(REFUSALS));
    if (most_ranks() > 1) tcase_add_loop_test(tests, all_ranks_end_with_one_message, 2, 3);
    tcase_add_test(tests, a_folder_is_not_replaced);
    tcase_add_loop_test(tests, a_failed_write_keeps_the_old_file, 0, 3);
    tcase_add_test(tests, output_follows_links_and_keeps_permissions);
    tcase_add_loop_test(tests, progress_does_not_change_results, 0, 3);
    return suite;
}
