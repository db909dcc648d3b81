#include "demos/rsim/scene.h"

#include "demos/common/failure.h"
#include "demos/rsim/tree.h"

#include <stdlib.h>

static scene_outline measure(const mesh *m) {
    scene_outline outline = {.count = m->count, .strips = (m->count + STRIP - 1) / STRIP};
    vector low = m->triangles->corner[0], high = low;
    for (const mesh_triangle *t = m->triangles; t < m->triangles + m->count; t++) {
        outline.area += triangle_area(t);
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++) {
                low.at[axis] = fmin(low.at[axis], t->corner[k].at[axis]);
                high.at[axis] = fmax(high.at[axis], t->corner[k].at[axis]);
            }
    }
    outline.centre = times(0.5, plus(low, high));
    outline.size = minus(high, low);
    outline.radius = fmax(fmax(outline.size.at[0], outline.size.at[1]), outline.size.at[2]) / 2;
    return outline;
}

scene_outline outline_of(const mesh *m) {
    scene_outline outline = skel_rank() == 0 ? measure(m) : (scene_outline){0};
    skel_broadcast(&outline, sizeof outline);
    return outline;
}

static vector normal_of(const mesh_triangle *t) {
    return direction_of(span_of(t->corner[0], t->corner[1], t->corner[2]));
}

/* Rounds away what a change of unit leaves in the last places of a double, even of a zero. */
static void store(float to[3], vector a) {
    for (int k = 0; k < 3; k++) to[k] = (float)(rint(a.at[k] * 0x1p30) * 0x1p-30 + 0.0);
}

static facet facet_of(const scene *s, const mesh *m, int32_t number, double reflectivity) {
    const mesh_triangle *t = &m->triangles[number];
    const double given = mesh_material_of(m, number).reflectivity, radius = s->outline.radius;
    facet f = {.area = triangle_area(t), .number = number};
    f.weight = (float)(f.area / (radius * radius) / K_SCALE);
    f.reflectivity = (float)(isnan(given) ? reflectivity : given);
    vector centre = {{0}};
    for (int k = 0; k < 3; k++) {
        const vector corner = in_frame(&s->outline, t->corner[k]);
        store(f.corner[k], corner);
        centre = moved(centre, radius / s->step_length / 3, corner);
    }
    store(f.centre, centre);
    store(f.normal, normal_of(t));
    return f;
}

static plane plane_through(vector point, vector normal, double slack) {
    plane p = {.offset = (float)(dot(normal, point) - slack)};
    store(p.normal, normal);
    return p;
}

static blocker blocker_of(const scene *s, const mesh_triangle *t) {
    const vector normal = normal_of(t);
    blocker b = {.face = plane_through(in_frame(&s->outline, t->corner[0]), normal, 0)};
    for (int k = 0; k < 3; k++) {
        const vector inwards = cross(normal, minus(t->corner[(k + 1) % 3], t->corner[k]));
        b.edge[k] = plane_through(in_frame(&s->outline, t->corner[k]), direction_of(inwards), FLAT);
    }
    return b;
}

static void set_column(facet_strip *columns, int k, const facet *f) {
    for (int axis = 0; axis < 3; axis++) {
        for (int c = 0; c < 3; c++) columns->corner[c][axis][k] = f->corner[c][axis];
        columns->normal[axis][k] = f->normal[axis];
        columns->centre[axis][k] = f->centre[axis];
    }
    columns->weight[k] = f->weight;
    columns->number[k] = f->number;
}

/* The containers' contents, on rank 0. */
typedef struct {
    facet *facets;
    facet_strip *columns;
    blocker *blockers;
    tree_node *tree;
    int64_t nodes;
} contents;

static contents contents_of(const scene *s, const mesh *m, double reflectivity) {
    const int64_t rows = s->outline.strips * STRIP;
    contents c = {demo_allocate((size_t)rows, sizeof(facet)),
                  demo_allocate((size_t)s->outline.strips, sizeof(facet_strip)),
                  demo_allocate((size_t)m->count, sizeof(blocker)), NULL, 0};
    for (int32_t k = 0; k < rows; k++)
        c.facets[k] =
            k < m->count ? facet_of(s, m, k, reflectivity) : (facet){.number = NO_TRIANGLE};
    sort_into_strips(c.facets, m->count);
    for (int32_t k = 0; k < rows; k++) set_column(&c.columns[k / STRIP], k % STRIP, &c.facets[k]);
    for (int32_t k = 0; k < m->count; k++)
        c.blockers[k] = blocker_of(s, &m->triangles[c.facets[k].number]);
    c.tree = tree_build(c.facets, m->count, &c.nodes);
    return c;
}

static skel_data *filled_from(skel_data *array, void *elements) {
    skel_scatter(array, elements);
    free(elements);
    return array;
}

scene scene_new(const mesh *m, double step_length, double reflectivity) {
    scene s = {outline_of(m), .step_length = step_length};
    contents c = skel_rank() == 0 ? contents_of(&s, m, reflectivity) : (contents){0};
    demo_agree();
    skel_broadcast(&c.nodes, sizeof c.nodes);
    s.facets = filled_from(skel_array(facet, s.outline.strips * STRIP), c.facets);
    s.columns = filled_from(skel_array(facet_strip, s.outline.strips), c.columns);
    s.blockers = filled_from(skel_array(blocker, s.outline.count), c.blockers);
    s.tree = filled_from(skel_array(tree_node, c.nodes), c.tree);
    return s;
}

void scene_free(scene *s) {
    skel_free(s->facets);
    skel_free(s->columns);
    skel_free(s->blockers);
    skel_free(s->tree);
}
