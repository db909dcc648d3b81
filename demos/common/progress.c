#include "demos/common/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* Chunks double until they last this long, which makes the cost of restarting negligible. */
static const double CHUNK_SECONDS = 0.2;
static const char WIPE_LINE[] = "\r\033[K";

demo_progress progress_start(int64_t total, int64_t granule, bool forced) {
    bool shown = forced || isatty(STDERR_FILENO);
    skel_broadcast(&shown, sizeof shown);
    const double now = skel_time();
    return (demo_progress){.total = total,
                           .chunk = shown ? granule : total,
                           .shown = shown,
                           .started = now,
                           .chunk_started = now};
}

void progress_show(const demo_progress *run, const char *unit, int64_t count) {
    if (!run->shown || count == run->skipped) return;
    const double now = skel_time(), done = (double)count / (double)run->total;
    const double seconds_each = (now - run->started) / (double)(count - run->skipped);
    if (skel_rank() == 0)
        fprintf(stderr, "%s%s %" PRId64 " of %" PRId64 " (%.0f%%), %.0f s left", WIPE_LINE, unit,
                count, run->total, 100 * done, seconds_each * (double)(run->total - count));
}

/* Clocks differ between ranks, so rank 0 chooses the next chunk for all. */
static void show_and_pace(demo_progress *run) {
    const double now = skel_time();
    progress_show(run, "step", run->first);
    if (now - run->chunk_started < CHUNK_SECONDS && run->chunk < run->total / 2) run->chunk *= 2;
    run->chunk_started = now;
    skel_broadcast(&run->chunk, sizeof run->chunk);
}

bool progress_next_from(demo_progress *run, int64_t first, int64_t most) {
    if (run->count == 0) run->skipped = first;
    run->first = first;
    const int64_t left = run->total - first;
    if (left > 0 && run->shown && first > run->skipped) show_and_pace(run);
    run->count = left < run->chunk ? left : run->chunk;
    if (run->count > most) run->count = most;
    return left > 0;
}

bool progress_next(demo_progress *run) {
    return progress_next_from(run, run->first + run->count, INT64_MAX);
}

double progress_finish(const demo_progress *run) {
    const double seconds = skel_time() - run->started;
    if (run->shown && skel_rank() == 0) fputs(WIPE_LINE, stderr);
    return seconds;
}
