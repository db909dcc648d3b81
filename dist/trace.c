#include "dist/trace.h"

#include "dist/draft.h"
#include "dist/error.h"
#include "dist/geometry.h"
#include "dist/settings.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EVENTS_PER_MESSAGE = 4096 };

static skel_trace_event *ring;
static int64_t added;
static char path[PATH_MAX + SKEL_SETTING_BYTES]; /* absolute, as the program may change folders */

static bool refuse_path(void) {
    return skel_refuse("cannot write the trace to %s: %s", skel_settings.trace, skel_last_error());
}

bool skel_trace_begin(bool writes) {
    if (writes) {
        char folder[PATH_MAX];
        const bool is_relative = *skel_settings.trace != '/' && getcwd(folder, sizeof folder);
        snprintf(path, sizeof path, "%s%s%s", is_relative ? folder : "", is_relative ? "/" : "",
                 skel_settings.trace);
        skel_draft draft;
        if (!skel_draft_begin(&draft, path, 0)) return refuse_path();
        skel_draft_end(&draft, false);
    }
    ring = skel_allocate((size_t)skel_settings.trace_events, sizeof *ring);
    return true;
}

void skel_trace_add(skel_trace_event event) {
    if (ring) ring[added++ % skel_settings.trace_events] = event;
}

void skel_trace_clear(void) {
    free(ring);
    ring = NULL;
    added = 0;
}

/* Of the well-formed UTF-8 character of several bytes at `c`, or 0. */
static int character_length(const unsigned char *c) {
    const int length = *c < 0xc2 || *c > 0xf4 ? 0 : *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4;
    for (int k = 1; k < length; k++)
        if ((c[k] & 0xc0) != 0x80) return 0;
    const bool is_excluded = (*c == 0xe0 && c[1] < 0xa0) || (*c == 0xed && c[1] > 0x9f) ||
                             (*c == 0xf0 && c[1] < 0x90) || (*c == 0xf4 && c[1] > 0x8f);
    return is_excluded ? 0 : length;
}

/* Bytes that are not UTF-8 are taken for Latin-1. */
static void put_text(FILE *out, const char *key, const char *text) {
    fprintf(out, "\"%s\":\"", key);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        const int length = character_length(c);
        if (length) {
            fwrite(c, 1, (size_t)length, out);
            c += length - 1;
        } else if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\') {
            fprintf(out, "\\u%04x", *c);
        } else {
            putc(*c, out);
        }
    }
    fputs("\",", out);
}

/* Times are in microseconds, and written as integers so that the locale cannot change the point. */
static void put_event(FILE *out, const skel_trace_event *e, int rank) {
    const int64_t length = e->end - e->start;
    fputs(",\n{", out);
    put_text(out, "name", e->name);
    put_text(out, "cat", e->call ? e->call : "detail");
    fprintf(out, "\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":%ld.%03ld,\"dur\":%ld.%03ld,\"args\":{",
            rank + 1, rank + 1, e->start / 1000, e->start % 1000, length / 1000, length % 1000);
    if (e->call) {
        put_text(out, "file", e->file);
        fprintf(out, "\"line\":%d,", e->line);
    }
    fprintf(out, "\"bytes\":%ld}}", e->bytes);
}

/* Process 0 is the idle task to viewers, so a rank's number is one higher. */
static void put_rank(FILE *out, int rank, int64_t dropped) {
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    fprintf(out, "%s\n{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":%d,\"args\":{",
            rank ? "," : "", rank + 1);
    put_text(out, "name", skel_say("rank %d on %s", rank, host).text);
    fprintf(out, "\"dropped_events\":%ld}}", dropped);
}

static int by_start(const void *a, const void *b) {
    const skel_trace_event *first = a, *second = b;
    if (first->start != second->start) return first->start < second->start ? -1 : 1;
    return (first->end < second->end) - (first->end > second->end);
}

/* Rank 0 puts its text in the file. The others send theirs in pieces, and then an empty one. */
static void hand_over_events(const skel_team *team, FILE *file) {
    const int64_t kept = skel_lesser(added, skel_settings.trace_events);
    qsort(ring, (size_t)kept, sizeof *ring, by_start);
    size_t size = 1;
    for (int64_t first = 0; size > 0; first += EVENTS_PER_MESSAGE) {
        char *text;
        FILE *out = skel_open_text(&text, &size);
        if (first == 0) put_rank(out, team->rank, added - kept);
        for (int64_t k = first; k < skel_lesser(first + EVENTS_PER_MESSAGE, kept); k++)
            put_event(out, &ring[k], team->rank);
        fclose(out);
        if (team->rank == 0) {
            fwrite(text, 1, size, file);
        } else {
            skel_team_exchange(team, &(skel_message){0, true, &size, sizeof size}, 1);
            skel_team_exchange(team, &(skel_message){0, true, text, size}, 1);
        }
        free(text);
    }
}

static void take_events(const skel_team *team, int rank, FILE *file) {
    for (size_t size = 1; size > 0;) {
        skel_team_exchange(team, &(skel_message){rank, false, &size, sizeof size}, 1);
        char *text = skel_allocate(size, 1);
        skel_team_exchange(team, &(skel_message){rank, false, text, size}, 1);
        fwrite(text, 1, size, file);
        free(text);
    }
}

static FILE *open_draft(skel_draft *draft) {
    if (!skel_draft_begin(draft, path, 0)) return NULL;
    FILE *file = fopen(draft->path, "we");
    if (!file) skel_draft_end(draft, skel_refuse("%s", strerror(errno)));
    return file;
}

static bool close_draft(const skel_draft *draft, FILE *file) {
    const bool is_written = !ferror(file);
    return skel_draft_end(draft,
                          (fclose(file) == 0 && is_written) || skel_refuse("%s", strerror(errno)));
}

void skel_trace_write(skel_team *team) {
    const bool writes = team->rank == 0;
    skel_draft draft;
    FILE *file = writes ? open_draft(&draft) : NULL;
    if (!skel_agree(team, !writes || file || refuse_path())) skel_fail("%s", skel_last_error());
    if (file) fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", file);
    hand_over_events(team, file);
    for (int rank = 1; file && rank < team->ranks; rank++) take_events(team, rank, file);
    if (file) fputs("\n]}\n", file);
    if (!skel_agree(team, !file || close_draft(&draft, file) || refuse_path()))
        skel_fail("%s", skel_last_error());
    const int64_t most = skel_team_reduce(team, added, SKEL_REDUCE_MAX);
    if (writes && most > skel_settings.trace_events)
        skel_notice(
            "the trace has only the last %ld of a rank's %ld events; SKEL_TRACE_EVENTS sets "
            "that limit",
            skel_settings.trace_events, most);
}
