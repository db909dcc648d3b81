/* Times a run of steps, and cuts it into chunks if there is someone to show progress to.

       demo_progress run = progress_start(steps, 1, flags.progress);
       while (progress_next(&run)) advance(run.first, run.count);
       const double seconds = progress_finish(&run);

   All calls are collective. */
#ifndef DEMOS_PROGRESS_H
#define DEMOS_PROGRESS_H

#include <skel.h>

typedef struct {
    int64_t first, count; /* the steps to do now */
    int64_t total, chunk;
    int64_t skipped; /* steps that were done before the start */
    bool shown;
    double started, chunk_started;
} demo_progress;

/* Every chunk but the last is a multiple of `granule` steps. Progress is shown if rank 0's
   standard error is a terminal, or if `forced`; otherwise there is one chunk. */
demo_progress progress_start(int64_t total, int64_t granule, bool forced);

/* Moves to the next chunk. False when none is left. */
bool progress_next(demo_progress *run);

/* The same for a chunk that begins at `first` and has at most `most` steps. */
bool progress_next_from(demo_progress *run, int64_t first, int64_t most);

/* In place of progress_next, for work that is handed out in order: shows that `count` of the total
   have begun. The current team may be a group of the Farm. */
void progress_show(const demo_progress *run, const char *unit, int64_t count);

/* Wipes the progress line and returns the seconds since the start. */
double progress_finish(const demo_progress *run);

#endif
