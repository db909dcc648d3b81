/* The parts of the page that show measurements. */
#ifndef BENCH_SECTIONS_H
#define BENCH_SECTIONS_H

#include "rows.h"

/* The counts of verdicts, and then the worst ratios. */
void write_summary(FILE *page, rows all);

void write_sweeps(FILE *page, rows all);
void write_all_rows(FILE *page, rows all);

#endif
