/* Pictures of the scene. The backs of triangles are invisible, so a closed room can be seen from
   outside. All calls are collective. */
#ifndef RSIM_CAMERA_H
#define RSIM_CAMERA_H

#include "demos/common/options.h"
#include "demos/rsim/results.h"

/* The points and the direction are texts of the form X,Y,Z. A NULL point is chosen to show all. */
typedef struct {
    const char *eye, *look_at, *up;
    demo_size size;
} camera_options;

/* Matrices, by pixel. */
typedef struct {
    skel_data *facets;  /* which is seen, or NO_TRIANGLE */
    skel_data *cosines; /* how squarely */
} view;

/* Ends the program if the options make no camera. */
view view_new(const scene *s, const camera_options *options);

void save_distances(const char *path, const view *v, skel_data *findings);

/* One frame for each `every` steps. */
void save_frames(const char *folder, int64_t every, const view *v, const light *l);

#endif
