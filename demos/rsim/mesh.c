#include "demos/rsim/mesh.h"

#include "demos/common/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* A triangle that is thinner than this, over its length, is a line with rounding errors. */
static const double THINNEST = 1e-10;

void mesh_free(mesh *m) {
    free(m->triangles);
    free(m->materials);
}

bool mesh_refuse(mesh *m, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(m->problem, sizeof m->problem, format, values);
    va_end(values);
    return false;
}

void *with_room(void *items, int64_t count, size_t item_bytes) {
    const bool is_full = (count & (count - 1)) == 0;
    if (is_full && !(items = reallocarray(items, count ? 2 * (size_t)count : 1, item_bytes)))
        demo_fail("out of memory for the mesh");
    return items;
}

int64_t mesh_add_material(mesh *m, mesh_material material) {
    m->materials = with_room(m->materials, m->material_count, sizeof material);
    m->materials[m->material_count] = material;
    return m->material_count++;
}

mesh_material mesh_material_of(const mesh *m, int64_t triangle) {
    const int64_t material = m->triangles[triangle].material;
    return material == MESH_NO_MATERIAL ? (mesh_material){NAN, false} : m->materials[material];
}

double triangle_area(const mesh_triangle *t) {
    return length_of(span_of(t->corner[0], t->corner[1], t->corner[2])) / 2;
}

static double edge_length(const mesh_triangle *t, int from) {
    return length_of(minus(t->corner[(from + 1) % 3], t->corner[from]));
}

/* Of edges that differ by rounding alone it is the first, so that units change nothing. */
static int longest_edge(const mesh_triangle *t) {
    int longest = 0;
    for (int k = 1; k < 3; k++)
        if (edge_length(t, k) > (1 + 1e-9) * edge_length(t, longest)) longest = k;
    return longest;
}

bool mesh_add(mesh *m, mesh_triangle triangle) {
    const double length = edge_length(&triangle, longest_edge(&triangle));
    if (2 * triangle_area(&triangle) <= THINNEST * length * length) {
        m->dropped++;
        return true;
    }
    if (m->count == MESH_MAX_TRIANGLES)
        return mesh_refuse(m, "there are more than %d triangles", MESH_MAX_TRIANGLES);
    m->triangles = with_room(m->triangles, m->count, sizeof triangle);
    m->triangles[m->count++] = triangle;
    return true;
}

/* Leaves the fraction `share` of the triangle in place, and returns the rest. */
static mesh_triangle cut(mesh_triangle *t, double share) {
    const int from = longest_edge(t), to = (from + 1) % 3;
    mesh_triangle rest = *t;
    rest.corner[from] = t->corner[to] =
        moved(t->corner[from], share, minus(t->corner[to], t->corner[from]));
    return rest;
}

bool mesh_add_pieces(mesh *m, mesh_triangle triangle, int64_t pieces) {
    if (pieces == 1) return mesh_add(m, triangle);
    const int64_t first = pieces / 2;
    const mesh_triangle rest = cut(&triangle, (double)first / (double)pieces);
    return mesh_add_pieces(m, triangle, first) && mesh_add_pieces(m, rest, pieces - first);
}

static bool add_halved(mesh *m, mesh_triangle triangle, double longest) {
    if (m->dropped > MESH_MAX_TRIANGLES) return mesh_refuse(m, "the pieces have no area");
    if (edge_length(&triangle, longest_edge(&triangle)) <= (1 + 1e-9) * longest)
        return mesh_add(m, triangle);
    const mesh_triangle rest = cut(&triangle, 0.5);
    return add_halved(m, triangle, longest) && add_halved(m, rest, longest);
}

bool mesh_subdivide(mesh *m, double longest) {
    const mesh coarse = *m;
    m->triangles = NULL;
    m->count = 0;
    bool ok = true;
    for (int64_t k = 0; ok && k < coarse.count; k++) {
        const mesh_triangle *t = &coarse.triangles[k];
        ok = edge_length(t, longest_edge(t)) <= longest * MESH_MAX_TRIANGLES
                 ? add_halved(m, *t, longest)
                 : mesh_refuse(m, "there are more than %d triangles", MESH_MAX_TRIANGLES);
    }
    free(coarse.triangles);
    return ok;
}

void mesh_scale(mesh *m, double factor) {
    for (mesh_triangle *t = m->triangles; t < m->triangles + m->count; t++)
        for (int k = 0; k < 3; k++) t->corner[k] = times(factor, t->corner[k]);
}

void mesh_flip(mesh *m) {
    for (mesh_triangle *t = m->triangles; t < m->triangles + m->count; t++)
        *t = (mesh_triangle){{t->corner[2], t->corner[1], t->corner[0]}, t->material};
}
