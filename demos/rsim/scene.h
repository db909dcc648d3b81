/* A mesh in containers, ready for user functions. */
#ifndef RSIM_SCENE_H
#define RSIM_SCENE_H

#include "demos/rsim/facet.h"
#include "demos/rsim/mesh.h"

/* What every rank knows of the mesh. */
typedef struct {
    int64_t count, strips; /* triangles, and the strips that they fill */
    vector centre, size;   /* of the box around them */
    double radius;         /* half the longest side, which is 1 in the frame */
    double area;
} scene_outline;

/* The facets are sorted by the scene's shape alone, and everything is in their order. */
typedef struct {
    scene_outline outline;
    double step_length;
    skel_data *facets;   /* a facet for each row of K */
    skel_data *columns;  /* a facet_strip for each column of K */
    skel_data *tree;     /* of tree_node */
    skel_data *blockers; /* a blocker for each triangle */
} scene;

/* These are collective, and only rank 0's mesh counts. */
scene_outline outline_of(const mesh *m);

/* `reflectivity` serves where the mesh has none. */
scene scene_new(const mesh *m, double step_length, double reflectivity);
void scene_free(scene *s);

/* Local. */
static inline vector in_frame(const scene_outline *outline, vector point) {
    return times(1 / outline->radius, minus(point, outline->centre));
}

#endif
