/* What the harness needs from the machine under test. machine.c defines it for the CPU benchmark,
   and gpu/machine.c for the GPU benchmark. All calls are collective. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include "measure.h"
#include "report.h"

/* In place of skel_init and skel_finalize. */
void machine_begin(int *argc, char ***argv);
void machine_end(void);

/* Registers the cases that are generated from those of the tables. */
void add_sweeps(bool full);

/* Prints what the results depend on. Returns NULL, or why no case can run here. */
const char *prepare_machine(bool quick);

/* Reports what prepare_machine has measured. */
void report_machine(report *r);

/* The stem of the CSV file. */
label machine_name(void);

/* The GB/s that a plain loop reaches on that many bytes over all ranks; 0 if that is unknown. */
double ceiling_for(double bytes, bool is_fused);

measurement run_case(const bench_case *spec, effort how);
void free_slabs(rival_data *data);
void free_gpu_job(trial *t);
const char *machine_backend(void);
double sum_over_ranks(double value);

#endif
