/* Containers in NumPy .npy files. Each rank moves only its own rows. Both functions are collective
   and fail on all ranks alike, through skel_refuse. Rank 0's path counts. */
#ifndef SKEL_DIST_NPY_H
#define SKEL_DIST_NPY_H

#include "dist/data.h"

bool skel_npy_save(skel_data *data, const char *path);

/* `expected` may be NULL, for whatever numbers the file holds. */
skel_data *skel_npy_load(skel_team *team, const skel_type *expected, const char *path);

#endif
