/* The cases that have been registered, in order. */
#ifndef BENCH_CATALOGUE_H
#define BENCH_CATALOGUE_H

#include "case.h"

/* Local. In a case that is in no sweep, the subject is its name and the sweep is "table". */
int case_count(void);
const bench_case *case_at(int k);

/* Collective. The case must exist. */
bench_case case_named(const char *name);

#endif
