/* A picture of an event and its seeds, along the beam and from the side. A large event is thinned
   out, so that lines can still be told apart. The calls are for rank 0. */
#ifndef SEEDING_DISPLAY_H
#define SEEDING_DISPLAY_H

#include "demos/seeding/event.h"

enum { DISPLAY_MIDDLES = 1200 };

/* Starts as zeros, with the event. */
typedef struct {
    const seeding_event *event;
    int64_t seeds; /* seen so far */
    int count;
    seeding_seed shown[DISPLAY_MIDDLES];
} event_display;

/* Takes the next seeds in order, and keeps the best of some of the middles. */
void display_add(event_display *display, const seeding_seed *seeds, int64_t count);

/* As PNG or SVG. Fails through demo_fail. */
void display_save(const event_display *display, const char *path);

#endif
