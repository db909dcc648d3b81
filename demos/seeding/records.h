/* What goes into the seed finder, and what comes out. Lengths are in mm. */
#ifndef SEEDING_RECORDS_H
#define SEEDING_RECORDS_H

#include <skel.h>

/* Positions are counted in 32 bits. */
enum { MAX_HITS = 1000000000 };

SKEL_CODE(
    /* As in the event's file. */
    typedef struct { float x, y, z, variance, width; } seeding_hit;

    /* The indices of three hits, by rising radius. */
    typedef struct {
        int32_t bottom, middle, top;
        float weight, z_vertex;
    } seeding_seed;

    /* Of a hit: its track, negative for noise, and that track's transverse momentum in MeV. */
    typedef struct {
        int32_t track;
        float pt;
    } seeding_truth;)

#endif
