#include "refusal.h"
#include <stdio.h>
#include <string.h>

static jmp_buf escape;
static char caught[1024];

static void catch_message(const char *message, void *context) {
    snprintf(context, sizeof caught, "%s", message);
    longjmp(escape, 1);
}

jmp_buf *await_refusal(void) {
    caught[0] = '\0';
    skel_set_error_handler(catch_message, caught);
    return &escape;
}

const char *take_refusal(const skel_site *site) {
    report_fatal_errors();
    expect_at(site, caught[0], "the call was accepted");
    expect_at(site, strstr(caught, site->file) == caught && !strchr(caught, '\n'),
              "\"%s\" is not one line that starts with the caller's file", caught);
    return caught;
}
