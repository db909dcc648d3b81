/* A typical job for each demo. */
#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include <stdbool.h>

typedef struct {
    const char *name, *size;
    const char *command, *quick_command; /* --quick takes the second, if there is one */
    const char *outputs;                 /* further arguments, which write the usual files */
    const char *excuse;                  /* why files may be the larger part of the run */
    void (*make_input)(bool quick);      /* in the current folder; may be NULL */
    bool only_files;                     /* another job times the same computation */
    bool shares;                         /* is also swept over the CPU's share */
    const char *least_outputs; /* in place of `outputs`, if the demo must write something */
} demo_job;

/* Closed by one without a name. */
extern const demo_job demo_jobs[];

#endif
