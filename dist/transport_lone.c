/* The transport of a single rank, which needs no MPI. */
#include "dist/error.h"
#include "dist/transport.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static int64_t reduce(skel_comm *comm SKEL_UNUSED, int64_t value, skel_reduction how SKEL_UNUSED) {
    return value;
}

static void broadcast(skel_comm *comm SKEL_UNUSED, void *bytes SKEL_UNUSED, size_t size SKEL_UNUSED,
                      int root SKEL_UNUSED) {}

static void all_gather(skel_comm *comm SKEL_UNUSED, const void *mine, void *all, int size) {
    memcpy(all, mine, (size_t)size);
}

static void merge(skel_comm *comm SKEL_UNUSED, void *bytes SKEL_UNUSED, size_t size SKEL_UNUSED) {}

static void add_up(skel_comm *comm SKEL_UNUSED, int64_t *numbers SKEL_UNUSED,
                   size_t count SKEL_UNUSED) {}

static void share(skel_comm *comm SKEL_UNUSED, char *bytes SKEL_UNUSED,
                  const size_t *offsets SKEL_UNUSED) {}

static skel_counter *open_counter(skel_comm *comm SKEL_UNUSED) { return NULL; }

static skel_group split(skel_comm *comm SKEL_UNUSED, int colour SKEL_UNUSED) {
    return skel_lone_rank;
}

static void release(skel_comm *comm SKEL_UNUSED) {}

/* No rank sends to itself, so every list of messages is empty. */
static skel_traffic *post(skel_comm *comm SKEL_UNUSED, const skel_message *messages SKEL_UNUSED,
                          int count SKEL_UNUSED) {
    return NULL;
}

static void await(skel_traffic *traffic SKEL_UNUSED) {}

static bool open_file(skel_comm *comm SKEL_UNUSED, const char *path, bool writing,
                      skel_file *file) {
    file->descriptor = open(path, (writing ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
    return file->descriptor >= 0 || skel_refuse("%s", strerror(errno));
}

static bool move(skel_file file, bool writing, int64_t offset, void *bytes, size_t size) {
    for (char *next = bytes; size > 0;) {
        const ssize_t moved = writing ? pwrite(file.descriptor, next, size, offset)
                                      : pread(file.descriptor, next, size, offset);
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) return skel_refuse("%s", moved ? strerror(errno) : "the file is truncated");
        next += moved;
        offset += moved;
        size -= (size_t)moved;
    }
    return true;
}

static bool close_file(skel_file file, bool writing) {
    const bool flushed =
        !writing || fsync(file.descriptor) == 0 || skel_refuse("%s", strerror(errno));
    return (close(file.descriptor) == 0 || skel_refuse("%s", strerror(errno))) && flushed;
}

static skel_failure meet_failures(skel_comm *comm SKEL_UNUSED) {
    return (skel_failure){.everyone = true, .speaks = true};
}

static const skel_transport lone = {
    .reduce = reduce,
    .broadcast = broadcast,
    .all_gather = all_gather,
    .merge = merge,
    .add_up = add_up,
    .all_to_all = all_gather,
    .share = share,
    .open_counter = open_counter,
    .split = split,
    .release = release,
    .post = post,
    .advance = await,
    .complete = await,
    .open = open_file,
    .move = move,
    .close = close_file,
    .meet_failures = meet_failures,
};

const skel_group skel_lone_rank = {.transport = &lone, .ranks = 1};
