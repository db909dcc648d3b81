/* From the settings of one picture to what the renderer takes. */
#ifndef DEMOS_SPLOTCH_FRAME_H
#define DEMOS_SPLOTCH_FRAME_H

#include "demos/splotch/palette.h"
#include "demos/splotch/store.h"

typedef struct {
    int rows, cols, slot_count;
    int64_t particles;
    splotch_view view;
    splotch_slot slots[MAX_SLOTS];
    splotch_palette palettes[MAX_SLOTS]; /* empty for a vector colour */
} splotch_frame;

/* Local. These call demo_fail if the settings name no snapshot, or could give no picture of any.
   `where` begins the message. */
void frame_check_source(const splotch_settings *settings, const char *where);
void frame_check(const splotch_settings *settings, const char *where);

/* Local. */
int frame_rows(const splotch_settings *settings);
bool frame_has_block(const quantity_settings *quantity);

/* Collective. The settings must have passed the check. The particles stay the store's. */
splotch_frame frame_prepare(const splotch_settings *settings, block_store *store);
void frame_free(splotch_frame *frame);

#endif
