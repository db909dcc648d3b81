#include "demos/splotch/draw_sorted.h"

void splotch_draw_sorted(skel_data *picture SKEL_UNUSED,
                         const splotch_projection slots[] SKEL_UNUSED, int slot_count SKEL_UNUSED,
                         skel_brush brush SKEL_UNUSED) {
    skel_require(false, "the sorted mode needs skel_sort, which is not there yet");
}
