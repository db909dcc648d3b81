/* Copying cells from the bricks that ranks hold into any bricks that they want. */
#ifndef SKEL_DIST_SHUFFLE_H
#define SKEL_DIST_SHUFFLE_H

#include "dist/device.h"

/* A brick's cells, without gaps, in a device's memory. */
typedef struct {
    skel_brick brick;
    skel_device *device;
    char *cells;
} skel_lot;

enum { SKEL_MAX_LOTS = SKEL_MAX_PARTS * (SKEL_PIECES - 1) };

typedef struct {
    int count;
    skel_lot at[SKEL_MAX_LOTS];
} skel_lots;

typedef struct skel_shuffle skel_shuffle;

/* Collective. The held bricks of all ranks make up the grid `all`. A wanted brick may go on beyond
   it, which then repeats. Only the bricks count here. */
skel_shuffle *skel_shuffle_new(const skel_team *team, size_t size, skel_brick all,
                               const skel_lots *held, const skel_lots *wanted);

/* Collective. With `in_turns` a rank has one message out at a time, and needs little memory. */
void skel_shuffle_run(const skel_shuffle *shuffle, const skel_lots *held, const skel_lots *wanted,
                      bool in_turns);
void skel_shuffle_free(skel_shuffle *shuffle);

/* Local. A lot for each of a container's parts. */
void skel_list_lots(skel_data *data, const skel_parts *parts, skel_access access, skel_lots *lots);

/* Collective. Moves a matrix or cube into blocks or back into rows, unless it is there. */
void skel_data_lay_out(skel_data *data, bool in_blocks);

#endif
