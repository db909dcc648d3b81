/* The CPU's bandwidth by working set, for machine.h's ceiling_for and report_machine. */
#ifndef BENCH_CEILINGS_H
#define BENCH_CEILINGS_H

#include <stdbool.h>

/* Collective. Also prints the two main figures. */
void measure_ceilings(bool quick);

#endif
