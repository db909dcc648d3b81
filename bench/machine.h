/* What the harness needs from the machine under test. machine.c defines it for the CPU benchmark,
   and gpu/machine.c for the GPU benchmark. All calls are collective. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include "measure.h"

typedef struct {
    char text[48];
} label;

/* In place of skel_init and skel_finalize. */
void machine_begin(int *argc, char ***argv);
void machine_end(void);

/* Prints what the results depend on. False, after printing why, if no case can run here. */
bool prepare_machine(bool quick);

/* The stem of the CSV file. */
label machine_name(void);

measurement run_case(const bench_case *spec, effort how);
void free_slabs(rival_data *data);
void free_gpu_job(trial *t);
double sum_over_ranks(double value);

#endif
