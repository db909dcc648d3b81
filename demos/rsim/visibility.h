/* The visibility kernel K: a matrix of `strip`, with a row for each facet. */
#ifndef RSIM_VISIBILITY_H
#define RSIM_VISIBILITY_H

#include "demos/rsim/scene.h"

SKEL_CODE(typedef struct {
    uint64_t seed;
    int32_t rays, triangles;
} sampling;)

/* Collective. Fills K, and shows progress as progress_start decides. */
void visibility_fill(skel_data *kernel, const scene *s, sampling how, bool force_progress);

/* Collective. Traces every strip of `rows`, which has a row for each of `facets`, some of the
   scene's. */
void visibility_of_some(skel_data *rows, skel_data *facets, const scene *s, sampling how);

#endif
