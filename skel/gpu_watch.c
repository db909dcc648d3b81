/* Watching what crosses between the host and GPUs. A copy does not say which of its sides is on a
   GPU, so this keeps a list of the GPUs' memory. */
#include "dist/watch.h"
#include "skel/devices.h"
#include <search.h>
#include <stdlib.h>

typedef struct {
    uintptr_t begin, end;
} block;

/* All GPUs have the same functions. */
static skel_device plain;
static skel_space plain_memory;
static void *blocks; /* a search tree */

/* Blocks that overlap are equal, so that one of a single byte finds the block around it. */
static int compare_blocks(const void *a, const void *b) {
    const block *first = a, *second = b;
    return (first->begin >= second->end) - (first->end <= second->begin);
}

static block *block_around(const char *byte) {
    block **found = tfind(&(block){(uintptr_t)byte, (uintptr_t)byte + 1}, &blocks, compare_blocks);
    return found ? *found : NULL;
}

static char *allocate(const skel_space *space, size_t size) {
    char *bytes = plain_memory.allocate(space, size);
    if (!bytes) return NULL;
    block *made = skel_allocate(1, sizeof *made);
    *made = (block){(uintptr_t)bytes, (uintptr_t)bytes + size};
    if (!tsearch(made, &blocks, compare_blocks)) skel_fail("out of memory");
    return bytes;
}

static void release(const skel_space *space, char *bytes) {
    block *gone = block_around(bytes);
    if (gone) tdelete(gone, &blocks, compare_blocks);
    free(gone);
    plain_memory.release(space, bytes);
}

static const char *count_copy(const char *to, const char *from, size_t bytes) {
    const bool to_gpu = block_around(to), from_gpu = block_around(from);
    if (to_gpu == from_gpu) return "starting a copy between GPU buffers";
    skel_meters[SKEL_METER_GPU_BYTES] += (int64_t)bytes;
    return to_gpu ? "starting a copy to a GPU" : "starting a copy from a GPU";
}

static void copy(skel_device *device, char *to, const char *from, size_t bytes) {
    SKEL_WATCH_SPAN(skel_open_span(count_copy(to, from, bytes), (int64_t)bytes));
    plain.copy(device, to, from, bytes);
}

static void transfer(skel_device *device, char *to, const char *from, size_t bytes) {
    SKEL_WATCH_SPAN(skel_open_span(count_copy(to, from, bytes), (int64_t)bytes));
    plain.transfer(device, to, from, bytes);
}

static void wait_for_work(skel_device *device) {
    SKEL_WATCH_SPAN(skel_open_span("waiting for a GPU", 0));
    plain.wait(device);
}

static void wait_for_transfers(skel_device *device) {
    SKEL_WATCH_SPAN(skel_open_span("waiting for a GPU's transfers", 0));
    plain.wait_for_transfers(device);
}

void skel_watch_gpu(skel_device *gpu) {
    skel_space *memory = (skel_space *)gpu->memory;
    plain = *gpu;
    plain_memory = *memory;
    memory->allocate = allocate;
    memory->release = release;
    gpu->copy = copy;
    gpu->transfer = transfer;
    gpu->wait = wait_for_work;
    gpu->wait_for_transfers = wait_for_transfers;
}
