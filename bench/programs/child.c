#include "child.h"

#include "bench/process.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define REPORT_FILE "report.json"

/* A demo's report is one flat object on one line, without users' text. */
static const char *member_of(const char *report, const char *name) {
    const label key = say("\"%s\": ", name);
    const char *const at = strstr(report, key.text);
    return at ? at + strlen(key.text) : "";
}

static void read_report(child_run *run) {
    char report[4096] = "";
    FILE *const file = fopen(REPORT_FILE, "r");
    if (!file) return;
    report[fread(report, 1, sizeof report - 1, file)] = '\0';
    fclose(file);
    run->computing_seconds =
        strtod(member_of(report, "seconds"), NULL) + strtod(member_of(report, "k_seconds"), NULL);
    run->checksum = say("%.18s", member_of(report, "checksum"));
}

static bool is_set(const char *variable) {
    const char *const value = getenv(variable);
    return value && *value;
}

child_run run_demo(placement where, const char *command) {
    skel_require(is_set("BENCH_LAUNCH") && is_set("BENCH_DEMOS"), "start this through bench/run");
    char line[1024];
    snprintf(line, sizeof line,
             "exec \"$BENCH_LAUNCH\" %d %d SKEL_BACKEND=%s SKEL_CPU_SHARE=%g \"$BENCH_DEMOS\"/%s "
             "--json >" REPORT_FILE,
             where.ranks, where.threads, where.backend, where.cpu_share, command);
    restart_peak_memory(); /* a child begins with its parent's peak */
    pid_t child;
    const double start = skel_time();
    errno = posix_spawnp(&child, "sh", NULL, NULL, (char *[]){"sh", "-c", line, NULL}, environ);
    int status = 0;
    struct rusage usage = {0};
    const bool ended = errno == 0 && wait4(child, &status, 0, &usage) == child;
    skel_require(ended, "cannot run %s: %s", command, strerror(errno));

    child_run run = {status == 0, .wall_seconds = skel_time() - start};
    if (!is_set("BENCH_LAUNCHER") && !is_set("BENCH_HOSTS"))
        run.peak_bytes = 1024 * (double)usage.ru_maxrss * where.ranks;
    read_report(&run);
    return run;
}
