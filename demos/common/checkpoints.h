/* The options --checkpoint, --checkpoint-every and --resume, for a demo that takes steps.

       demo_checkpoints saves = checkpoints_begin(options, settings, state, &step, steps);
       demo_progress run = progress_start(steps, 1, flags.progress);
       while (checkpoints_next(&saves, &run)) step += advance(step, run.count);
       const double seconds = checkpoints_finish(&saves, &run);

   All calls are collective. */
#ifndef DEMOS_CHECKPOINTS_H
#define DEMOS_CHECKPOINTS_H

#include "demos/common/progress.h"
#include "demos/common/report.h"

typedef struct {
    const char *path;
    int64_t every; /* negative if not given */
    bool resume;
} checkpoint_options;

#define NO_CHECKPOINTS                                                                             \
    { .every = -1 }

/* clang-format off */
#define CHECKPOINT_OPTIONS(options)                                                                \
    {"checkpoint", "FILE", NULL, "save the state here during the run and at its end",              \
     .text = &(options).path},                                                                     \
    {"checkpoint-every", "K", NULL, "steps from checkpoint to checkpoint (default 1000)",          \
     .count = &(options).every},                                                                   \
    {"resume", .help = "go on from the checkpoint, if there is one yet", .flag = &(options).resume}
/* clang-format on */

/* Refuses options that make no sense and a file that cannot be written, and fills in defaults. */
void checkpoints_check(checkpoint_options *options);

enum { CHECKPOINT_MAX_ENTRIES = 64 };

typedef struct {
    checkpoint_options options;
    skel_entry entries[CHECKPOINT_MAX_ENTRIES];
    int64_t *step;
    int64_t total;
    int64_t resumed_from; /* 0 for a fresh start */
    int64_t saved_step;   /* that of the file; -1 before there is one */
    double seconds;       /* spent on saving */
} demo_checkpoints;

/* With --resume, restores `state` and *step, which otherwise stay as they are. It refuses other
   `settings`, the first of which names the demo, and a step beyond `total`. */
demo_checkpoints checkpoints_begin(checkpoint_options options, const skel_entry *settings,
                                   const skel_entry *state, int64_t *step, int64_t total);

/* Local. Whether the state will be saved before the next step. */
bool checkpoints_are_due(const demo_checkpoints *saves);

/* Saves if that is due. Then as progress_next, from *step and at most to the next checkpoint. */
bool checkpoints_next(demo_checkpoints *saves, demo_progress *run);

/* Saves the last state. Then as progress_finish, without the seconds spent on saving. */
double checkpoints_finish(demo_checkpoints *saves, const demo_progress *run);

/* Adds resumed_from to JSON, and to the table if the run was resumed. */
void checkpoints_report(const demo_checkpoints *saves, demo_report *report);

#endif
