/* Ending every rank with one message, also from work that only rank 0 does. */
#ifndef DEMOS_FAILURE_H
#define DEMOS_FAILURE_H

#include <skel.h>

/* Collective, with each of the other ranks in demo_fail or in demo_agree. */
__attribute__((noreturn)) SKEL_PRINTF(1) void demo_fail(const char *format, ...);

/* Collective. Follows work in which some rank may have called demo_fail. */
void demo_agree(void);

/* Zeroed memory for `count` items, to be freed. Calls demo_fail if there is none. */
void *demo_allocate(size_t count, size_t item_bytes);

#endif
