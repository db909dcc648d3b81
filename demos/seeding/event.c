#include "demos/seeding/event.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns NULL at the end of the line, or at a comment. */
static const char *next_field(char **rest) {
    const char *field = strtok_r(*rest, " \t\v\f", rest);
    return field && *field != '#' && strncmp(field, "//", 2) != 0 ? field : NULL;
}

/* Reads `field` and the rest of its line: an integer and then floats, `count` in all. */
static bool read_numbers(line_reader *lines, const char *field, char *rest, const char *form,
                         int count, double *numbers) {
    for (int k = 0; k < count; k++, field = next_field(&rest)) {
        if (!field) return lines_refuse(lines, "too few fields for '%s'", form);
        char *end;
        numbers[k] = k ? strtof(field, &end) : strtod(field, &end);
        if (*end || !isfinite(numbers[k]))
            return lines_refuse(lines,
                                "'%.40s' is not a finite number; the form is '%s', with white "
                                "space between the fields",
                                field, form);
        if (!k && (*numbers != floor(*numbers) || fabs(*numbers) > INT32_MAX))
            return lines_refuse(lines, "'%.40s' is not a whole number of 32 bits; the form is '%s'",
                                field, form);
    }
    return !field || lines_refuse(lines, "too many fields for '%s', from '%.40s' on", form, field);
}

/* The array doubles whenever the count is a power of two. */
static void add_hit(seeding_event *event, line_reader *lines, seeding_hit hit) {
    if (event->count == MAX_HITS) {
        lines_refuse(lines, "an event may have %d hits", MAX_HITS);
        return;
    }
    if (!(event->count & (event->count - 1))) {
        seeding_hit *hits = reallocarray(event->hits, 2 * (size_t)event->count + 1, sizeof hit);
        if (!hits) {
            lines_refuse(lines, "out of memory");
            return;
        }
        event->hits = hits;
    }
    event->hits[event->count++] = hit;
}

void event_read_hits(seeding_event *event, line_reader *lines) {
    static const char FORM[] = "lxyz LAYER X Y Z VARIANCE WIDTH";
    for (char *line; (line = lines_next(lines));) {
        const char *tag = next_field(&line);
        if (!tag || strcmp(tag, "lxyz") != 0) continue;
        const char *first = next_field(&line);
        double n[6];
        if (read_numbers(lines, first, line, FORM, 6, n))
            add_hit(event, lines,
                    (seeding_hit){(float)n[1], (float)n[2], (float)n[3], (float)n[4], (float)n[5]});
    }
    if (!event->count)
        lines_refuse(
            lines,
            "the file ends without a line of the form '%s', with white space between the fields",
            FORM);
}

void event_read_truth(seeding_event *event, line_reader *lines) {
    event->truth = calloc((size_t)event->count + 1, sizeof *event->truth);
    if (!event->truth) {
        lines_refuse(lines, "out of memory");
        return;
    }
    int64_t count = 0;
    for (char *line; (line = lines_next(lines));) {
        const char *first = next_field(&line);
        double n[2];
        if (!first || !read_numbers(lines, first, line, "TRACK PT", 2, n)) continue;
        if (count == event->count)
            lines_refuse(lines, "the event has only %" PRId64 " hits", event->count);
        else
            event->truth[count++] = (seeding_truth){(int32_t)n[0], (float)n[1]};
    }
    if (count < event->count)
        lines_refuse(lines, "the file ends after %" PRId64 " of the event's %" PRId64 " hits",
                     count, event->count);
}

void event_free(seeding_event *event) {
    free(event->hits);
    free(event->truth);
    *event = (seeding_event){0};
}
