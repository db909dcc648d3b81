#include "demos/splotch/render_project.h"

#include "demos/splotch/render_scale.h"

/* clang-format off */
SKEL_CODE(
typedef struct { float x, y, z; } vector;

typedef struct {
    vector eye, target, period;
    vector right, down, ahead;
    float min_depth, max_depth;
    float focal_length, fixed_depth; /* which is 0 in a perspective */
    float rows, cols, min_radius_squared;
    uint32_t sorts_by_depth, sorts_by_size; /* masks; or else by red */
    float sort_direction;
} optics;

/* All that a slot's particles share. */
typedef struct {
    optics lens;
    splotch_ramp colour, intensity;
    float size_factor, smooth_factor, brightness;
    int32_t has_sizes;
} projector;

SKEL_INLINE float along(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

SKEL_INLINE float nearest_image(float x, float target, float period) {
    const float offset = x - target;
    return x + (offset > 0.5f * period ? -period : offset < -0.5f * period ? period : 0.0f);
}

/* A particle as the lens shows it, before it has a colour. */
typedef struct {
    float row, col, depth, radius, inverse_radius, light;
} spot;

SKEL_INLINE spot project(vector at, float size, float intensity, const projector *p) {
    const optics *l = &p->lens;
    const vector q = {nearest_image(at.x, l->target.x, l->period.x) - l->eye.x,
                      nearest_image(at.y, l->target.y, l->period.y) - l->eye.y,
                      nearest_image(at.z, l->target.z, l->period.z) - l->eye.z};
    const float depth = along(q, l->ahead);
    const float scale = l->focal_length / (l->fixed_depth > 0 ? l->fixed_depth : depth);
    const float h = (p->has_sizes ? size : 1.0f) * p->size_factor;
    const float magnification = 2 * scale * p->smooth_factor, pixels = h * magnification;
    const float radius = sqrtf(pixels * pixels + l->min_radius_squared), inverse_radius = 1 / radius;
    splotch_ramp ramp = p->intensity;
    ramp.takes_asinh = 0; /* as a constant, to save its root */
    /* The constant is pi^(-5/6) / 4. */
    const float light = splotch_normalised(intensity, ramp) * (p->brightness * 0.096304914f) *
                        (magnification * inverse_radius);
    const bool is_kept = (depth > l->min_depth) & (depth < l->max_depth) & (h > 0);
    return (spot){0.5f * l->rows + scale * along(q, l->down),
                  0.5f * l->cols + scale * along(q, l->right), depth, radius, inverse_radius,
                  is_kept ? light : 0.0f};
}

SKEL_INLINE skel_box paint(splotch_sprite *sprite, spot s, splotch_colour colour, const optics *l) {
    const float reach = 0.75f * s.radius;
    const float light = s.light < 1e30f ? s.light : 1e30f; /* so that its products are finite */
    const bool is_seen = (s.light > 0) & (s.row + reach >= 0) & (s.row - reach < l->rows) &
                         (s.col + reach >= 0) & (s.col - reach < l->cols);
    const float red = colour.red * light;
    const float rank = splotch_pick(l->sorts_by_depth, s.depth, splotch_pick(l->sorts_by_size, s.radius, red));
    *sprite = (splotch_sprite){is_seen ? reach : -1.0f, s.inverse_radius * s.inverse_radius * (16 / 9.0f),
                               s.row, s.col, red, colour.green * light, colour.blue * light,
                               l->sort_direction * rank};
    return skel_box_around(s.row, s.col, sprite->reach);
}

/* A palette has the reds, greens and blues as rows, each with its last entry twice. */
SKEL_INLINE float palette_at(const float *row, int32_t entry, float fraction) {
    return row[entry] + fraction * (row[entry + 1] - row[entry]);
}
)

SKEL_FN(skel_box, project_scalar,
        (in(float, x), in(float, y), in(float, z), in(float, size), in(float, intensity),
         in(float, value), param(projector, p), whole(float, palette), out(splotch_sprite, sprite)), {
    const int64_t length = skel_whole_cols(palette);
    const float at = splotch_normalised(value, p.colour) * (float)(int32_t)(length - 2);
    const spot s = project((vector){x, y, z}, size, intensity, &p);
    const int32_t entry = (int32_t)at;
    const float fraction = at - (float)entry;
    const splotch_colour colour = {palette_at(palette, entry, fraction),
                                   palette_at(palette + length, entry, fraction),
                                   palette_at(palette + 2 * length, entry, fraction)};
    return paint(sprite, s, colour, &p.lens);
})

SKEL_FN(skel_box, project_vector,
        (in(float, x), in(float, y), in(float, z), in(float, size), in(float, intensity),
         in(float, red), in(float, green), in(float, blue), param(projector, p),
         out(splotch_sprite, sprite)), {
    const splotch_colour colour = {splotch_normalised(red, p.colour),
                                   splotch_normalised(green, p.colour),
                                   splotch_normalised(blue, p.colour)};
    return paint(sprite, project((vector){x, y, z}, size, intensity, &p), colour, &p.lens);
})
/* clang-format on */

typedef struct {
    double at[3], length;
} direction;

static direction direction_of(double x, double y, double z) {
    const double length = hypot(hypot(x, y), z);
    return (direction){{x / length, y / length, z / length}, length};
}

static direction across(direction first, direction second) {
    const double *a = first.at, *b = second.at;
    return direction_of(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                        a[0] * b[1] - a[1] * b[0]);
}

static direction line_of_sight(const splotch_camera *c) {
    return direction_of(c->target[0] - c->position[0], c->target[1] - c->position[1],
                        c->target[2] - c->position[2]);
}

static direction sky_of(const splotch_camera *c) {
    return direction_of(c->sky[0], c->sky[1], c->sky[2]);
}

const char *splotch_camera_fault(const splotch_camera *camera) {
    const direction ahead = line_of_sight(camera), sky = sky_of(camera);
    if (!isfinite(ahead.length + sky.length))
        return "the camera, the point that it looks at and the sky vector must be finite";
    if (ahead.length == 0) return "the camera is at the point that it looks at";
    if (sky.length == 0) return "the sky vector is zero";
    if (across(ahead, sky).length < 1e-9)
        return "the sky vector is along the line of sight; choose another with sky_x, sky_y and "
               "sky_z";
    if (!(camera->fov > 0 && camera->fov < 180)) return "fov must be between 0 and 180 degrees";
    return NULL;
}

static vector vector_of(const double v[3]) {
    return (vector){(float)v[0], (float)v[1], (float)v[2]};
}

static optics lens_for(const splotch_view *view, skel_shape picture) {
    const splotch_camera *c = &view->camera;
    const direction ahead = line_of_sight(c), right = across(ahead, sky_of(c));
    return (optics){.eye = vector_of(c->position),
                    .target = vector_of(c->target),
                    .period = vector_of(c->box),
                    .right = vector_of(right.at),
                    .down = vector_of(across(right, ahead).at),
                    .ahead = vector_of(ahead.at),
                    .min_depth = (float)fmax(c->min_depth, 0),
                    .max_depth = (float)c->max_depth,
                    .focal_length = (float)((double)picture.cols / 2 / tan(c->fov * M_PI / 360)),
                    .fixed_depth = c->is_perspective ? 0 : (float)ahead.length,
                    .rows = (float)picture.rows,
                    .cols = (float)picture.cols,
                    .min_radius_squared = view->min_radius * view->min_radius,
                    .sorts_by_depth = splotch_mask(view->order == SPLOTCH_FAR_FIRST),
                    .sorts_by_size = splotch_mask(view->order == SPLOTCH_LARGEST_FIRST),
                    .sort_direction = view->order == SPLOTCH_LEAST_RED_FIRST ? 1 : -1};
}

static skel_data *palette_of(const splotch_slot *slot) {
    skel_data *palette = skel_matrix(float, 3, slot->palette_size + 1);
    const skel_range rows = skel_local_rows(palette);
    float *entry = skel_view_write(float, palette);
    for (int64_t row = rows.begin; row < rows.end; row++)
        for (int k = 0; k <= slot->palette_size; k++) {
            const splotch_colour c = slot->palette[k < slot->palette_size ? k : k - 1];
            *entry++ = row == 0 ? c.red : row == 1 ? c.green : c.blue;
        }
    skel_view_end(palette);
    return palette;
}

splotch_projection splotch_project(const splotch_slot *slot, const splotch_view *view,
                                   skel_shape picture) {
    const splotch_particles *from = &slot->particles;
    const projector p = {.lens = lens_for(view, picture),
                         .colour = splotch_ramp_for(slot->colour, from->colour, 3),
                         .intensity = splotch_ramp_for(slot->intensity, &from->intensity, 1),
                         .size_factor = slot->size_factor,
                         .smooth_factor = slot->smooth_factor,
                         .brightness = slot->brightness,
                         .has_sizes = from->size != NULL};
    /* A field that the particles lack is read from one that is in cache, and has no effect. */
    skel_data *const x = from->position[0];
    splotch_projection made = {
        .fields = {x, from->position[1], from->position[2], from->size ? from->size : x,
                   from->intensity ? from->intensity : x, from->colour[0] ? from->colour[0] : x,
                   from->colour[1], from->colour[2]}};
    made.palette = from->colour[1] ? NULL : palette_of(slot);
    made.function = made.palette ? project_scalar(p, made.palette) : project_vector(p);
    return made;
}

void splotch_projection_free(splotch_projection *projection) { skel_free(projection->palette); }
