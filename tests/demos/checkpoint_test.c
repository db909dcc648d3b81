/* --checkpoint, --checkpoint-every and --resume. */
#include "tests/demos/suites.h"

#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SAVING "--checkpoint run.skel"
#define RESUMING SAVING " --resume"

static void expect_success(const char *command) {
    const outcome result = run(1, "%s", command);
    ck_assert_msg(result.status == 0, "%s: %s%s", command, result.out, result.err);
}

/* The reports agree up to resumed_from, which follows a demo's own members. */
static void expect_same_results(const outcome *unbroken, const outcome *resumed) {
    const size_t length = (size_t)(strstr(unbroken->out, "\"resumed_from\"") - unbroken->out);
    ck_assert_msg(!strncmp(unbroken->out, resumed->out, length), "%s%s", unbroken->out,
                  resumed->out);
    expect_same_checksum(unbroken, resumed);
}

static const struct {
    const char *command, *format;
    const char *later; /* options that only the resumed run has */
} RUNS[] = {
    {"jacobi --size 6x29x7 --method sor --omega 1.99 --tolerance 1e-9", "npy", "--layout blocks"},
    {"life --size 33x70 --seed 5 --rule B36/S23 --bytes", "rle", ""},
    {"laser --size 12 --lambda 0.1 --noise 0.01", "csv", ""},
    {"jacobi --size 19x23 --tolerance 1e-9", "npy", "--progress"},
    {"jacobi --size 19x23 --method sor --omega 1.1", "png", ""},
    {"jacobi --size 9x11x13", "npy", ""},
    {"life --size 33x70 --border dead", "npy", "--bytes"},
    {"laser --size 9x11 --lambda 0.1 --noise 0.01", "csv", ""},
    {"laser --size 10 --lambda 0.1 --noise 0.01 --tau-c 20", "csv", ""},
    {"laser --size 10 --lambda 0.1 --noise 0.01 --tau-c 257", "csv", ""},
    {"laser --size 10 --lambda 0.1 --noise 0.01 --tau-c 300 --max-photons 20", "csv", ""},
};
enum { RUNS_ON_RANKS = 3 };

START_TEST(a_resumed_run_equals_an_unbroken_one) {
    const char *command = RUNS[_i].command, *format = RUNS[_i].format;
    const int ranks = _i < RUNS_ON_RANKS ? most_ranks() : 1;
    const outcome unbroken = run_json(1, "%s --steps 130 --output a.%s", command, format);
    const outcome first =
        run_json(_i % 2 ? ranks : 1, "%s --steps 57 " RESUMING " --checkpoint-every 25", command);
    const outcome second = run_json(
        _i % 2 ? 1 : ranks, "%s --steps 130 " RESUMING " --checkpoint-every 31 --output b.%s %s",
        command, format, RUNS[_i].later);
    const outcome third = run_json(1, "%s --steps 130 " RESUMING, command);
    expect_member(&unbroken, "resumed_from", "0");
    expect_member(&first, "resumed_from", "0");
    expect_member(&second, "resumed_from", "57");
    expect_member(&third, "resumed_from", "130");
    expect_member(&third, "rate", "0");
    expect_same_results(&unbroken, &second);
    expect_same_results(&unbroken, &third);
    expect_success("cmp a.* b.*");
}

START_TEST(checkpoints_do_not_move_the_point_of_convergence) {
    const char *command = "jacobi --size 9 --steps 9000 --tolerance 1e-3";
    const outcome unbroken = run_json(1, "%s", command);
    expect_member(&unbroken, "converged", "true");
    for (int k = 0; k < 2; k++) {
        const outcome saved = run_json(1, "%s " RESUMING " --checkpoint-every 17", command);
        expect_same_results(&unbroken, &saved);
        ck_assert_double_eq(number(&saved, "resumed_from"), k * number(&unbroken, "steps"));
    }
}

START_TEST(frames_go_on_in_step) {
    const char *command = "laser --size 8 --lambda 0.1 --noise 0.05 --frame-every 4";
    run_json(1, "%s --steps 21 --frames a", command);
    run_json(1, "%s --steps 10 --frames b " SAVING " --checkpoint-every 3", command);
    run_json(1, "%s --steps 21 --frames b " RESUMING " --checkpoint-every 7", command);
    expect_success("test -e a/000004.png && diff -r a b");
}

/* A limit on the size of files ends it once the table has grown. */
START_TEST(a_sweep_goes_on_after_its_finished_runs) {
    const char *command = "laser --size 8 --steps 40 --noise 0.01 --lambda 0.01:0.18:0.01";
    const outcome unbroken = run_json(1, "%s", command);
    const outcome stopped = run(1, "ulimit -f 3; %s " SAVING " --checkpoint-every 70", command);
    ck_assert_ptr_nonnull(strstr(stopped.err, "File too large"));
    const outcome resumed = run_json(most_ranks(), "%s " RESUMING " --checkpoint-every 1", command);
    const int done = (int)number(&resumed, "resumed_from");
    ck_assert_msg(done > 0 && done < 18 && done % 2 == 0, "resumed from run %d", done);
    expect_same_results(&unbroken, &resumed);
}

static bool exists(const char *pattern) {
    glob_t found;
    const bool any = glob(pattern, 0, NULL, &found) == 0;
    globfree(&found);
    return any;
}

/* The demo is halted again and again, until it is caught with one checkpoint done and the next
   begun. */
static void kill_during_a_write(const char *demo, const char *arguments) {
    outcome path = run(1, "command -v %s", demo);
    path.out[strcspn(path.out, "\n")] = '\0';
    const pid_t child = fork();
    if (child == 0) _exit(execlp("sh", "sh", "-c", "exec \"$0\" $1", path.out, arguments, NULL));
    int status;
    do {
        kill(child, SIGCONT);
        usleep(300);
        kill(child, SIGSTOP);
        ck_assert(waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
    } while (!exists("run.skel") || !exists(".skel-*.part"));
    kill(child, SIGKILL);
    ck_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
}

START_TEST(a_kill_during_the_write_leaves_the_last_checkpoint) {
    kill_during_a_write("life", "--size 512 --steps 1000000 " SAVING " --checkpoint-every 2");
    const outcome refused = run(1, "life --size 512 --steps 0 " RESUMING);
    int step = 0;
    ck_assert_int_eq(sscanf(refused.err, "life: cannot restore run.skel: it is at step %d", &step),
                     1);
    const outcome unbroken = run_json(1, "life --size 512 --steps %d", step + 9);
    const outcome resumed = run_json(1, "life --size 512 --steps %d " RESUMING, step + 9);
    ck_assert(step % 2 == 0 && number(&resumed, "resumed_from") == step);
    expect_same_results(&unbroken, &resumed);
    ck_assert(!exists(".skel-*.part"));
}

START_TEST(a_full_disk_leaves_the_last_checkpoint) {
    expect_success("jacobi --size 64 --steps 10 " SAVING " && cp run.skel good");
    expect_refusal(1, "ulimit -f 8; jacobi --size 64 --steps 20 " RESUMING,
                   "cannot write run.skel: File too large");
    expect_success("cmp run.skel good");
}

#define JACOBI "jacobi --size 20 --steps 9 "
#define LIFE "life --size 20 --steps 9 "
#define LASER "laser --size 8 --steps 9 "
#define THEN SAVING " && "

static const struct {
    const char *before, *command, *cause;
} MISMATCHES[] = {
    {JACOBI THEN "truncate -s -1 run.skel", JACOBI, "it is truncated"},
    {JACOBI THEN "printf x | dd of=run.skel bs=1 seek=1500 conv=notrunc", JACOBI,
     "'temperatures' is damaged"},
    {"echo precious >run.skel", JACOBI, "it is not a checkpoint"},
    {JACOBI SAVING, LIFE, "saved with demo 'jacobi', not 'life'"},
    {JACOBI SAVING, JACOBI "--size 20x21", "saved with cols 20, not 21"},
    {JACOBI SAVING, JACOBI "--size 20x20x1", "saved with layers 0, not 1"},
    {JACOBI SAVING, JACOBI "--method sor", "saved with method 'jacobi', not 'sor'"},
    {JACOBI "--method sor --omega 1.7 " SAVING, JACOBI "--method sor --omega 1.5",
     "saved with omega 1.7, not 1.5"},
    {JACOBI SAVING, JACOBI "--tolerance 0.1", "saved with tolerance 0, not 0.1"},
    {LIFE SAVING, LIFE "--size 20x21", "saved with cols 20, not 21"},
    {LIFE SAVING, LIFE "--seed 2", "saved with seed 1, not 2"},
    {LIFE SAVING, LIFE "--random 0.4", "saved with random 0.3, not 0.4"},
    {LIFE SAVING, LIFE "--rule 23/36", "saved with rule 'B3/S23', not 'B36/S23'"},
    {LIFE SAVING, LIFE "--border dead", "saved with border 'wrap', not 'dead'"},
    {"echo '3o!' >p; " LIFE "--pattern p " THEN "echo '4o!' >p", LIFE "--pattern p",
     "saved with pattern"},
    {LASER SAVING, LASER "--lambda 0.02", "saved with lambda '0.0125', not '0.02'"},
    {LASER SAVING, LASER "--seed 2", "saved with seed 10003, not 2"},
    {LASER SAVING, LASER "--steps 8", "it is at step 9, but this run ends at 8"},
    {LASER "--tau-c 2:4:1 " SAVING, LASER "--tau-c 2:3:1", "tau-c '2:4:1', not '2:3:1'"},
    {LASER "--tau-c 2:4:1 " SAVING, LASER "--tau-c 2:4:1 --bins 9", "bins 1000, not 9"},
};

START_TEST(another_run_or_a_damaged_file_is_refused) {
    expect_success(MISMATCHES[_i].before);
    expect_success("cp run.skel old");
    char command[PATH_MAX + 64];
    snprintf(command, sizeof command, "%s " RESUMING, MISMATCHES[_i].command);
    expect_refusal(_i == 1 ? most_ranks() : 1, command, MISMATCHES[_i].cause);
    expect_success("cmp run.skel old");
}

START_TEST(bad_options_are_refused) {
    expect_refusal(1, "life --resume", "--resume needs --checkpoint");
    expect_refusal(1, "laser --checkpoint-every 5", "--checkpoint-every needs --checkpoint");
    expect_refusal(1, "jacobi " SAVING " --checkpoint-every 0", "--checkpoint-every needs a whole");
    expect_refusal(1, "jacobi --checkpoint ''", "--checkpoint needs the name");
    expect_refusal(1, "jacobi --checkpoint absent/run --resume", "cannot write absent/run");
}

/* What a demo saves is stored data. If one of these sums changes, the demo must learn to read the
   earlier form too. */
static const struct {
    const char *command, *sum;
} STORED[] = {
    {JACOBI, "1412352731 2441\n"},
    {LIFE, "2398313830 898\n"},
    {LASER "--noise 0.1", "2447719215 1438\n"},
    {LASER "--noise 0.1 --tau-c 20", "895573582 2238\n"},
    {LASER "--noise 0.1 --tau-c 40", "2642556523 2638\n"},
    {LASER "--noise 0.1 --tau-c 300 --size 7", "3825864335 3647\n"},
    {LASER "--steps 1 --tau-c 2:3:1", "3811966770 1254\n"},
};

START_TEST(what_the_demos_save_keeps_its_form) {
    const outcome result =
        run(1, "%s " SAVING " >/dev/null && cksum <run.skel", STORED[_i].command);
    ck_assert_str_eq(result.out, STORED[_i].sum);
}

SUITE(checkpoint) {
    Suite *suite = suite_create("checkpoint");
    TCase *tests = add_scratch_case(suite, "checkpoint");
    tcase_add_loop_test(tests, a_resumed_run_equals_an_unbroken_one, 0, COUNT(RUNS));
    tcase_add_test(tests, checkpoints_do_not_move_the_point_of_convergence);
    tcase_add_test(tests, frames_go_on_in_step);
    tcase_add_test(tests, a_sweep_goes_on_after_its_finished_runs);
    tcase_add_test(tests, a_kill_during_the_write_leaves_the_last_checkpoint);
    tcase_add_test(tests, a_full_disk_leaves_the_last_checkpoint);
    tcase_add_loop_test(tests, another_run_or_a_damaged_file_is_refused, 0, COUNT(MISMATCHES));
    tcase_add_test(tests, bad_options_are_refused);
    tcase_add_loop_test(tests, what_the_demos_save_keeps_its_form, 0, COUNT(STORED));
    return suite;
}
