/* Host memory for elements: aligned to a cache line, and on huge pages when large. */
#ifndef SKEL_DIST_MEMORY_H
#define SKEL_DIST_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *bytes;
    size_t size;
    void *mapping; /* NULL if `bytes` is from the heap */
} skel_memory;

/* Zeroed memory. Refused (skel_refuse) if `ranks_on_node` ranks that each hold as much as this one
   would not fit in the node, since the system would grant it and kill the job later. */
bool skel_memory_new(skel_memory *memory, size_t size, int ranks_on_node);
void skel_memory_free(skel_memory *memory);

/* Working memory with any content. What is handed back is kept for the next call, which then does
   not pay for page faults. Failure is fatal. */
skel_memory skel_memory_borrow(size_t size, int ranks_on_node);
void skel_memory_hand_back(skel_memory *memory);
void skel_memory_drop_kept(void);

#endif
