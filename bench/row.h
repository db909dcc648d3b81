/* One line of the CSV files: a measurement beside what it is compared with. docs/benchmarks.md
   explains the columns. All calls are local. */
#ifndef BENCH_ROW_H
#define BENCH_ROW_H

#include <skel.h>
#include <stdio.h>

/* clang-format off */
#define ROW_COLUMNS(TEXT, NUMBER)                                                                  \
    TEXT(name) TEXT(subject) TEXT(sweep) TEXT(variant) NUMBER(x) TEXT(size) NUMBER(cells)          \
    TEXT(backend) NUMBER(ranks) NUMBER(threads)                                                    \
    TEXT(unit) NUMBER(libskel) NUMBER(spread) NUMBER(runs)                                         \
    TEXT(rival) NUMBER(rival_value) NUMBER(rival_spread) NUMBER(rival_runs)                        \
    NUMBER(ratio) NUMBER(target) TEXT(verdict) NUMBER(peak_bytes) NUMBER(ceiling_share)            \
    NUMBER(step_seconds) NUMBER(messages) NUMBER(message_bytes) NUMBER(collectives)                \
    NUMBER(collective_bytes) TEXT(note)
/* clang-format on */

/* NULL and 0 are empty cells. */
#define ROW_TEXT(column) const char *column;
#define ROW_NUMBER(column) double column;
typedef struct {
    ROW_COLUMNS(ROW_TEXT, ROW_NUMBER)
} row;

void write_csv_heading(FILE *csv);
void write_csv_row(FILE *csv, const row *line);

typedef struct {
    char text[128];
} label;

/* printf into a label, which cuts off what does not fit. */
SKEL_PRINTF(1) label say(const char *format, ...);

/* The number in that format, or nothing unless it is finite and positive. */
label say_number(const char *format, double number);

label say_shape(skel_shape shape);

typedef struct {
    double median;
    double spread; /* highest minus lowest, over the median */
    int runs;
} rate;

/* Sorts the values. */
rate summarise(double *values, int count);

#endif
