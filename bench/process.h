/* Facts about this process, from Linux's /proc where it has them. All calls are local. */
#ifndef BENCH_PROCESS_H
#define BENCH_PROCESS_H

typedef struct {
    char text[256];
} field;

/* The value on the first line of the form `name: value`; "unknown" if there is none. */
field read_field(const char *path, const char *name);

/* The most bytes resident since the last restart, which returns the bytes resident then. Both give
   NaN where the system cannot tell. */
double restart_peak_memory(void);
double peak_memory(void);

#endif
