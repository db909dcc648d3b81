/* Projects the demos' scaling to many nodes. docs/benchmarks.md gives the formula. */
#ifndef BENCH_MODEL_H
#define BENCH_MODEL_H

#include "rows.h"

typedef struct {
    double latency;   /* of a message, in microseconds */
    double bandwidth; /* of a node, in GB/s */
} network;

/* Writes the page's section, and the same figures as CSV. */
void write_model(FILE *page, FILE *csv, rows all, network link);

#endif
