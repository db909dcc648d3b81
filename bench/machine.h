/* Facts about the machine and this process, from Linux's /proc where it has them. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include <stdint.h>

/* Collective. Prints the CPU, compiler, flags, ranks, threads and pinning, and the bandwidth of the
   baselines' loops over so many floats. */
void print_machine(int64_t bandwidth_floats);

/* Local. The most bytes resident since the last restart, which returns the bytes resident then.
   Both give NaN where the system cannot tell. */
double restart_peak_memory(void);
double peak_memory(void);

#endif
