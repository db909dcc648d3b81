#include "demos/splotch/automatic.h"

#include "demos/common/failure.h"
#include "demos/splotch/frame.h"
#include "demos/splotch/sample.h"

#include <float.h>
#include <math.h>

/* Fractions of the particles: outliers at each end of a range, and those that the camera sees. */
static const double OUTLIERS = 0.002, IN_VIEW = 0.995;

/* The pixel at the quantile BRIGHT of the lit ones gets this depth of light, S. */
static const double BRIGHT = 0.995, MAIN_DEPTH = 2.5, HALO_DEPTH = 0.2, STAR_DEPTH = 0.8;

/* Fewer particles than this are drawn smaller, or each would cover much of the picture. */
static const double FEW = 4000;

/* How much farther the camera stands than it must, to leave room for the particles' discs. */
static const double MARGIN = 1.06;

/* clang-format off */
SKEL_CODE(typedef struct { double target[3], backwards[3], slope; } aim;)

/* How far from the target the camera must be for the particle to lie within its cone. */
SKEL_FN(float, distance_to_see, (in(float, x), in(float, y), in(float, z), param(aim, view)), {
    const double dx = x - view.target[0], dy = y - view.target[1], dz = z - view.target[2];
    const double along = dx * view.backwards[0] + dy * view.backwards[1] + dz * view.backwards[2];
    return (float)(along + sqrt(fabs(dx * dx + dy * dy + dz * dz - along * along)) / view.slope);
})

SKEL_FN(float, strongest_channel, (in(splotch_colour, colour)), {
    return fmaxf(colour.red, fmaxf(colour.green, colour.blue));
})
/* clang-format on */

static int64_t count_of(const block_store *store, int type) {
    return store->source.header.count[type];
}

static bool is_stellar(int type) { return type == DISC || type == BULGE || type == STARS; }

/* Around galaxies that have no box, a halo is only the background. */
static bool is_background(const block_store *store, int type) {
    return type == HALO && store->source.header.box[0] == 0 &&
           (count_of(store, DISC) || count_of(store, BULGE) || count_of(store, STARS));
}

static int main_type(const splotch_settings *settings, const block_store *store) {
    int type = settings->slot[0].ptype;
    for (int n = 1; n < settings->ptypes; n++) {
        const int other = settings->slot[n].ptype;
        if (!is_background(store, other) && count_of(store, other) > count_of(store, type))
            type = other;
    }
    return type;
}

static double length_of(const double v[3]) { return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

static double distance_to_target(const splotch_settings *settings) {
    double way[3];
    for (int axis = 0; axis < 3; axis++)
        way[axis] = settings->camera[axis] - settings->lookat[axis];
    return length_of(way);
}

static double half_width_per_distance(const splotch_settings *settings) {
    return tan(settings->fov * M_PI / 360);
}

static void suggest_axis(splotch_settings *settings, const char *vector, int axis, double value) {
    char key[MAX_LABEL];
    snprintf(key, sizeof key, "%s_%c", vector, 'x' + axis);
    settings_suggest(settings, key, NO_SLOT, "%.9g", value);
}

/* From above one corner, but turned towards the face of anything flat. */
static aim aim_at(splotch_settings *settings, skel_data *const position[3]) {
    static const double CORNER[3] = {0.42, -0.82, 0.38};
    aim view = {.slope = half_width_per_distance(settings) *
                         fmin(1, (double)frame_rows(settings) / settings->xres)};
    double extent[3];
    for (int axis = 0; axis < 3; axis++) {
        double ends[2] = {10 * OUTLIERS, 1 - 10 * OUTLIERS};
        if (!sample_quantiles(position[axis], -INFINITY, ends, 2))
            demo_fail("there are no particles with finite positions to point the camera at");
        suggest_axis(settings, "lookat", axis, (ends[0] + ends[1]) / 2);
        view.target[axis] = settings->lookat[axis];
        extent[axis] = ends[1] - ends[0];
    }
    const double size = length_of(extent);
    for (int axis = 0; axis < 3; axis++)
        view.backwards[axis] = CORNER[axis] / (0.1 + (size > 0 ? extent[axis] / size : 0));
    const double length = length_of(view.backwards);
    for (int axis = 0; axis < 3; axis++) view.backwards[axis] /= length;
    return view;
}

void automatic_camera(splotch_settings *settings, block_store *store) {
    skel_data *const *position = store_positions(store, main_type(settings, store));
    skel_data *sample[3] = {sample_of(position[0]), sample_of(position[1]), sample_of(position[2])};
    const aim view = aim_at(settings, sample);
    skel_map(sample[0], distance_to_see(view), sample[0], sample[1], sample[2]);
    double distance = IN_VIEW;
    const double offset = length_of(view.target);
    if (!sample_quantiles(sample[0], (float)(FLT_EPSILON * offset), &distance, 1))
        distance = 1 + offset; /* all are at one point */
    distance *= MARGIN;
    for (int axis = 0; axis < 3; axis++) {
        suggest_axis(settings, "camera", axis, view.target[axis] + distance * view.backwards[axis]);
        skel_free(sample[axis]);
    }
    settings_suggest(settings, "zmax", NO_SLOT, "%g", fmin(fmax(1e23, 1e3 * distance), 1e38));

    /* The sky vector points down the picture. */
    const double height = fabs(settings->camera[2] - settings->lookat[2]);
    const int up = height < 0.999 * distance_to_target(settings) ? 2 : 1;
    for (int axis = 0; axis < 3; axis++) suggest_axis(settings, "sky", axis, axis == up ? -1 : 0);
}

/* Gas hides the halo. In a box, the types of discs and bulges are those of coarse surroundings. */
static void choose_types(splotch_settings *settings, const block_store *store) {
    static const int ORDER[] = {GAS, DISC, BULGE, STARS, HALO};
    const bool has_box = store->source.header.box[0] > 0;
    const bool has_matter = count_of(store, GAS) || count_of(store, HALO);
    int slots = 0;
    for (size_t k = 0; k < sizeof ORDER / sizeof *ORDER; k++) {
        const int type = ORDER[k];
        const bool is_left_out = (type == HALO && count_of(store, GAS)) ||
                                 ((type == DISC || type == BULGE) && has_box && has_matter);
        if (count_of(store, type) && !is_left_out)
            settings_suggest(settings, "ptype", slots++, "%d", type);
    }
    if (!slots) settings_suggest(settings, "ptype", slots++, "%d", BOUNDARY);
    settings_suggest(settings, "ptypes", NO_SLOT, "%d", slots);
}

typedef struct {
    splotch_settings *settings;
    block_store *store;
    int n;
} slot_choice;

static void suggest_text(slot_choice slot, const char *key, const char *text) {
    settings_suggest(slot.settings, key, slot.n, "%s", text);
}

static skel_data *column_of(slot_choice slot, const quantity_settings *quantity) {
    const block_request request = {quantity->label, slot.settings->slot[slot.n].ptype,
                                   quantity->is_vector ? 3 : 1, quantity->present};
    return *store_get(slot.store, request);
}

/* Initial conditions have blocks of zeros, or of one temperature. */
static bool varies(slot_choice slot, const char *label) {
    const int type = slot.settings->slot[slot.n].ptype;
    double ends[2] = {OUTLIERS, 1 - OUTLIERS};
    return store_has(slot.store, label, type) &&
           sample_quantiles(*store_get(slot.store, (block_request){label, type, 1, -1}), 0, ends,
                            2) &&
           ends[1] > ends[0];
}

/* `margin` widens the range below, as a fraction of it, so that the faintest are still seen. */
static void choose_range(slot_choice slot, const char *name, const quantity_settings *quantity,
                         double factor, double margin) {
    double ends[2] = {OUTLIERS, 1 - OUTLIERS};
    if (!frame_has_block(quantity) || quantity->is_vector || factor <= 0 ||
        !sample_quantiles(column_of(slot, quantity), quantity->log ? 0 : -INFINITY, ends, 2))
        return;
    for (int k = 0; k < 2; k++)
        ends[k] = quantity->log     ? log10(factor * ends[k])
                  : quantity->asinh ? asinh(factor * ends[k])
                                    : factor * ends[k];
    ends[0] -= margin * (ends[1] - ends[0]);
    if (ends[0] >= fmin(ends[1], quantity->max) || ends[1] <= quantity->min) return;
    for (int k = 0; k < 2; k++) {
        char key[MAX_LABEL];
        snprintf(key, sizeof key, "%s_%s", name, k ? "max" : "min");
        settings_suggest(slot.settings, key, slot.n, "%.7g", ends[k]);
    }
}

/* Stars beside a larger cloud are points of light. */
static void choose_points(slot_choice slot) {
    const splotch_settings *settings = slot.settings;
    const double pixel =
        2 * distance_to_target(settings) * half_width_per_distance(settings) / settings->xres;
    if (settings_has(settings, "size_label", slot.n))
        suggest_text(slot, "size_fix", "0");
    else
        settings_suggest(slot.settings, "size_fix", slot.n, "%.4g", 0.8 * pixel);
    if (varies(slot, "AGE")) suggest_text(slot, "color_label", "AGE");
}

static void choose_cloud(slot_choice slot) {
    const slot_settings *chosen = &slot.settings->slot[slot.n];
    const bool is_gas = chosen->ptype == GAS;
    double typical = 0.5;
    const bool has_sizes =
        !settings_has(slot.settings, "size_label", slot.n) &&
        store_has(slot.store, "HSML", chosen->ptype) &&
        sample_quantiles(*store_get(slot.store, (block_request){"HSML", chosen->ptype, 1, -1}), 0,
                         &typical, 1);
    suggest_text(slot, "size_fix", "0");
    suggest_text(slot, "size_label", has_sizes ? "HSML" : STORE_SPACING);
    const double count = (double)count_of(slot.store, chosen->ptype);
    settings_suggest(slot.settings, "size_fac", slot.n, "%.2g", 0.5 * cbrt(fmin(1, count / FEW)));
    if (chosen->size_fix == 0 && frame_has_block(&chosen->size))
        column_of(slot, &chosen->size); /* its sort needs room, so it comes before the others */
    const char *density = is_gas && varies(slot, "RHO") ? "RHO" : STORE_DENSITY;
    suggest_text(slot, "intensity_label", density);
    suggest_text(slot, "intensity_log", "true");
    if (!settings_has(slot.settings, "color_label", slot.n))
        suggest_text(slot, "color_label", is_gas && varies(slot, "U") ? "U" : density);
    double least = 0;
    if (frame_has_block(&chosen->color) && !chosen->color.is_vector && !chosen->color.asinh &&
        sample_quantiles(column_of(slot, &chosen->color), -INFINITY, &least, 1) && least >= 0)
        suggest_text(slot, "color_log", "true");
}

/* Returns the depth of light that the slot should reach. */
static double choose_look(slot_choice slot) {
    const slot_settings *chosen = &slot.settings->slot[slot.n];
    const int type = chosen->ptype, largest = main_type(slot.settings, slot.store);
    const bool is_points = is_stellar(type) && !is_stellar(largest);
    const bool is_behind = type != largest && is_background(slot.store, type);
    (is_points ? choose_points : choose_cloud)(slot);
    suggest_text(slot, "palette", is_stellar(type) ? "@stars" : is_behind ? "@ice" : "@fire");
    choose_range(slot, "color", &chosen->color, chosen->color.fac, 0);
    choose_range(slot, "intensity", &chosen->intensity, 1, 0.05);
    return is_points ? STAR_DEPTH : is_behind ? HALO_DEPTH : MAIN_DEPTH;
}

/* Light is proportional to brightness, so one trial tells the right one. */
static double brightness_for(double depth, splotch_slot slot, splotch_view view, skel_data *trial) {
    view.absorbs = false;
    splotch_draw(trial, &slot, 1, &view);
    skel_data *levels = skel_like(float, trial);
    skel_map(levels, strongest_channel(), trial);
    double level = BRIGHT;
    const bool is_lit = sample_quantiles(levels, 0, &level, 1);
    skel_free(levels);
    return slot.brightness * (is_lit ? depth / level : 1);
}

static void expose(splotch_settings *settings, block_store *store, const double depths[]) {
    if (skel_rank() == 0) frame_check(settings, "");
    demo_agree();
    splotch_frame frame = frame_prepare(settings, store);
    skel_data *trial = skel_matrix(splotch_colour, frame.rows, frame.cols);
    for (int n = 0; n < frame.slot_count; n++) {
        splotch_slot slot = frame.slots[n];
        if (settings_has(settings, "brightness", n)) continue;
        slot.brightness = (float)(distance_to_target(settings) / frame.cols); /* it is a length */
        settings_suggest(settings, "brightness", n, "%.3g",
                         brightness_for(depths[n], slot, frame.view, trial));
    }
    skel_free(trial);
    frame_free(&frame);
}

void automatic_picture(splotch_settings *settings, block_store *store) {
    settings_suggest(settings, "xres", NO_SLOT, "1024");
    settings_suggest(settings, "fov", NO_SLOT, "30");
    settings_suggest(settings, "periodic", NO_SLOT, "false");
    settings_suggest(settings, "pic_gamma", NO_SLOT, "0.8");
    choose_types(settings, store);
    automatic_camera(settings, store);
    if (settings->analyze_only) return;
    double depths[MAX_SLOTS] = {0};
    for (int n = 0; n < settings->ptypes; n++)
        depths[n] = choose_look((slot_choice){settings, store, n});
    expose(settings, store, depths);
}
