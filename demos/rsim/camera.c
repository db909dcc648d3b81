#include "demos/rsim/camera.h"

#include "demos/common/colour_map.h"
#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/rsim/tree.h"

#include <stdlib.h>

/* The picture's height over its distance from the eye: about 39 degrees. */
static const double VIEW_HEIGHT = 0.7;

/* clang-format off */
/* In the frame. Pixel (i, j) looks along first + i down + j right, to beyond the scene. */
SKEL_CODE(typedef struct { float eye[3], first[3], down[3], right[3]; } camera;)

SKEL_FN(int32_t, look, (index(i, j), out(float, cosine), param(camera, c), whole(tree_node, tree),
                        whole(blocker, blockers)), {
    float way[3], nearest = 1;
    box start, end;
    for (int x = 0; x < 3; x++) {
        way[x] = c.first[x] + (float)i * c.down[x] + (float)j * c.right[x];
        start.reach[x] = c.eye[x], start.reach[opposite(x)] = -c.eye[x];
        end.reach[x] = c.eye[x] + way[x], end.reach[opposite(x)] = -end.reach[x];
    }
    const shaft ray = shaft_between(start, end);
    int32_t seen = NO_TRIANGLE;
    tree_walk walk;
    start_walk(&walk, tree, &ray);
    for (leaf next; (next = next_leaf(&walk, tree, &ray)).node;) {
        const blocker *b = &blockers[facet_at(next)];
        const float closing = -along(b->face.normal, way[0], way[1], way[2]);
        const float t = height_over(&b->face, c.eye[0], c.eye[1], c.eye[2]) / closing;
        if (!(closing > 0 && t > 0 && t < nearest)) continue;
        if (!is_within(b, c.eye[0] + t * way[0], c.eye[1] + t * way[1], c.eye[2] + t * way[2]))
            continue;
        nearest = t;
        seen = facet_at(next);
        *cosine = closing / sqrtf(along(way, way[0], way[1], way[2]));
    }
    return seen;
})

/* `levels` run from 0 to 1. Faint shading keeps the shapes visible where they are 0. */
SKEL_FN(float, paint, (in(int32_t, seen), in(float, cosine), whole(float, levels)), {
    if (seen == NO_TRIANGLE) return 0;
    const float shading = 0.04f + 0.12f * cosine;
    return shading + (1 - shading) * levels[seen];
})

SKEL_FN(float, lag_of, (in(finding, found)), { return (float)found.lag; })

/* Near is bright, and what light never reached is dark. */
SKEL_FN(float, nearness, (in(finding, found), param(float, scale)), {
    return found.first_lit < 0 ? 0 : greater(1 - 0.85f * (float)found.lag / scale, 0.15f);
})

SKEL_FN(float, glow, (row(float, b), param(int64_t, t), param(float, typical)), {
    return sqrtf(b[t] / (b[t] + typical));
})
/* clang-format on */

static vector parse_vector(const char *option, const char *text) {
    vector v;
    const char *at = text;
    for (int k = 0; k < 3; k++) {
        char *end;
        v.at[k] = strtod(at, &end);
        if (end == at || *end != (k < 2 ? ',' : '\0') || !(fabs(v.at[k]) <= MESH_MAX_COORDINATE))
            demo_fail("--%s needs three numbers, as X,Y,Z, not '%s'", option, text);
        at = end + 1;
    }
    return v;
}

/* On the side of +z, or of -y if z is up, and a little to the right and above. */
static vector default_eye(const scene_outline *outline, vector up) {
    const bool is_z_up = fabs(up.at[2]) > fabs(up.at[1]);
    const vector back = is_z_up ? (vector){{0.25, -1, 0.25}} : (vector){{0.25, 0.25, 1}};
    const double distance = length_of(outline->size) / outline->radius / VIEW_HEIGHT;
    return times(distance, direction_of(back));
}

static camera camera_of(const scene_outline *outline, const camera_options *o) {
    const vector up = parse_vector("up", o->up);
    const vector eye =
        o->eye ? in_frame(outline, parse_vector("eye", o->eye)) : default_eye(outline, up);
    const vector target =
        o->look_at ? in_frame(outline, parse_vector("look-at", o->look_at)) : (vector){{0}};
    const vector forwards = direction_of(minus(target, eye)), side = cross(forwards, up);
    if (!(length_of(side) > 1e-9 * length_of(up)))
        demo_fail(
            "the camera needs --look-at to differ from --eye, in another direction than --up");
    const double reach = length_of(eye) + 2, pixel = reach * VIEW_HEIGHT / (double)o->size.rows;
    const vector right = times(pixel, direction_of(side)), down = cross(forwards, right);
    const vector top = moved(times(reach, forwards), (double)(1 - o->size.rows) / 2, down);
    camera c;
    to_floats(c.eye, eye);
    to_floats(c.first, moved(top, (double)(1 - o->size.cols) / 2, right));
    to_floats(c.down, down);
    to_floats(c.right, right);
    return c;
}

view view_new(const scene *s, const camera_options *options) {
    const camera c = camera_of(&s->outline, options);
    view v = {.facets = skel_matrix(int32_t, options->size.rows, options->size.cols)};
    v.cosines = skel_like(float, v.facets);
    skel_map_index(skel_fields(v.facets, v.cosines), look(c, s->tree, s->blockers));
    return v;
}

static void save_levels(const char *path, const view *v, skel_data *levels) {
    skel_data *pixels = skel_like(float, v->facets);
    skel_zip(pixels, paint(levels), v->facets, v->cosines);
    colour_map_save(path, pixels, 0, 1);
    skel_free(pixels);
}

/* The scale ends at twice the mean, as the few triangles in deep shadow lag far behind. */
void save_distances(const char *path, const view *v, skel_data *findings) {
    double lags;
    skel_map_fold(&lags, skel_sum, lag_of(), findings);
    const double mean = lags / fmax((double)count_findings(findings).lit, 1);
    skel_data *levels = skel_like(float, findings);
    skel_map(levels, nearness((float)(2 * mean + 1)), findings);
    save_levels(path, v, levels);
    skel_free(levels);
}

/* All frames have one scale: the B of the source's light, were it spread over the whole scene. */
void save_frames(const char *folder, int64_t every, const view *v, const light *l) {
    const float typical = (float)(l->pulse.area / l->scene->outline.area);
    skel_data *levels = skel_like(float, l->scene->facets);
    for (int64_t t = 0; t < skel_cols(l->responses); t += every) {
        skel_map_index(levels, glow(l->responses, t, typical));
        const file_path path = frame_path(folder, t / every);
        save_levels(path.text, v, levels);
    }
    skel_free(levels);
}
