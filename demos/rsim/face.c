/* Turns a polygon into triangles. */
#include "demos/common/failure.h"
#include "demos/rsim/mesh.h"

#include <inttypes.h>
#include <stdlib.h>

/* Clipping ears takes the square of this many steps. */
enum { MAX_CONCAVE_CORNERS = 5000 };

static const char CROSSES_ITSELF[] = "the face's outline crosses itself";

typedef struct {
    const vector *corners;
    int64_t count, material;
    vector normal;
    double flat; /* a turn up to this is rounding error */
} polygon;

/* A corner of what is left of the outline. It stays an ear, or none, until a neighbour goes. */
typedef struct {
    int64_t before, after;
    bool is_ear;
} outline_corner;

/* 1 if the way from a through b to c turns left, -1 if right, and 0 if it is straight. */
static int turn(const polygon *p, int64_t a, int64_t b, int64_t c) {
    const double area = dot(p->normal, span_of(p->corners[a], p->corners[b], p->corners[c]));
    return (area > p->flat) - (area < -p->flat);
}

static bool add_corners(mesh *m, const polygon *p, int64_t a, int64_t b, int64_t c) {
    return mesh_add(m, (mesh_triangle){{p->corners[a], p->corners[b], p->corners[c]}, p->material});
}

static bool crosses_itself(const polygon *p) {
    for (int64_t a = 0; a < p->count; a++)
        for (int64_t c = a + 2; c < p->count; c++) {
            const int64_t b = a + 1, d = (c + 1) % p->count;
            if (turn(p, a, b, c) * turn(p, a, b, d) < 0 && turn(p, c, d, a) * turn(p, c, d, b) < 0)
                return true;
        }
    return false;
}

static bool coincide(const polygon *p, int64_t a, int64_t b) {
    const vector gap = minus(p->corners[a], p->corners[b]);
    return dot(gap, gap) == 0;
}

/* An outline may visit a point twice, on its way round a hole. */
static bool is_ear(const polygon *p, const outline_corner *outline, int64_t b) {
    const int64_t a = outline[b].before, c = outline[b].after;
    if (turn(p, a, b, c) <= 0) return turn(p, a, b, c) == 0;
    for (int64_t k = outline[c].after; k != a; k = outline[k].after)
        if (turn(p, c, a, k) >= 0 && turn(p, a, b, k) >= 0 && turn(p, b, c, k) >= 0 &&
            !coincide(p, k, a) && !coincide(p, k, b) && !coincide(p, k, c))
            return false;
    return true;
}

static bool clip_ears(mesh *m, const polygon *p, outline_corner *outline) {
    for (int64_t k = 0; k < p->count; k++)
        outline[k] = (outline_corner){(k + p->count - 1) % p->count, (k + 1) % p->count, false};
    for (int64_t k = 0; k < p->count; k++) outline[k].is_ear = is_ear(p, outline, k);
    for (int64_t left = p->count, b = 0; left > 2; left--) {
        for (int64_t tried = 1; !outline[b].is_ear; tried++, b = outline[b].after)
            if (tried == left) return mesh_refuse(m, CROSSES_ITSELF);
        const int64_t a = outline[b].before, c = outline[b].after;
        if (!add_corners(m, p, a, b, c)) return false;
        outline[a].after = c;
        outline[c].before = a;
        outline[a].is_ear = is_ear(p, outline, a);
        outline[c].is_ear = is_ear(p, outline, c);
        b = outline[c].after;
    }
    return true;
}

static bool add_concave(mesh *m, const polygon *p) {
    if (p->count > MAX_CONCAVE_CORNERS)
        return mesh_refuse(m, "a concave face may have %d corners, not %" PRId64,
                           MAX_CONCAVE_CORNERS, p->count);
    if (crosses_itself(p)) return mesh_refuse(m, CROSSES_ITSELF);
    outline_corner *outline = demo_allocate((size_t)p->count, sizeof *outline);
    const bool ok = clip_ears(m, p, outline);
    free(outline);
    return ok;
}

bool mesh_add_face(mesh *m, const vector *corners, int64_t count, int64_t material) {
    if (count < 3) return mesh_refuse(m, "a face needs 3 corners or more, not %" PRId64, count);
    polygon p = {corners, count, material, {{0}}, 0};
    double fan = 0, reach = 0;
    for (int64_t k = 1; k + 1 < count; k++) {
        const vector span = span_of(corners[0], corners[k], corners[k + 1]);
        p.normal = plus(p.normal, span);
        fan += length_of(span);
        reach = fmax(reach, length_of(minus(corners[k], corners[0])));
    }
    const double noise = 1e-12 * reach * reach;
    if (length_of(p.normal) <= noise && fan > (double)count * noise)
        return mesh_refuse(m, CROSSES_ITSELF);
    p.flat = noise * length_of(p.normal);
    for (int64_t k = 1; k + 1 < count; k++)
        if (turn(&p, 0, k, k + 1) < 0) return add_concave(m, &p);
    for (int64_t k = 1; k + 1 < count; k++)
        if (!add_corners(m, &p, 0, k, k + 1)) return false;
    return true;
}
