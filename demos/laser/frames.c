#include "demos/laser/frames.h"

#include "demos/common/files.h"
#include "demos/common/picture.h"

#include <math.h>

/* Without photons, black or blue. With them, from orange towards white. */
static png_color colour_of(int photons, bool is_inverted) {
    if (photons == 0) return is_inverted ? (png_color){30, 70, 150} : (png_color){5, 5, 15};
    const double glow = 1 - pow(0.6, photons - 1);
    return (png_color){255, (png_byte)(140 + 115 * glow), (png_byte)(30 + 225 * glow * glow)};
}

static void paint_cells(uint8_t *samples, void *const cells[], const picture_format *format,
                        const void *context) {
    const laser_lattice *lattice = context;
    const laser_rule rule = lattice->rule;
    for (int64_t j = 0, width = format->width; j < width; j++) {
        const uint32_t cell = ((const uint32_t *)cells[j & 1])[j >> 1];
        samples[j] = (uint8_t)(2 * laser_photons(cell, rule) + laser_is_inverted(cell, rule));
    }
}

void frames_save(const char *folder, int64_t number, const laser_lattice *lattice) {
    png_color palette[PICTURE_PALETTE_SIZE];
    for (int k = 0; k < PICTURE_PALETTE_SIZE; k++) palette[k] = colour_of(k / 2, k % 2);
    const picture_format format = {lattice->cols, .depth = 8, .channels = 1, .palette = palette};
    const file_path path = frame_path(folder, number);
    const demo_planes planes = {{lattice->words[0], lattice->words[1]}, 2, sizeof(uint32_t)};
    picture_save(path.text, &format, planes, paint_cells, lattice);
}
