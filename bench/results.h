/* From a case's measurement to rows: one for each rival, and one for each other target. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "measure.h"
#include "report.h"

/* Collective. */
void report_case(report *r, const bench_case *spec, const measurement *result);

#endif
