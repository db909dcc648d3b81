/* Splat on the CPU. */
#ifndef SKEL_OMP_SPLAT_H
#define SKEL_OMP_SPLAT_H

#include "dist/splat.h"

extern const skel_painter skel_cpu_painter;

/* So many strokes keep all threads busy, and are still in cache when they are drawn. */
int64_t skel_cpu_strokes_at_once(void);

#endif
