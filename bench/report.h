/* The results, as a table on standard output and as CSV. Rank 0 writes both. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "measure.h"

#include <stdio.h>

typedef struct {
    FILE *csv;
    int met, missed, wrong;
} report;

/* All collective. With a `csv_folder`, which may be NULL, the file in it has the machine's name. */
report report_begin(const char *csv_folder);
void report_case(report *r, const bench_case *spec, const measurement *result);
void report_end(report *r);

#endif
