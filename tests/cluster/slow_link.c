/* Usage: slow_link NAME NAME MICROSECONDS
   A long cable, for kernels without netem. Makes two TUN devices, prints "ready", and passes each
   packet from one to the other after that delay, in order. The devices go when it ends. */
#include <err.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { MTU = 1500, MOST_IN_FLIGHT = 1 << 13, SECOND = 1000000000 };

typedef struct {
    int64_t due; /* in nanoseconds, like all times here */
    size_t size;
    int to;
    char bytes[MTU];
} packet;

static packet ring[MOST_IN_FLIGHT];
static int64_t taken, delivered;

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static int open_device(const char *name) {
    struct ifreq request = {.ifr_flags = IFF_TUN | IFF_NO_PI};
    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", name);
    const int device = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
    if (device < 0 || ioctl(device, TUNSETIFF, &request) < 0) err(1, "cannot make %s", name);
    return device;
}

static void take_packets(int from, int to, int64_t delay) {
    for (; taken - delivered < MOST_IN_FLIGHT; taken++) {
        packet *p = &ring[taken % MOST_IN_FLIGHT];
        const ssize_t size = read(from, p->bytes, MTU);
        if (size <= 0) return;
        p->due = now() + delay;
        p->to = to;
        p->size = (size_t)size;
    }
}

/* Returns how long there is nothing to deliver. */
static struct timespec deliver_packets(void) {
    for (; delivered < taken; delivered++) {
        const packet *p = &ring[delivered % MOST_IN_FLIGHT];
        const int64_t wait = p->due - now();
        if (wait > 0) return (struct timespec){wait / SECOND, wait % SECOND};
        if (write(p->to, p->bytes, p->size) < 0) continue; /* a device that is down drops it */
    }
    return (struct timespec){.tv_sec = 1};
}

int main(int argc, char **argv) {
    char *rest = NULL;
    const int64_t microseconds = argc == 4 ? strtol(argv[3], &rest, 10) : -1;
    if (microseconds < 0 || microseconds > 1000000 || *rest)
        errx(1, "usage: slow_link NAME NAME MICROSECONDS, up to a second");
    struct pollfd ends[2] = {{open_device(argv[1]), POLLIN, 0}, {open_device(argv[2]), POLLIN, 0}};

    /* Ranks that wait keep every core busy, and packets must not queue behind them. */
    prctl(PR_SET_TIMERSLACK, 1);
    if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){1}) != 0)
        warn("packets may be late, for want of real-time priority");
    puts("ready");
    fflush(stdout);
    for (;;) {
        const struct timespec idle = deliver_packets();
        ppoll(ends, taken - delivered < MOST_IN_FLIGHT ? 2 : 0, &idle, NULL);
        if ((ends[0].revents | ends[1].revents) & POLLERR) errx(1, "a device has gone");
        for (int k = 0; k < 2; k++) take_packets(ends[k].fd, ends[1 - k].fd, microseconds * 1000);
    }
}
