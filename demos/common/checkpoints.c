#include "demos/common/checkpoints.h"

#include "demos/common/failure.h"
#include "demos/common/files.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_EVERY = 1000 };

void checkpoints_check(checkpoint_options *options) {
    if (!options->path && (options->resume || options->every >= 0))
        demo_fail("--%s needs --checkpoint FILE", options->resume ? "resume" : "checkpoint-every");
    if (options->path && !*options->path) demo_fail("--checkpoint needs the name of a file");
    if (options->every == 0) demo_fail("--checkpoint-every needs a whole number from 1, not '0'");
    if (options->every < 0) options->every = DEFAULT_EVERY;
    output_check_any(options->path);
}

static bool restore(const char *path, const skel_entry *entries) {
    const skel_restoration result = skel_try_restore(path, entries);
    if (result == SKEL_RESTORE_FAILED) demo_fail("%s", skel_last_error());
    return result == SKEL_RESTORED;
}

/* The settings and the step are looked at first, as the state may have no room for a longer run's.
 */
static void resume(demo_checkpoints *saves, int first_part) {
    const char *path = saves->options.path;
    skel_entry first[CHECKPOINT_MAX_ENTRIES] = {0};
    memcpy(first, saves->entries, (size_t)first_part * sizeof *first);
    if (!restore(path, first)) return;
    if (*saves->step < 0 || *saves->step > saves->total)
        demo_fail("cannot restore %s: it is at step %" PRId64 ", but this run ends at %" PRId64,
                  path, *saves->step, saves->total);
    if (!restore(path, saves->entries)) demo_fail("%s", skel_last_error());
    saves->resumed_from = saves->saved_step = *saves->step;
}

/* Returns the new count. */
static int add_entries(demo_checkpoints *saves, int count, const skel_entry *entries) {
    for (; entries->label; entries++) {
        if (count + 1 == CHECKPOINT_MAX_ENTRIES) demo_fail("a demo may save %d entries", count);
        saves->entries[count++] = *entries;
    }
    return count;
}

demo_checkpoints checkpoints_begin(checkpoint_options options, const skel_entry *settings,
                                   const skel_entry *state, int64_t *step, int64_t total) {
    demo_checkpoints saves = {options, .total = total, .saved_step = -1};
    saves.step = step;
    saves.entries[0] = skel_keep_variable("step", int64_t, step);
    const int first_part = add_entries(&saves, 1, settings);
    add_entries(&saves, first_part, state);
    if (options.resume) resume(&saves, first_part);
    return saves;
}

static bool is_unsaved(const demo_checkpoints *saves) {
    return saves->options.path && *saves->step != saves->saved_step;
}

bool checkpoints_are_due(const demo_checkpoints *saves) {
    const int64_t step = *saves->step;
    return is_unsaved(saves) &&
           (step == saves->total || (step > 0 && step % saves->options.every == 0));
}

static void save(demo_checkpoints *saves) {
    const double start = skel_time();
    if (!skel_try_checkpoint(saves->options.path, saves->entries))
        demo_fail("%s", skel_last_error());
    saves->saved_step = *saves->step;
    saves->seconds += skel_time() - start;
}

bool checkpoints_next(demo_checkpoints *saves, demo_progress *run) {
    if (checkpoints_are_due(saves)) save(saves);
    const int64_t step = *saves->step, every = saves->options.every;
    return progress_next_from(run, step, saves->options.path ? every - step % every : INT64_MAX);
}

double checkpoints_finish(demo_checkpoints *saves, const demo_progress *run) {
    if (is_unsaved(saves)) save(saves);
    return progress_finish(run) - saves->seconds;
}

void checkpoints_report(const demo_checkpoints *saves, demo_report *report) {
    if (report->json || saves->resumed_from > 0)
        report_count(report, "resumed_from", saves->resumed_from);
}
