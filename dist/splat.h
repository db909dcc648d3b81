/* What a device does for skel_splat. The terms of dist/device.h hold. */
#ifndef SKEL_DIST_SPLAT_H
#define SKEL_DIST_SPLAT_H

#include "dist/device.h"
#include "dist/splat_pass.h"
#include <skel/splat.h>

/* The consecutive elements that these positions begin with. */
static inline skel_range skel_next_elements(skel_splat_pass p, skel_range positions) {
    const int64_t count = skel_lesser(skel_length(positions), p.piece - positions.begin % p.piece);
    return skel_shifted((skel_range){0, count}, skel_element_at(p, positions.begin));
}

/* How many of the pass's elements come before this one. */
static inline int64_t skel_position_of(skel_splat_pass p, int64_t element) {
    const int64_t period = p.piece * p.passes;
    return element / period * p.piece + skel_clamp(element % period - p.pass * p.piece, 0, p.piece);
}

/* Placed elements, in the order in which to draw them. */
typedef struct {
    skel_box *boxes;
    char *records;
    int64_t count;
} skel_strokes;

/* At most `count` of them, from number `first` on. */
static inline skel_strokes skel_some_strokes(skel_strokes all, size_t record_bytes, int64_t first,
                                             int64_t count) {
    return (skel_strokes){all.boxes + first, all.records + (size_t)first * record_bytes,
                          skel_lesser(count, all.count - first)};
}

/* The rows of an image on which one device draws. */
typedef struct {
    const skel_stage *brush; /* its inputs are the cell and the record */
    skel_brush_loop *const *loops;
    skel_rect rect;
    char *cells;
    skel_memory kept; /* the device's own, between `draw` and `finish` */
} skel_canvas;

static inline skel_box skel_frame_of(skel_rect rect) {
    return (skel_box){(int32_t)rect.rows.begin, (int32_t)rect.rows.end, 0, (int32_t)rect.cols.end};
}

static inline size_t skel_cell_bytes(const skel_canvas *canvas) {
    return canvas->brush->input[0].type->size;
}
static inline size_t skel_record_bytes(const skel_canvas *canvas) {
    return canvas->brush->input[1].type->size;
}

typedef struct skel_painter {
    /* Gives the strokes of the pass from position `first` on. The job has their inputs. */
    void (*place)(skel_device *device, const skel_map_job *job, skel_splat_pass pass, int64_t first,
                  skel_strokes strokes);

    /* For 1 to INT32_MAX strokes. Boxes may reach beyond the canvas. Its cells are up to date only
     * after `finish`, if any. */
    void (*draw)(skel_device *device, skel_canvas *canvas, skel_strokes strokes);
    void (*finish)(skel_device *device, skel_canvas *canvas);
} skel_painter;

#endif
