/* Rows, as a table on standard output and as CSV. All calls are collective, and rank 0 writes. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "row.h"

typedef struct {
    FILE *csv;
    int met, missed, wrong;
} report;

/* With a `folder`, which may be NULL, also writes FOLDER/STEM.csv. */
report report_begin(const char *folder, const char *stem);

/* A row without a verdict gets one from its ratio and target. A note explains a miss. */
void report_add(report *r, row line);

void report_end(report *r);

#endif
