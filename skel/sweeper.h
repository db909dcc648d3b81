/* Running a program as passes over memory: halos out, interior, halos in, rim. All is collective.
 */
#ifndef SKEL_SKEL_SWEEPER_H
#define SKEL_SKEL_SWEEPER_H

#include "dist/frame.h"
#include "dist/halo.h"
#include "skel/series.h"

typedef struct {
    const skel_program *program;
    skel_parts parts;
    skel_pass pass;
    int64_t depth; /* the most steps in one pass */
    bool has_run;
    skel_recorder *recorder; /* or NULL */

    skel_halo *halos[SKEL_MAX_SOURCES];   /* in rows, */
    skel_frame *frames[SKEL_MAX_SOURCES]; /* or in blocks */
    /* An output that is also read is written to a spare, which then changes places with it. So
       after a pass, the spare has the values from before. */
    bool uses_spare[SKEL_MAX_FIELDS];
    skel_spare spares[SKEL_MAX_FIELDS];
} skel_sweeper;

/* Prepares for about `steps` steps. */
void skel_sweeper_begin(skel_sweeper *sweeper, const skel_program *program, int64_t steps,
                        skel_recorder *recorder);

/* A sweeper without a recorder may be given one for the residual of the last of these steps. */
void skel_sweeper_run(skel_sweeper *sweeper, int64_t first_step, int64_t steps,
                      skel_recorder *residual);
void skel_sweeper_end(skel_sweeper *sweeper);

/* One step of any program. The second runs it as a plain map if it is one. */
void skel_sweep_once(const skel_program *program);
void skel_run_once(const skel_program *program);

#endif
