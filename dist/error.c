#include "dist/error.h"

#include "dist/settings.h"
#include "dist/watch.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

skel_activity skel_active;

static char last_error[SKEL_MESSAGE_BYTES];
static skel_error_handler *user_handler;
static void *user_context;

void skel_set_error_handler(skel_error_handler *handler, void *context) {
    user_handler = handler;
    user_context = context;
}

const char *skel_last_error(void) { return last_error; }

bool skel_refuse_list(const char *format, va_list arguments) {
    char message[SKEL_MESSAGE_BYTES]; /* an argument may be the last error itself */
    vsnprintf(message, sizeof message, format, arguments);
    memcpy(last_error, message, strlen(message) + 1);
    return false;
}

bool skel_refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    skel_refuse_list(format, arguments);
    va_end(arguments);
    return false;
}

bool skel_agree(skel_team *team, bool ok) {
    const int64_t first = skel_team_reduce(team, ok ? team->ranks : team->rank, SKEL_REDUCE_MIN);
    if (first == team->ranks) return true;
    team->transport->broadcast(team->comm, last_error, sizeof last_error, (int)first);
    return false;
}

static __attribute__((noreturn)) void end_with(const char *place, const char *cause) {
    if (user_handler) {
        char message[2 * SKEL_MESSAGE_BYTES];
        snprintf(message, sizeof message, "%s%s", place, cause);
        skel_watch_failure();
        user_handler(message, user_context);
    }
    static atomic_flag ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&ending)) pause(); /* another thread is already at it */

    skel_active.is_failing = true;
    fflush(stdout);
    const skel_team *team = skel_active.team;
    skel_failure failure = {.everyone = true, .speaks = true};
    if (team) {
        failure = team->transport->meet_failures(team->comm);
    } else if (!skel_leads_launch()) {
        sleep(2); /* if the first process has the same fault, it ends the launch meanwhile */
    }
    const skel_phrase who =
        failure.everyone ? (skel_phrase){""} : skel_say("rank %d: ", team->rank);
    if (failure.speaks && !user_handler) fprintf(stderr, "%s%s%s\n", place, who.text, cause);
    skel_end_launch(team ? team->comm : NULL, failure);
}

void skel_fail(const char *format, ...) {
    char place[SKEL_MESSAGE_BYTES], cause[SKEL_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const skel_site site = skel_active.site;
    snprintf(place, sizeof place, "%s:%d: %s: ", site.file, site.line, site.call);
    end_with(place, cause);
}

void skel_fail_plainly(void) { end_with("", last_error); }

void skel_exit_failing(void) {
    if (!skel_active.is_exiting) exit(EXIT_FAILURE);
    fflush(NULL);
    _exit(EXIT_FAILURE);
}

void skel_report_exit(void) {
    const skel_team *team = skel_active.team;
    const skel_site site = skel_active.site;
    fflush(NULL);
    const skel_failure failure = team->transport->meet_failures(team->comm);
    if (failure.speaks)
        fprintf(stderr, "%s:%d: after %s, rank %d exits without skel_finalize\n", site.file,
                site.line, site.call, team->rank);
    if (!failure.everyone) skel_end_launch(team->comm, failure);
}

void skel_notice(const char *format, ...) {
    if (skel_settings.quiet) return;
    char message[SKEL_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "skel: %s\n", message);
}

void *skel_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        skel_fail("out of memory for %s", skel_say_bytes((double)count * (double)size).text);
    return memory;
}

FILE *skel_open_text(char **text, size_t *size) {
    FILE *stream = open_memstream(text, size);
    if (!stream) skel_fail("out of memory");
    return stream;
}

skel_phrase skel_say(const char *format, ...) {
    skel_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

skel_phrase skel_say_bytes(double bytes) {
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++) bytes /= 1000;
    return skel_say("%.3g %s", bytes, units[unit]);
}
