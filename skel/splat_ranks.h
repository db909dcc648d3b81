/* Splat on several ranks. Both calls are collective, and take this rank's strokes on the host. */
#ifndef SKEL_SKEL_SPLAT_RANKS_H
#define SKEL_SKEL_SPLAT_RANKS_H

#include "skel/splat_image.h"

/* Moves the image's rows if that would pay for drawing the like of these strokes `repeats` times.
 */
void skel_share_rows_by_work(skel_splat_image *image, skel_strokes strokes, int64_t repeats);

/* Each rank draws the strokes that touch its rows, in the order of the ranks that they come from.
 */
void skel_draw_on_owners(skel_splat_image *image, skel_strokes strokes);

#endif
