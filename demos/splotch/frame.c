#include "demos/splotch/frame.h"

#include "demos/common/failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool frame_has_block(const quantity_settings *quantity) {
    return *quantity->label && strcmp(quantity->label, "none") != 0;
}

static splotch_view view_of(const splotch_settings *settings, const double box[3]) {
    splotch_view view = {{.fov = settings->fov,
                          .is_perspective = settings->projection,
                          .min_depth = settings->zmin,
                          .max_depth = settings->zmax},
                         .min_radius = (float)settings->minrad_pix,
                         .absorbs = !settings->a_eq_e,
                         .gray_absorption = (float)settings->gray_absorption,
                         .order = (splotch_order)settings->sort_type,
                         .gamma = (float)settings->pic_gamma,
                         .contrast = (float)settings->pic_contrast,
                         .brightness = (float)settings->pic_brightness};
    for (int axis = 0; axis < 3; axis++) {
        view.camera.position[axis] = settings->camera[axis];
        view.camera.target[axis] = settings->lookat[axis];
        view.camera.sky[axis] = settings->sky[axis];
        view.camera.box[axis] = settings->periodic ? box[axis] : 0;
    }
    return view;
}

static void check_slot(const slot_settings *slot, int n, const char *where) {
    if (slot->size_fix == 0 && !frame_has_block(&slot->size))
        demo_fail("%ssize_fix%d is 0, so size_label%d must name a block", where, n, n);
    if (slot->color.min > slot->color.max)
        demo_fail("%scolor_min%d is above color_max%d", where, n, n);
    if (slot->intensity.min > slot->intensity.max)
        demo_fail("%sintensity_min%d is above intensity_max%d", where, n, n);
    if (slot->color.is_vector) return;
    if (!*slot->palette) demo_fail("%spalette%d is missing", where, n);
    free(palette_load(slot->palette).colours);
}

void frame_check_source(const splotch_settings *settings, const char *where) {
    if (!*settings->infile && !*settings->snapshot) demo_fail("%sinfile is missing", where);
    if (settings->simtype >= 0 && settings->simtype != SIMTYPE_BINARY &&
        settings->simtype != SIMTYPE_HDF5)
        demo_fail("%ssimtype must be 2 (Gadget) or 8 (Gadget HDF5), not %d", where,
                  settings->simtype);
}

void frame_check(const splotch_settings *settings, const char *where) {
    frame_check_source(settings, where);
    for (int axis = 0; axis < 3; axis++) {
        if (isnan(settings->camera[axis])) demo_fail("%scamera_%c is missing", where, 'x' + axis);
        if (isnan(settings->lookat[axis])) demo_fail("%slookat_%c is missing", where, 'x' + axis);
    }
    if (settings->zmax <= fmax(settings->zmin, 0))
        demo_fail("%szmax must be above both zmin and 0", where);
    const splotch_view view = view_of(settings, (const double[3]){0});
    const char *fault = splotch_camera_fault(&view.camera);
    if (fault) demo_fail("%s%s", where, fault);
    for (int n = 0; n < settings->ptypes; n++) check_slot(&settings->slot[n], n, where);
}

int frame_rows(const splotch_settings *settings) {
    return settings->yres > 0 ? settings->yres : settings->xres;
}

static splotch_scale scale_of(const quantity_settings *quantity, double factor) {
    const splotch_transform transform = quantity->log     ? SPLOTCH_LOG
                                        : quantity->asinh ? SPLOTCH_ASINH
                                                          : SPLOTCH_LINEAR;
    return (splotch_scale){(float)factor, transform, (float)quantity->min, (float)quantity->max};
}

static void fetch(skel_data *columns[], block_store *store, const quantity_settings *quantity,
                  int type) {
    if (!frame_has_block(quantity)) return;
    const block_request request = {quantity->label, type, quantity->is_vector ? 3 : 1,
                                   quantity->present};
    memcpy(columns, store_get(store, request), (size_t)request.width * sizeof *columns);
}

static splotch_slot slot_of(const slot_settings *settings, splotch_palette palette,
                            block_store *store) {
    static const splotch_colour WHITE = {1, 1, 1}; /* a vector colour without a block */
    const bool is_fixed = settings->size_fix != 0;
    splotch_slot slot = {
        .size_factor = (float)(is_fixed ? settings->size_fix : settings->size.fac),
        .smooth_factor = (float)settings->smooth_factor,
        .brightness = (float)settings->brightness,
        .colour =
            scale_of(&settings->color, frame_has_block(&settings->color) ? settings->color.fac : 1),
        .intensity = scale_of(&settings->intensity, 1),
        .palette = palette.size ? palette.colours : &WHITE,
        .palette_size = palette.size ? palette.size : 1};
    splotch_particles *particles = &slot.particles;
    memcpy(particles->position, store_positions(store, settings->ptype),
           sizeof particles->position);
    if (!is_fixed) fetch(&particles->size, store, &settings->size, settings->ptype);
    fetch(particles->colour, store, &settings->color, settings->ptype);
    fetch(&particles->intensity, store, &settings->intensity, settings->ptype);
    return slot;
}

splotch_frame frame_prepare(const splotch_settings *settings, block_store *store) {
    store_select(store, settings);
    const piece_header *header = &store->source.header;
    splotch_frame frame = {frame_rows(settings), settings->xres, settings->ptypes,
                           .view = view_of(settings, header->box)};
    for (int n = 0; n < frame.slot_count; n++) {
        const slot_settings *slot = &settings->slot[n];
        if (skel_rank() == 0 && !slot->color.is_vector)
            frame.palettes[n] = palette_load(slot->palette);
        demo_agree();
        palette_share(&frame.palettes[n]);
        frame.slots[n] = slot_of(slot, frame.palettes[n], store);
        frame.particles += header->count[slot->ptype];
    }
    return frame;
}

void frame_free(splotch_frame *frame) {
    for (int n = 0; n < frame->slot_count; n++) free(frame->palettes[n].colours);
}
