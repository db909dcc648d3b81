/* Memory for elements. On the host it is aligned to a cache line, and on huge pages when large. */
#ifndef SKEL_DIST_MEMORY_H
#define SKEL_DIST_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* A kind of memory that a GPU provides. Below, a NULL space is ordinary host memory. */
typedef struct skel_space {
    struct skel_device *device;
    char *(*allocate)(const struct skel_space *space, size_t size); /* NULL through skel_refuse */
    void (*release)(const struct skel_space *space, char *bytes);
} skel_space;

typedef struct {
    char *bytes;
    size_t size, capacity; /* as asked for, and as allocated */
    const skel_space *space;
    void *mapping; /* of large host memory */
} skel_memory;

/* Host memory is zeroed. It is refused (skel_refuse) if `ranks_on_node` ranks that each hold as
   much as this one would not fit in the node, since the system would grant it and kill the job
   later. */
bool skel_memory_new(skel_memory *memory, const skel_space *space, size_t size, int ranks_on_node);
void skel_memory_free(skel_memory *memory);

/* The same, but up to 64 MB of host memory are kept for the next containers. */
void skel_memory_retire(skel_memory *memory);

/* The debug mode fills working memory with this byte, which makes a NaN or an index of -1. */
enum { SKEL_MARKER = 0xff };

/* Working memory with any content. What is handed back is kept for the next call, which then does
   not pay for allocation and page faults. A GPU's may be handed back while its queued work still
   uses it. Failure is fatal. */
skel_memory skel_memory_borrow(const skel_space *space, size_t size, int ranks_on_node);
void skel_memory_hand_back(skel_memory *memory);
void skel_memory_drop_kept(void);

/* The memory of this node, or of its control group if that is less. */
double skel_node_capacity(void);

#endif
