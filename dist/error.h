/* Messages: fatal ones, recoverable ones and notices. */
#ifndef SKEL_DIST_ERROR_H
#define SKEL_DIST_ERROR_H

#include <skel/runtime.h>
#include <stdarg.h>
#include <stdio.h>

enum { SKEL_MESSAGE_BYTES = 4096 };

/* The call in progress, which messages name, and the default team, whose ranks meet on failure. */
typedef struct {
    skel_site site;
    skel_team *team;
    bool is_failing, is_exiting; /* through a fatal error, or through exit */
} skel_activity;

extern skel_activity skel_active;

/* Ends every rank with one message, whether one, some or all ranks of the team call it. */
__attribute__((noreturn)) SKEL_PRINTF(1) void skel_fail(const char *format, ...);

/* Local. Keeps a message for skel_last_error, and returns false. */
SKEL_PRINTF(1) bool skel_refuse(const char *format, ...);
bool skel_refuse_list(const char *format, va_list arguments);

/* Collective. True if `ok` holds on all ranks. If not, all get the first refusal's message. */
bool skel_agree(skel_team *team, bool ok);

/* Ends every rank with the last error as it stands, without the place of the call. */
__attribute__((noreturn)) void skel_fail_plainly(void);

/* Local. Ends this process, even from within exit. */
__attribute__((noreturn)) void skel_exit_failing(void);

/* For a rank that exits without skel_finalize. Says so, and ends all ranks unless they all exit. */
void skel_report_exit(void);

/* Local. One line on standard error, unless SKEL_QUIET is set. */
SKEL_PRINTF(1) void skel_notice(const char *format, ...);

/* Zeroed memory for bookkeeping, to be given to free. Failure is fatal. */
__attribute__((returns_nonnull)) void *skel_allocate(size_t count, size_t size);

/* A stream into memory. After fclose, *text is for the caller to free. */
FILE *skel_open_text(char **text, size_t *size);

/* A few words for a message, returned by value. */
typedef struct {
    char text[96];
} skel_phrase;

SKEL_PRINTF(1) skel_phrase skel_say(const char *format, ...);
skel_phrase skel_say_bytes(double bytes);

#endif
