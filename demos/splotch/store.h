/* The blocks of the current snapshot, each read or computed when it is first asked for. All calls
   are collective, and end the program with the cause of a failure. */
#ifndef DEMOS_SPLOTCH_STORE_H
#define DEMOS_SPLOTCH_STORE_H

#include "demos/splotch/settings.h"
#include "demos/splotch/snapshot.h"

/* The name of the built-in snapshot, and the labels of the blocks that come from the positions. */
#define STORE_WEB "@web"
#define STORE_SPACING "@spacing"
#define STORE_DENSITY "@density"

/* Zeroed but for `web_particles` at first. */
typedef struct {
    int64_t web_particles;
    snapshot_name name;
    snapshot source;
    struct stored_block *blocks;
    int64_t blocks_read;
    double seconds; /* spent on reading and making blocks */
} block_store;

/* Turns to the snapshot that the settings name, unless it is the current one. */
void store_select(block_store *store, const splotch_settings *settings);

bool store_has(const block_store *store, const char *label, int type);

/* The block's columns, which stay the store's until it turns to another snapshot. */
skel_data *const *store_get(block_store *store, block_request request);
skel_data *const *store_positions(block_store *store, int type);

void store_clear(block_store *store);

#endif
