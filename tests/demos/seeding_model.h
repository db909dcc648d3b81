/* Events for the seeding demo, and the seeds that the direct finder gives for them. */
#ifndef TESTS_DEMOS_SEEDING_MODEL_H
#define TESTS_DEMOS_SEEDING_MODEL_H

#include "bench/baseline/seeding_direct.h"

typedef DIRECT_LIST(seeding_hit) hit_list;

void write_hits(const char *path, hit_list hits);
hit_list read_hits(const char *path);

/* Runs the demo on event.txt, which holds `hits`, with all the parameters and `more` options.
   Asserts that it writes the model's seeds, bit for bit, and returns their number. */
size_t expect_model_seeds(int ranks, const seeding_parameters *parameters, hit_list hits,
                          const char *more);

#endif
