/* Ranges, rectangles and the integer arithmetic that goes with them. */
#ifndef SKEL_DIST_GEOMETRY_H
#define SKEL_DIST_GEOMETRY_H

#include <skel/container.h>

enum { SKEL_CACHE_LINE = 64 };

static inline int64_t skel_lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t skel_greater(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t skel_clamp(int64_t x, int64_t low, int64_t high) {
    return skel_greater(low, skel_lesser(x, high));
}
static inline int64_t skel_divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }
static inline int64_t skel_round_up(int64_t a, int64_t b) { return skel_divide_up(a, b) * b; }
static inline int64_t skel_lowest_bit(int64_t x) { return x & -x; }

/* For x >= 1. */
static inline int64_t skel_highest_bit(int64_t x) {
    return (int64_t)1 << (63 - __builtin_clzll((uint64_t)x));
}
static inline int skel_log2_up(int64_t x) {
    return x <= 1 ? 0 : 64 - __builtin_clzll((uint64_t)x - 1);
}

/* The image of x in [0, n). */
static inline int64_t skel_wrapped(int64_t x, int64_t n) {
    if (x >= 0 && x < n) return x;
    x %= n;
    return x < 0 ? x + n : x;
}

static inline int64_t skel_length(skel_range r) { return skel_greater(r.end - r.begin, 0); }
static inline skel_range skel_overlap(skel_range a, skel_range b) {
    return (skel_range){skel_greater(a.begin, b.begin), skel_lesser(a.end, b.end)};
}
static inline skel_range skel_widened(skel_range r, int64_t margin) {
    return (skel_range){r.begin - margin, r.end + margin};
}
static inline skel_range skel_shifted(skel_range r, int64_t shift) {
    return (skel_range){r.begin + shift, r.end + shift};
}
static inline bool skel_has(skel_range r, int64_t x) { return x >= r.begin && x < r.end; }
static inline bool skel_covers(skel_range outer, skel_range inner) {
    return inner.begin >= outer.begin && inner.end <= outer.end;
}

/* Slice k of `count` nearly equal ones, cut at multiples of `granule` from the range's start. */
static inline skel_range skel_slice(skel_range r, int64_t k, int64_t count, int64_t granule) {
    if (count == 1) return r;
    const int64_t units = skel_divide_up(skel_length(r), granule);
    const int64_t each = units / count, extra = units % count;
    const int64_t first = k * each + skel_lesser(k, extra), last = first + each + (k < extra);
    return (skel_range){skel_lesser(r.begin + first * granule, r.end),
                        skel_lesser(r.begin + last * granule, r.end)};
}

/* Devices see every container as a grid whose columns are the last axis. An array is a single row,
   and a cube is a pile of planes, one for each of its own rows. */
enum { SKEL_ROWS, SKEL_COLS, SKEL_AXES, SKEL_PLANES = SKEL_AXES, SKEL_BRICK_AXES };

typedef union {
    struct {
        skel_range rows, cols;
    };
    skel_range along[SKEL_AXES];
} skel_rect;

static inline int64_t skel_area(skel_rect r) { return skel_length(r.rows) * skel_length(r.cols); }

typedef union {
    struct {
        skel_range rows, cols, planes;
    };
    skel_rect rect;
    skel_range along[SKEL_BRICK_AXES];
} skel_brick;

static inline int64_t skel_volume(skel_brick b) {
    return skel_area(b.rect) * skel_length(b.planes);
}

/* The cells from one to the next along an axis, where a brick is stored without gaps. */
static inline int64_t skel_pitch_along(skel_brick b, int axis) {
    return axis == SKEL_COLS ? 1 : axis == SKEL_ROWS ? skel_length(b.cols) : skel_area(b.rect);
}

/* The cells before the first of `inner`, where `outer` is stored so. */
static inline int64_t skel_offset_in(skel_brick outer, skel_brick inner) {
    int64_t offset = 0;
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++)
        offset +=
            (inner.along[axis].begin - outer.along[axis].begin) * skel_pitch_along(outer, axis);
    return offset;
}

/* A brick with what is read round it. It needs no more of a wrapped axis that it has in full. */
static inline skel_brick skel_with_reach(skel_brick b, const int64_t reach[], skel_brick all,
                                         const bool wraps[]) {
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) {
        const skel_range wider = skel_widened(b.along[axis], reach[axis]);
        const bool goes_on = wraps[axis] && !skel_covers(b.along[axis], all.along[axis]);
        b.along[axis] = goes_on ? wider : skel_overlap(wider, all.along[axis]);
    }
    return b;
}

static inline skel_shape skel_array_shape(int64_t length) { return (skel_shape){1, length, 1, 1}; }

static inline bool skel_same_shape(skel_shape a, skel_shape b) {
    return a.dims == b.dims && a.rows == b.rows && a.cols == b.cols && a.layers == b.layers;
}

static inline int64_t skel_row_cells(skel_shape shape) { return shape.cols * shape.layers; }

/* The axis of the grid that is a container's own axis number 0, 1 or 2, which it must have. */
static inline int skel_grid_axis(skel_shape shape, int own_axis) {
    const int from_last = shape.dims - 1 - own_axis;
    return from_last == 0 ? SKEL_COLS : from_last == 1 ? SKEL_ROWS : SKEL_PLANES;
}

/* The axis of the grid along which a container is shared out. */
static inline int skel_split_axis(skel_shape shape) { return skel_grid_axis(shape, 0); }

/* The cells of the grid that a range of a container's rows stands for. */
static inline skel_brick skel_brick_of(skel_shape shape, skel_range rows) {
    if (shape.dims == 1) return (skel_brick){{{0, 1}, rows, {0, 1}}};
    if (shape.dims == 2) return (skel_brick){{rows, {0, shape.cols}, {0, 1}}};
    return (skel_brick){{{0, shape.cols}, {0, shape.layers}, rows}};
}

static inline skel_brick skel_whole_brick(skel_shape shape) {
    return skel_brick_of(shape, (skel_range){0, shape.rows});
}

/* The same, with a cube's planes laid one below the other, as its folds see them. */
static inline skel_rect skel_rect_of(skel_shape shape, skel_range rows) {
    if (shape.dims < 3) return skel_brick_of(shape, rows).rect;
    return (skel_rect){{{rows.begin * shape.cols, rows.end * shape.cols}, {0, shape.layers}}};
}

static inline skel_rect skel_grid_of(skel_shape shape) {
    return skel_rect_of(shape, (skel_range){0, shape.rows});
}

#endif
