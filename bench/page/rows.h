/* The rows of all CSV files of a run. Failures end the program. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "bench/row.h"

#include <string.h>

/* Empty cells of text are "" here, not NULL. */
typedef struct {
    row *at;
    size_t count;
} rows;

#define FOR_ROWS(r, all) for (const row *r = (all).at; r < (all).at + (all).count; r++)

static inline bool is(const char *text, const char *other) { return strcmp(text, other) == 0; }

/* Appends the file's rows, which last until the program ends. */
void read_rows(rows *all, const char *path);

#endif
