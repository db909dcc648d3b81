#ifndef SKEL_SKEL_SCAN_H
#define SKEL_SKEL_SCAN_H

#include "skel/elementwise.h"

/* Collective. skel_map_scan or its exclusive form, for an output that has been checked. */
void skel_run_scan(skel_data *out, skel_op op, const skel_mapping *call, bool inclusive);

#endif
