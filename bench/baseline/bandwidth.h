/* The most that plain loops get out of the caches and the memory. */
#ifndef BENCH_BANDWIDTH_H
#define BENCH_BANDWIDTH_H

#include "slab.h"

/* Collective. Each thread of each rank streams through the first `count` floats of its own row,
   with no barrier between passes. Gives the GB/s of all, in the fastest of three loops: reading,
   copying, and updating in place. */
double baseline_bandwidth(const slab *rows, int64_t count);

#endif
