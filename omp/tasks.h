/* Running independent tasks on as many threads as the work is worth. */
#ifndef SKEL_OMP_TASKS_H
#define SKEL_OMP_TASKS_H

#include <stddef.h>
#include <stdint.h>

/* How much there is to do. `kind` is any number that identifies the code to be run: its time per
   cell is measured as it runs, and decides the threads of later calls. */
typedef struct {
    uintptr_t kind;
    double cells;
} skel_work;

int skel_threads_for(skel_work work);

typedef struct {
    int thread;    /* 0 is the calling thread */
    char *scratch; /* the thread's own, aligned to a cache line */
} skel_worker;

typedef struct {
    skel_work work;
    int threads;
    int64_t count; /* of about equal size */
    size_t scratch_bytes;
    void (*run)(const void *context, int64_t task, skel_worker worker);
    const void *context;
} skel_tasks;

/* Each thread starts on its own slice of the tasks, the same in every call, then helps the others.
 */
void skel_run_tasks(const skel_tasks *tasks);

/* A number of tasks for `threads` threads that leaves room to even out their loads. */
int64_t skel_task_count(skel_work work, int threads);

/* With as many threads and tasks as the work is worth, and no scratch. */
static inline skel_tasks skel_tasks_for(skel_work work,
                                        void (*run)(const void *, int64_t, skel_worker),
                                        const void *context) {
    skel_tasks tasks = {
        .work = work, .threads = skel_threads_for(work), .run = run, .context = context};
    tasks.count = skel_task_count(work, tasks.threads);
    return tasks;
}

void skel_tasks_release(void);

#endif
