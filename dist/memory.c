#include "dist/memory.h"

#include "dist/device.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

enum {
    HUGE_PAGE = 2 << 20,
    /* Large blocks start at different offsets, so that equal indices use different cache sets. */
    STAGGER_STEP = 4096 + 4 * SKEL_CACHE_LINE,
    STAGGER_COUNT = 16,
    MAPPING_SLACK = 2 * HUGE_PAGE + STAGGER_STEP * STAGGER_COUNT,
    KEPT_BLOCKS = 128,
    ALWAYS_KEPT_BYTES = 64 << 20,
    MOST_RECYCLED_BYTES = ALWAYS_KEPT_BYTES / 2
};

static size_t bytes_held;
static skel_memory kept[KEPT_BLOCKS]; /* oldest first */
static int kept_count;

static double lower_to_limit_in(const char *folder, const char *file, double limit) {
    char path[1200], text[32];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    FILE *stream = fopen(path, "re");
    if (!stream) return limit;
    const double found = fgets(text, sizeof text, stream) ? strtod(text, NULL) : 0; /* "max" is 0 */
    fclose(stream);
    return found > 0 && found < limit ? found : limit;
}

/* Containers and batch systems limit memory through a control group or one of its ancestors. */
static double lower_to_control_group(double limit) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups) return limit;
    char line[1024], folder[1100];
    while (fgets(line, sizeof line, groups)) {
        const bool unified = strncmp(line, "0::", 3) == 0;
        if (!unified && !strstr(line, ":memory:")) continue;
        line[strcspn(line, "\n")] = '\0';
        snprintf(folder, sizeof folder, "/sys/fs/cgroup%s%s", unified ? "" : "/memory",
                 strrchr(line, ':') + 1);
        for (char *cut; (cut = strrchr(folder, '/')); *cut = '\0')
            limit =
                lower_to_limit_in(folder, unified ? "memory.max" : "memory.limit_in_bytes", limit);
    }
    fclose(groups);
    return limit;
}

double skel_node_capacity(void) {
    static double capacity;
    struct sysinfo system;
    if (capacity == 0 && sysinfo(&system) == 0)
        capacity =
            lower_to_control_group((double)(system.totalram + system.totalswap) * system.mem_unit);
    return capacity;
}

static skel_memory take_kept(int k) {
    const skel_memory memory = kept[k];
    memmove(&kept[k], &kept[k + 1], (size_t)(--kept_count - k) * sizeof *kept);
    return memory;
}

static void drop_kept(int k) {
    skel_memory dropped = take_kept(k);
    skel_memory_free(&dropped);
}

static void keep_at_most(const skel_space *space, size_t bytes) {
    for (int k = kept_count - 1; k >= 0; k--) {
        if (kept[k].space != space) continue;
        if (kept[k].capacity <= bytes)
            bytes -= kept[k].capacity;
        else
            drop_kept(k);
    }
}

static bool map_pages(skel_memory *memory) {
    static size_t turn;
    const size_t length = memory->size + MAPPING_SLACK;
    char *pages = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return false;
    madvise(pages, length, MADV_HUGEPAGE);
    memory->mapping = pages;
    memory->bytes = pages + -(uintptr_t)pages % HUGE_PAGE + turn++ % STAGGER_COUNT * STAGGER_STEP;
    return true;
}

static bool take_from_heap(skel_memory *memory) {
    void *bytes;
    errno = posix_memalign(&bytes, SKEL_CACHE_LINE, memory->size ? memory->size : 1);
    if (errno) return false;
    memory->bytes = memset(bytes, 0, memory->size);
    return true;
}

static bool take_from_host(skel_memory *memory, int ranks_on_node) {
    const double wanted = (double)memory->size * ranks_on_node,
                 held = (double)bytes_held * ranks_on_node;
    if (wanted + held > skel_node_capacity())
        return skel_refuse("not enough memory: a node with %s would need %s on top of %s in use",
                           skel_say_bytes(skel_node_capacity()).text, skel_say_bytes(wanted).text,
                           skel_say_bytes(held).text);
    if (!(memory->size >= HUGE_PAGE / 2 ? map_pages(memory) : take_from_heap(memory)))
        return skel_refuse("not enough memory for %s: %s",
                           skel_say_bytes((double)memory->size).text, strerror(errno));
    bytes_held += memory->size;
    return true;
}

/* Keeps `kept_bytes` of what has been handed back, or nothing if the room is needed. */
static bool obtain(skel_memory *memory, const skel_space *space, size_t size, int ranks_on_node,
                   size_t kept_bytes) {
    for (int attempt = 0; attempt < 2; attempt++) {
        keep_at_most(space, attempt == 0 ? kept_bytes : 0);
        *memory = (skel_memory){.size = size, .capacity = size, .space = space};
        if (space) memory->bytes = space->allocate(space, size ? size : 1);
        if (space ? memory->bytes != NULL : take_from_host(memory, ranks_on_node)) return true;
    }
    *memory = (skel_memory){0};
    return false;
}

/* The sizes of irregular work drift, so a block that is a little larger will do. */
static bool reuse(skel_memory *memory, const skel_space *space, size_t size) {
    int best = -1;
    for (int k = kept_count - 1; k >= 0 && (best < 0 || kept[best].capacity > size); k--)
        if (kept[k].space == space && kept[k].capacity >= size &&
            kept[k].capacity <= (best < 0 ? size + size / 2 : kept[best].capacity - 1))
            best = k;
    if (best < 0) return false;
    *memory = take_kept(best);
    memory->size = size;
    return true;
}

/* Clearing pages costs far less than getting new ones. The heap sees to smaller blocks. */
static bool is_recycled(const skel_space *space, size_t size) {
    return !space && size >= HUGE_PAGE / 2 && size <= MOST_RECYCLED_BYTES;
}

bool skel_memory_new(skel_memory *memory, const skel_space *space, size_t size, int ranks_on_node) {
    if (!is_recycled(space, size) || !reuse(memory, space, size))
        return obtain(memory, space, size, ranks_on_node, ALWAYS_KEPT_BYTES);
    memset(memory->bytes, 0, size);
    return true;
}

void skel_memory_retire(skel_memory *memory) {
    if (!is_recycled(memory->space, memory->capacity)) {
        skel_memory_free(memory);
        return;
    }
    skel_memory_hand_back(memory);
    size_t bytes = 0;
    for (int k = kept_count - 1; k >= 0; k--)
        if (is_recycled(kept[k].space, kept[k].capacity) &&
            (bytes += kept[k].capacity) > ALWAYS_KEPT_BYTES)
            drop_kept(k);
}

void skel_memory_free(skel_memory *memory) {
    if (memory->space)
        memory->space->release(memory->space, memory->bytes);
    else if (memory->mapping)
        munmap(memory->mapping, memory->capacity + MAPPING_SLACK);
    else
        free(memory->bytes);
    if (!memory->space) bytes_held -= memory->capacity;
    *memory = (skel_memory){0};
}

/* Calls on the levels of a multigrid take turns, so blocks of a few other sizes are worth keeping.
 */
static skel_memory find_or_obtain(const skel_space *space, size_t size, int ranks_on_node) {
    skel_memory memory;
    if (reuse(&memory, space, size)) return memory;
    size_t largest = 0;
    for (int k = 0; k < kept_count; k++)
        if (kept[k].space == space && kept[k].capacity > largest) largest = kept[k].capacity;
    if (!obtain(&memory, space, size, ranks_on_node, ALWAYS_KEPT_BYTES + largest + largest / 2))
        skel_fail("no room for a working copy: %s", skel_last_error());
    return memory;
}

/* Queued work may still be using a GPU's memory. */
static void fill_with_marker(const skel_memory *memory) {
    static const unsigned char marker = SKEL_MARKER;
    skel_device *gpu = memory->space ? memory->space->device : NULL;
    const bool is_on_gpu = gpu && memory->space == gpu->memory;
    if (is_on_gpu) gpu->fill(gpu, memory->bytes, (int64_t)memory->size, &marker, 1);
    if (gpu) gpu->wait(gpu);
    if (!is_on_gpu) memset(memory->bytes, marker, memory->size);
}

skel_memory skel_memory_borrow(const skel_space *space, size_t size, int ranks_on_node) {
    const skel_memory memory = find_or_obtain(space, size, ranks_on_node);
    if (skel_settings.debug && memory.bytes && size > 0) fill_with_marker(&memory);
    return memory;
}

void skel_memory_hand_back(skel_memory *memory) {
    if (!memory->bytes) return;
    if (kept_count == KEPT_BLOCKS) drop_kept(0);
    kept[kept_count++] = *memory;
    *memory = (skel_memory){0};
}

void skel_memory_drop_kept(void) {
    while (kept_count > 0) drop_kept(kept_count - 1);
}
