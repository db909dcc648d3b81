/* Preloaded, makes MPICH on UCX give its core away while it waits. It has no setting for that, and
   with more ranks than cores each message would take a time slice. */
#include <dlfcn.h>
#include <sched.h>

unsigned ucp_worker_progress(void *worker) {
    static unsigned (*progress)(void *);
    if (!progress) progress = (unsigned (*)(void *))dlsym(RTLD_NEXT, "ucp_worker_progress");
    const unsigned events = progress(worker);
    if (!events) sched_yield();
    return events;
}
