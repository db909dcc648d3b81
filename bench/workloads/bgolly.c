/* Golly's QuickLife as a peer of life, on one core. Every run starts from the same soup, and is
   timed by bgolly's own clock, from after it has read the file. It is timed on its unbounded plane,
   where it is three to six times as fast as on a torus, and checked on the torus. */
#include "bench/calls.h"
#include "demos/life/rle.h"
#include "workloads.h"

#include <ctype.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char path[64];
    int64_t steps; /* of the latest run */
} soup;

typedef struct {
    double seconds;
    int64_t population;
} outcome;

/* Starts bgolly with its output going to `log`, and waits for it. False if it is not there. */
static bool call_bgolly(const char *const arguments[], FILE *log) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDERR_FILENO);
    pid_t child;
    const bool started =
        posix_spawnp(&child, "bgolly", &actions, NULL, (char *const *)arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return started && waitpid(child, NULL, 0) == child;
}

static FILE *new_log(void) {
    FILE *log = tmpfile();
    if (!log) skel_require(false, "cannot make a temporary file for bgolly's output");
    return log;
}

/* After a time, a line has either a generation or "pop 1,234". */
static outcome read_log(FILE *log) {
    outcome result = {0};
    double start = 0;
    rewind(log);
    for (char line[256], *rest; fgets(line, sizeof line, log);) {
        const double time = strtod(line, &rest);
        if (rest == line) continue;
        if (strncmp(rest, " pop ", 5) != 0) {
            result.seconds = time - start;
            continue;
        }
        if (start == 0) start = time;
        for (result.population = 0; *rest; rest++)
            if (isdigit(*rest)) result.population = 10 * result.population + (*rest - '0');
    }
    return result;
}

static outcome evolve_soup(const soup *s, const char *rule) {
    char steps[24];
    snprintf(steps, sizeof steps, "%" PRId64, s->steps);
    FILE *log = new_log();
    call_bgolly(
        (const char *[]){"bgolly", "-b", "-r", rule, "-m", steps, "-i", steps, s->path, NULL}, log);
    const outcome result = read_log(log);
    fclose(log);
    skel_require(result.seconds > 0, "bgolly gave no times for %s", s->path);
    return result;
}

static const char *declines(const trial *t) {
    if (cells_of(t->shape) > 1 << 24) return "takes too long above 4096x4096";
    FILE *log = new_log();
    const bool is_there = call_bgolly((const char *[]){"bgolly", NULL}, log);
    fclose(log);
    return is_there ? NULL : "bgolly is not installed (golly)";
}

static void prepare(trial *t) {
    static soup only;
    only = (soup){.path = P_tmpdir "/skel-soup-XXXXXX.rle"};
    const int file = mkstemps(only.path, sizeof ".rle" - 1);
    skel_require(file >= 0 && close(file) == 0, "cannot make %s", only.path);
    rle_save(only.path, board_of(t), life_conway(), true);
    t->baseline.own = &only;
}

static void run(trial *t) {
    soup *s = t->baseline.own;
    s->steps = t->steps;
    t->baseline.seconds += evolve_soup(s, "B3/S23").seconds;
}

static bool agree(trial *t) {
    char torus[64];
    snprintf(torus, sizeof torus, "B3/S23:T%" PRId64 ",%" PRId64, t->shape.cols, t->shape.rows);
    return evolve_soup(t->baseline.own, torus).population == life_population(board_of(t));
}

static void release(trial *t) { unlink(((soup *)t->baseline.own)->path); }

const peer bgolly = {"bgolly", prepare, run, agree, release, declines, .one_rank = true};
