#include "side.h"

#include <math.h>

enum { LEAST_REPETITIONS = 3 };

static int64_t at_least_one(int64_t steps) { return steps > 0 ? steps : 1; }

side new_side(void (*run)(trial *), int64_t steps) {
    return (side){.run = run, .steps = at_least_one(steps), .calls = 1};
}

static double time_calls(side *s, trial *t, int64_t steps) {
    t->baseline = s->data;
    t->baseline.seconds = 0;
    t->steps = steps;
    const double start = skel_time();
    const skel_communication before = skel_communicated();
    for (int64_t call = 0; call < s->calls; call++) s->run(t);
    const skel_communication after = skel_communicated();
    double seconds = skel_time() - start;
    if (t->baseline.seconds > 0) seconds = t->baseline.seconds;
    s->data = t->baseline;
    s->sent = (skel_communication){
        after.messages - before.messages, after.message_bytes - before.message_bytes,
        after.collectives - before.collectives, after.collective_bytes - before.collective_bytes};
    skel_broadcast(&seconds, sizeof seconds);
    return seconds;
}

static void record(side *s, double seconds) {
    s->steps_per_second[s->done++] = (double)s->steps * (double)s->calls / seconds;
}

void run_first(side *s, trial *t, int64_t steps) {
    const double seconds = time_calls(s, t, at_least_one(steps));
    if (at_least_one(steps) == s->steps) s->first_seconds = seconds;
}

/* The first run is warm-up enough for a long one. What caches and page faults add to a run of
   several budgets is lost in its spread, so that one counts, and one more follows. */
void warm_up(side *s, trial *t, effort how) {
    double seconds = s->first_seconds;
    if (seconds == 0 || seconds < 4 * how.least_seconds) seconds = time_calls(s, t, s->steps);
    while (seconds < how.least_seconds) {
        s->calls = (int64_t)ceil((double)s->calls * fmin(1.2 * how.least_seconds / seconds, 100));
        seconds = time_calls(s, t, s->steps);
    }
    s->planned = (int)fmin(fmax(how.budget / seconds, LEAST_REPETITIONS), how.repetitions);
    if (seconds > 2 * how.budget && s->planned > 1) {
        s->planned = 2;
        record(s, seconds);
    }
}

void take_turn(side *s, trial *t) {
    if (s->done < s->planned) record(s, time_calls(s, t, s->steps));
}

rate rate_of(side *s, double work_per_step) {
    rate result = summarise(s->steps_per_second, s->done);
    result.median *= work_per_step;
    return result;
}
