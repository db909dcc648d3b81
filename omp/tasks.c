#include "omp/tasks.h"

#include "dist/error.h"
#include "dist/geometry.h"
#include "dist/memory.h"
#include "dist/settings.h"
#include "omp/machine.h"
#include <omp.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

/* It need only be right within a factor of two. */
static double rough_nanoseconds(uint64_t *since) {
#ifdef __x86_64__
    const uint64_t now = __builtin_ia32_rdtsc();
    const double nanoseconds_per_tick = 0.4;
#else
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const uint64_t now = (uint64_t)clock.tv_sec * 1000000000 + (uint64_t)clock.tv_nsec;
    const double nanoseconds_per_tick = 1;
#endif
    const double elapsed = (double)(now - *since) * nanoseconds_per_tick;
    *since = now;
    return elapsed;
}

typedef struct {
    uintptr_t kind;
    double nanoseconds_per_cell, latest;
    unsigned brief_runs;
} pace;

static pace *pace_of(uintptr_t kind) {
    enum { BITS = 10 };
    static pace paces[1 << BITS];
    return &paces[kind * 0x9e3779b97f4a7c15 >> (64 - BITS)];
}

/* Code that has not run yet may be slow, so it counts as worth any number of threads. */
static double grains_in(skel_work work) {
    const pace *known = pace_of(work.kind);
    if (skel_settings.grain == 0 || known->kind != work.kind) return work.cells;
    const double grains = work.cells * known->nanoseconds_per_cell / (double)skel_settings.grain;
    return grains < work.cells ? grains : work.cells;
}

int skel_threads_for(skel_work work) {
    const double grains = grains_in(work);
    const int limit = skel_thread_limit();
    return grains >= limit ? limit : grains >= 1 ? (int)grains : 1;
}

int64_t skel_task_count(skel_work work, int threads) {
    enum { GRAINS_PER_TASK = 16, MOST_PER_THREAD = 16 };
    if (threads == 1) return 1;
    const double each = grains_in(work) / threads / GRAINS_PER_TASK;
    return threads * (each >= MOST_PER_THREAD ? MOST_PER_THREAD : each >= 1 ? (int64_t)each : 1);
}

/* Per thread: its position in its slice, on a cache line of its own, and then its scratch. */
static skel_memory thread_memory;

static void reserve(size_t bytes) {
    if (bytes <= thread_memory.size) return;
    skel_memory_free(&thread_memory);
    if (!skel_memory_new(&thread_memory, NULL, bytes, 1))
        skel_fail("no room for tiles: %s", skel_last_error());
}

void skel_tasks_release(void) { skel_memory_free(&thread_memory); }

static _Atomic int64_t *cursor_of(int thread, size_t stride) {
    return (_Atomic int64_t *)(thread_memory.bytes + (size_t)thread * stride);
}

/* A change in the number of threads moves data between caches, and so slows one run. If that run
   alone decided, the number would change at every call. So a slower pace must be seen twice, unless
   it costs far more than any such move, and work that is on threads leans towards staying there. */
static void note_pace(const skel_tasks *tasks, int64_t done, uint64_t *since) {
    enum { SURELY_SLOW_NANOSECONDS = 100000 };
    if (done == 0) return;
    const double cells = tasks->work.cells * (double)done / (double)tasks->count,
                 nanoseconds = rough_nanoseconds(since),
                 latest = nanoseconds / cells * (tasks->threads > 1 ? 1.25 : 1);
    pace *known = pace_of(tasks->work.kind);
    const bool doubts = known->kind == tasks->work.kind && known->latest < latest &&
                        nanoseconds < SURELY_SLOW_NANOSECONDS;
    *known = (pace){tasks->work.kind, doubts ? known->latest : latest, latest, 0};
}

static void work_and_help(const skel_tasks *tasks, size_t stride) {
    const int me = omp_get_thread_num();
    const skel_worker worker = {me, (char *)cursor_of(me, stride) + SKEL_CACHE_LINE};
    uint64_t since = 0;
    rough_nanoseconds(&since);
    int64_t done = 0;
    if (tasks->count <= tasks->threads) { /* OpenMP may give fewer threads than were asked for */
        for (int64_t task = me; task < tasks->count; task += omp_get_num_threads(), done++)
            tasks->run(tasks->context, task, worker);
    } else {
        for (int turn = 0; turn < tasks->threads; turn++) {
            const int owner = (me + turn) % tasks->threads;
            const skel_range slice =
                skel_slice((skel_range){0, tasks->count}, owner, tasks->threads, 1);
            for (int64_t task; (task = slice.begin + (*cursor_of(owner, stride))++) < slice.end;
                 done++)
                tasks->run(tasks->context, task, worker);
        }
    }
    if (me == 0) note_pace(tasks, done, &since);
}

/* Even this clock would show in a call of well under a microsecond, so few of those are timed. */
static bool is_timed(skel_work work) {
    pace *known = pace_of(work.kind);
    return known->kind != work.kind || work.cells * known->nanoseconds_per_cell > 500 ||
           ++known->brief_runs >= 8;
}

void skel_run_tasks(const skel_tasks *tasks) {
    enum { PAGE = 4096 };
    const size_t stride = (tasks->scratch_bytes + SKEL_CACHE_LINE + PAGE - 1) / PAGE * PAGE;
    reserve(stride * (size_t)tasks->threads);
    if (skel_settings.debug)
        memset(thread_memory.bytes, SKEL_MARKER, stride * (size_t)tasks->threads);
    if (tasks->threads > 1) {
        for (int thread = 0; thread < tasks->threads; thread++)
            atomic_store_explicit(cursor_of(thread, stride), 0, memory_order_relaxed);
#pragma omp parallel num_threads(tasks->threads)
        work_and_help(tasks, stride);
        return;
    }
    const bool timed = is_timed(tasks->work);
    uint64_t since = 0;
    if (timed) rough_nanoseconds(&since);
    for (int64_t task = 0; task < tasks->count; task++)
        tasks->run(tasks->context, task, (skel_worker){0, thread_memory.bytes + SKEL_CACHE_LINE});
    if (timed) note_pace(tasks, tasks->count, &since);
}
