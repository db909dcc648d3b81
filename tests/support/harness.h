/* Tests that run on every rank at once, under Check. Each source file is one suite.

   An expectation is local and never leaves the test, so all ranks keep making the same collective
   calls. The ranks agree on the verdict when the test, or a round of it, ends. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <skel.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* TEST(name) { ... } runs once, with the settings of the environment. */
#define TEST(name) PROPERTY(name, 0)

/* PROPERTY(name, rounds) { ... } runs many times, each with its own seed and random settings. */
#define PROPERTY(name, rounds)                                                                     \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void) {                               \
        register_test(__FILE__, #name, name, rounds);                                              \
    }                                                                                              \
    static void name(void)

#define HERE SKEL_SITE("expect")
#define expect(...) expect_at(HERE, (__VA_ARGS__), "expected %s", #__VA_ARGS__)
#define expect_equal(actual, expected)                                                             \
    expect_equal_at(HERE, #actual, (long double)(actual), (long double)(expected))
#define expect_bytes(actual, expected, bytes)                                                      \
    expect_bytes_at(HERE, #actual, actual, expected, bytes)
#define expect_words(text, ...) expect_words_at(HERE, text, (const char *[]){__VA_ARGS__, NULL})

SKEL_PRINTF(3) bool expect_at(const skel_site *site, bool ok, const char *format, ...);

/* Zeros of different signs differ, and all NaNs are alike. */
bool same_number(long double a, long double b);
void expect_equal_at(const skel_site *site, const char *what, long double actual,
                     long double expected);
void expect_bytes_at(const skel_site *site, const char *what, const void *actual,
                     const void *expected, size_t bytes);
void expect_words_at(const skel_site *site, const char *text, const char *const *words);

/* Adds to the description of the round, which is shown if it fails. */
SKEL_PRINTF(1) void note(const char *format, ...);

/* Zeroed memory and containers that last until the round ends. */
#define scratch(T, count) ((T *)scratch_bytes(sizeof(T) * (size_t)(count)))
void *scratch_bytes(size_t bytes);
skel_data *keep(skel_data *data);

/* Installs the handler that names the running test when the library ends the program. */
void report_fatal_errors(void);

void register_test(const char *file, const char *name, void (*body)(void), int rounds);

#endif
