/* Which elements of a container this rank asks of others in a gather, and they of it. */
#ifndef SKEL_SKEL_ROUTES_H
#define SKEL_SKEL_ROUTES_H

#include "dist/device.h"

/* For one split of the source and one of the indices. */
typedef struct {
    int64_t source_age, index_age;
    int64_t *wanted,
        *served; /* rising flat indices by rank; those served count from this rank's first */
    int64_t *wanted_of, *served_to; /* where each rank's begin, and then the total */
    skel_data slots; /* the indices, but counted from this rank's first cell, or ~k for wanted[k] */
} skel_routes;

/* Collective. The indices are valid. */
skel_routes skel_routes_new(const skel_data *source, skel_data *indices);
void skel_routes_free(skel_routes *routes);

/* Collective. The wanted elements, in host memory that is to be handed back. */
skel_memory skel_routes_fetch(const skel_routes *routes, skel_data *source);

/* Fails, on all ranks, unless the indices have a type for that and lie within the container. */
void skel_check_indices(skel_data *indices, const skel_data *container);

#endif
