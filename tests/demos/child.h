/* Runs demos as child processes, in a scratch folder that each test gets to itself. */
#ifndef TESTS_DEMOS_CHILD_H
#define TESTS_DEMOS_CHILD_H

#include <check.h>
#include <stdbool.h>
#include <stdint.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define PRINTF_AT(n) __attribute__((format(printf, n, (n) + 1)))

enum { MAX_OUTPUT = 8192, MAX_VALUE = 64 };

typedef struct {
    int status;
    char out[MAX_OUTPUT], err[MAX_OUTPUT];
} outcome;

/* `launcher` is empty where there is no MPI. */
void child_configure(const char *demo_folder, const char *launcher);

/* 3 with a launcher, else 1. Loop tests take the number of ranks from 1 up to it. */
int most_ranks(void);

/* Adds a test case whose tests each start in an empty folder. */
TCase *add_scratch_case(Suite *suite, const char *name);

/* Runs a shell command in which the demos are on the path; under the launcher if `ranks` > 1. */
PRINTF_AT(2) outcome run(int ranks, const char *format, ...);

/* The same with --json added. Asserts success, and that one JSON object was printed. */
PRINTF_AT(2) outcome run_json(int ranks, const char *format, ...);

/* Asserts that the command fails, gives `cause` once, and leaves the folder as it was. */
void expect_refusal(int ranks, const char *command, const char *cause);

typedef struct {
    char text[MAX_VALUE];
} json_value;

/* A member of the printed object, as written; it must be there. */
json_value member(const outcome *result, const char *name);
double number(const outcome *result, const char *name);
void expect_member(const outcome *result, const char *name, const char *text);
void expect_same_checksum(const outcome *one, const outcome *other);

#endif
