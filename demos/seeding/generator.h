/* Synthetic events: helices from many vertices through five barrel layers in a field of 2 T. */
#ifndef SEEDING_GENERATOR_H
#define SEEDING_GENERATOR_H

#include "demos/seeding/event.h"

/* Local. Exactly `count` hits in random order, with their truth. Fails through demo_fail. */
seeding_event event_generate(int64_t count, uint64_t seed);

/* Of a generated hit, from 1. */
int layer_of(seeding_hit hit);

#endif
