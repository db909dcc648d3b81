#include "tests/demos/child.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <regex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_COMMAND = 1024, TIMEOUT_SECONDS = 120 };

static const char *demos, *mpirun;
static char scratch[PATH_MAX];

void child_configure(const char *demo_folder, const char *launcher) {
    demos = demo_folder;
    mpirun = launcher;
}

int most_ranks(void) { return *mpirun ? 3 : 1; }

static void make_scratch(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/skel-demos-XXXXXX", parent ? parent : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(scratch));
}

static int remove_entry(const char *path, const struct stat *info __attribute__((unused)),
                        int kind __attribute__((unused)),
                        struct FTW *walk __attribute__((unused))) {
    return remove(path);
}

static void remove_scratch(void) { nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

/* The folder above it takes the children's standard output and error. */
static void enter_own_folder(void) {
    char name[] = "test-XXXXXX";
    ck_assert(chdir(scratch) == 0 && mkdtemp(name) && chdir(name) == 0);
}

TCase *add_scratch_case(Suite *suite, const char *name) {
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_unchecked_fixture(tests, make_scratch, remove_scratch);
    tcase_add_checked_fixture(tests, enter_own_folder, NULL);
    suite_add_tcase(suite, tests);
    return tests;
}

static void read_capture(const char *path, char text[MAX_OUTPUT]) {
    FILE *stream = fopen(path, "r");
    ck_assert_ptr_nonnull(stream);
    text[fread(text, 1, MAX_OUTPUT - 1, stream)] = '\0';
    fclose(stream);
}

/* Open MPI leaks by itself, so leaks are looked for only in runs without it. Its launcher waits a
   second before each signal to the ranks of a failed job, unless told otherwise. */
static outcome run_with(int ranks, const char *suffix, const char *format, va_list values) {
    char command[MAX_COMMAND], launch[MAX_COMMAND] = "", *script;
    vsnprintf(command, sizeof command, format, values);
    if (ranks > 1)
        snprintf(launch, sizeof launch,
                 "ASAN_OPTIONS=detect_leaks=0 OMPI_MCA_odls_base_sigkill_timeout=0 %s -np %d",
                 mpirun, ranks);
    ck_assert_int_gt(asprintf(&script, "exec </dev/null >../out 2>../err; PATH='%s':$PATH; %s %s%s",
                              demos, launch, command, suffix),
                     0);
    const int status = system(script);
    free(script);
    outcome result = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1};
    read_capture("../out", result.out);
    read_capture("../err", result.err);
    ck_assert_msg(!strstr(result.err, "Sanitizer") && !strstr(result.err, "runtime error"),
                  "%s: %.1000s", command, result.err);
    return result;
}

outcome run(int ranks, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const outcome result = run_with(ranks, "", format, values);
    va_end(values);
    return result;
}

#define JSON_NUMBER "-?(0|[1-9][0-9]*)(\\.[0-9]+)?(e[-+]?[0-9]+)?"
#define JSON_MEMBER "\"[a-z_]+\": (\"[^\"\\]*\"|true|false|null|" JSON_NUMBER ")"
#define JSON_ROW "\\{" JSON_MEMBER "(, " JSON_MEMBER ")*\\}"
#define JSON_TABLE "\"table\": \\[" JSON_ROW "(, " JSON_ROW ")*\\]"

static bool is_one_object(const char *text) {
    regex_t object;
    ck_assert(!regcomp(&object, "^\\{" JSON_MEMBER "(, " JSON_MEMBER "|, " JSON_TABLE ")*\\}\r?\n$",
                       REG_EXTENDED | REG_NOSUB));
    const bool matches = !regexec(&object, text, 0, NULL, 0);
    regfree(&object);
    return matches;
}

outcome run_json(int ranks, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const outcome result = run_with(ranks, " --json", format, values);
    va_end(values);
    ck_assert_msg(result.status == 0, "%s: status %d: %.1000s", format, result.status, result.err);
    ck_assert_msg(is_one_object(result.out), "not one JSON object: %.1000s", result.out);
    ck_assert_double_eq(number(&result, "ranks"), ranks);
    return result;
}

static int count_files(void) {
    DIR *folder = opendir(".");
    ck_assert_ptr_nonnull(folder);
    int count = 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

void expect_refusal(int ranks, const char *command, const char *cause) {
    const int files = count_files();
    const outcome result = run(ranks, "%s", command);
    ck_assert_msg(result.status > 0 && result.status < 126, "%s: status %d", command,
                  result.status);
    const char *found = strstr(result.err, cause);
    ck_assert_msg(found && !strstr(found + 1, cause), "%s: expected '%s' once in: %.1000s", command,
                  cause, result.err);
    ck_assert_str_eq(result.out, "");
    ck_assert_int_eq(count_files(), files);
}

json_value member(const outcome *result, const char *name) {
    char key[MAX_VALUE];
    snprintf(key, sizeof key, "\"%s\": ", name);
    const char *found = strstr(result->out, key);
    ck_assert_msg(found, "no %s in %.1000s", name, result->out);
    json_value value;
    ck_assert_int_eq(sscanf(found + strlen(key), "%63[^,}]", value.text), 1);
    return value;
}

double number(const outcome *result, const char *name) {
    const json_value value = member(result, name);
    char *rest;
    const double parsed = strtod(value.text, &rest);
    ck_assert_msg(!*rest, "%s is %s, not a number", name, value.text);
    return parsed;
}

void expect_member(const outcome *result, const char *name, const char *text) {
    const json_value value = member(result, name);
    ck_assert_str_eq(value.text, text);
}

void expect_same_checksum(const outcome *one, const outcome *other) {
    const json_value checksum = member(one, "checksum");
    expect_member(other, "checksum", checksum.text);
}
