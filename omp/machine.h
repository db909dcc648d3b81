/* What the CPU device knows about its machine. Every tile size derives from this. */
#ifndef SKEL_OMP_MACHINE_H
#define SKEL_OMP_MACHINE_H

#include "dist/transport.h"

typedef struct {
    int64_t l1_bytes, l2_bytes, l3_bytes; /* the data caches that one core sees */
    int cores;                            /* this rank's share of the node */
} skel_machine_facts;

extern skel_machine_facts skel_machine;

/* Collective on the ranks of a node. */
void skel_machine_survey(skel_group node, bool advises);

/* The most threads that this rank may use. */
int skel_thread_limit(void);

#endif
