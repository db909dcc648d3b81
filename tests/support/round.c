#include "round.h"
#include "harness.h"
#include "ranks.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct allocation {
    struct allocation *next;
    skel_data *data;
    max_align_t bytes[];
} allocation;

static char description[1024], failure[2048];
static allocation *allocations;
static int world_rank;

void note(const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const size_t used = strlen(description);
    snprintf(description + used, sizeof description - used, " %s", text);
    if (world_rank == 0 && getenv("TEST_TRACE")) fprintf(stderr, "%s%s", used ? " " : "\n", text);
}

bool expect_at(const skel_site *site, bool ok, const char *format, ...) {
    if (ok || failure[0]) return ok;
    char text[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    snprintf(failure, sizeof failure, "\n%s:%d: rank %d: %s\n    in%s", site->file, site->line,
             world_rank, text, description);
    return false;
}

bool same_number(long double a, long double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

void expect_equal_at(const skel_site *site, const char *what, long double actual,
                     long double expected) {
    expect_at(site, same_number(actual, expected), "%s is %.20Lg, not %.20Lg", what, actual,
              expected);
}

void expect_bytes_at(const skel_site *site, const char *what, const void *actual,
                     const void *expected, size_t bytes) {
    const unsigned char *left = actual, *right = expected;
    size_t same = 0;
    while (same < bytes && left[same] == right[same]) same++;
    expect_at(site, same == bytes, "%s differs at byte %zu of %zu", what, same, bytes);
}

void expect_words_at(const skel_site *site, const char *text, const char *const *words) {
    for (; *words; words++)
        expect_at(site, strstr(text, *words) != NULL, "\"%s\" is not in \"%s\"", *words, text);
}

void *scratch_bytes(size_t bytes) {
    allocation *fresh = calloc(1, sizeof *fresh + bytes);
    if (!fresh) abort();
    fresh->next = allocations;
    allocations = fresh;
    return fresh->bytes;
}

skel_data *keep(skel_data *data) {
    scratch_bytes(0);
    return allocations->data = data;
}

static void print_fatal_error(const char *message, void *context SKEL_UNUSED) {
    fprintf(stderr, "%s\n    in%s\n", message, description);
}

void report_fatal_errors(void) { skel_set_error_handler(print_fatal_error, NULL); }

void begin_round(const char *test, int round) {
    description[0] = failure[0] = '\0';
    world_rank = skel_rank();
    note("%s, round %d:", test, round);
}

const char *end_round(void) {
    while (allocations) {
        allocation *const done = allocations;
        allocations = done->next;
        skel_free(done->data);
        free(done);
    }
    share_first_text(failure, sizeof failure);
    return failure[0] ? failure : NULL;
}
