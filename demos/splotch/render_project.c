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
    float size_factor, smooth_factor, brightness, last_entry;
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
    const float radius = sqrtf(pixels * pixels + l->min_radius_squared);
    const float inverse_radius = 1 / radius;
    /* The constant is pi^(-5/6) / 4. */
    const float light = splotch_normalised_plainly(intensity, p->intensity) *
                        (p->brightness * 0.096304914f) * (magnification * inverse_radius);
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
    const float rank = splotch_pick(l->sorts_by_depth, s.depth,
                                    splotch_pick(l->sorts_by_size, s.radius, red));
    *sprite = (splotch_sprite){is_seen ? reach : -1.0f,
                               s.inverse_radius * s.inverse_radius * (16 / 9.0f),
                               s.row, s.col, red, colour.green * light, colour.blue * light,
                               l->sort_direction * rank};
    return skel_box_around(s.row, s.col, sprite->reach);
}

/* A palette has the reds, greens and blues as rows, each with its last entry twice. */
SKEL_INLINE float palette_at(const float *row, int32_t entry, float fraction) {
    return row[entry] + fraction * (row[entry + 1] - row[entry]);
}

/* A short one has the steps from entry to entry instead, since adding up a share of each is faster
   than looking entries up. */
enum { SHORT_PALETTE = 8 };

/* Clamps any number to [0, 1]. Comparing its bits is quicker, as they cannot be NaN. */
SKEL_INLINE float share_of(float x) {
    const int32_t bits = (int32_t)skel_bits_of_float(x), low = bits > 0 ? bits : 0;
    return skel_float_of_bits((uint32_t)(low < 0x3f800000 ? low : 0x3f800000));
}

SKEL_INLINE float short_palette_at(const float *steps, float at) {
    float halves[2] = {steps[0], 0};
    SKEL_UNROLL for (int k = 1; k < SHORT_PALETTE; k++)
        halves[k % 2] = fmaf(steps[k], share_of(at - (float)(k - 1)), halves[k % 2]);
    return fabsf(halves[0] + halves[1]); /* a 0 may have been rounded to less */
}
)

SKEL_FN(skel_box, project_scalar,
        (in(float, x), in(float, y), in(float, z), in(float, size), in(float, intensity),
         in(float, value), param(projector, p), whole(float, palette),
         out(splotch_sprite, sprite)), {
    const int64_t length = skel_whole_cols(palette);
    const float at = splotch_normalised(value, p.colour) * p.last_entry;
    const spot s = project((vector){x, y, z}, size, intensity, &p);
    const int32_t entry = (int32_t)at;
    const float fraction = at - (float)entry;
    const splotch_colour colour = {palette_at(palette, entry, fraction),
                                   palette_at(palette + length, entry, fraction),
                                   palette_at(palette + 2 * length, entry, fraction)};
    return paint(sprite, s, colour, &p.lens);
})

SKEL_FN(skel_box, project_short,
        (in(float, x), in(float, y), in(float, z), in(float, size), in(float, intensity),
         in(float, value), param(projector, p), whole(float, steps), out(splotch_sprite, sprite)), {
    const float at = splotch_normalised_plainly(value, p.colour) * p.last_entry;
    const spot s = project((vector){x, y, z}, size, intensity, &p);
    const splotch_colour colour = {short_palette_at(steps, at),
                                   short_palette_at(steps + SHORT_PALETTE, at),
                                   short_palette_at(steps + 2 * SHORT_PALETTE, at)};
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

static float channel_of(const splotch_slot *slot, int64_t channel, int entry) {
    if (entry < 0) return 0;
    const splotch_colour c =
        slot->palette[entry < slot->palette_size ? entry : slot->palette_size - 1];
    return channel == 0 ? c.red : channel == 1 ? c.green : c.blue;
}

static skel_data *palette_of(const splotch_slot *slot, bool is_short) {
    const int length = is_short ? SHORT_PALETTE : slot->palette_size + 1;
    skel_data *palette = skel_matrix(float, 3, length);
    const skel_range rows = skel_local_rows(palette);
    float *cell = skel_view_write(float, palette);
    for (int64_t row = rows.begin; row < rows.end; row++)
        for (int k = 0; k < length; k++)
            *cell++ = channel_of(slot, row, k) - (is_short ? channel_of(slot, row, k - 1) : 0);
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
                         .last_entry = (float)(slot->palette_size - 1),
                         .has_sizes = from->size != NULL};
    /* A field that the particles lack is read from one that is in cache, and has no effect. */
    skel_data *const x = from->position[0];
    splotch_projection made = {
        .fields = {x, from->position[1], from->position[2], from->size ? from->size : x,
                   from->intensity ? from->intensity : x, from->colour[0] ? from->colour[0] : x,
                   from->colour[1], from->colour[2]}};
    const bool is_short = slot->palette_size <= SHORT_PALETTE && !p.colour.takes_asinh;
    made.palette = from->colour[1] ? NULL : palette_of(slot, is_short);
    made.function = !made.palette ? project_vector(p)
                    : is_short    ? project_short(p, made.palette)
                                  : project_scalar(p, made.palette);
    return made;
}

void splotch_projection_free(splotch_projection *projection) { skel_free(projection->palette); }
