/* An event in the memory of rank 0, and its text. */
#ifndef SEEDING_EVENT_H
#define SEEDING_EVENT_H

#include "demos/common/lines.h"
#include "demos/seeding/records.h"

typedef struct {
    int64_t count;
    seeding_hit *hits;
    seeding_truth *truth; /* for each hit, or NULL */
} seeding_event;

/* These stop at the first problem, which they leave in the reader. The hits go into an empty event,
   and the truth into one that has its hits. */
void event_read_hits(seeding_event *event, line_reader *lines);
void event_read_truth(seeding_event *event, line_reader *lines);

void event_free(seeding_event *event);

#endif
