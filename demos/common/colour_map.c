#include "demos/common/colour_map.h"

#include "demos/common/picture.h"

#include <math.h>

enum { TOP_LEVEL = PICTURE_PALETTE_SIZE - 1 };

typedef struct {
    float low, levels_per_unit;
} scale;

/* The sRGB encoding of a linear intensity. */
static png_byte encode(double linear) {
    const double clipped = fmin(fmax(linear, 0), 1);
    return (png_byte)lround(
        255 * (clipped < 0.0031308 ? 12.92 * clipped : 1.055 * pow(clipped, 1 / 2.4) - 0.055));
}

/* A spiral through Björn Ottosson's Oklab colour space, for `t` from 0 to 1: lightness and hue
   rise evenly, and the colour is strongest in the middle. The matrices are his. */
static png_color colour_at(double t) {
    const double lightness = 0.14 + 0.83 * t;
    const double hue = (270 + 195 * t) * M_PI / 180;
    const double chroma = 0.06 + 0.03 * t + 0.12 * sin(M_PI * t);
    const double a = chroma * cos(hue), b = chroma * sin(hue);
    const double l = pow(lightness + 0.3963 * a + 0.2158 * b, 3);
    const double m = pow(lightness - 0.1056 * a - 0.0639 * b, 3);
    const double s = pow(lightness - 0.0895 * a - 1.2915 * b, 3);
    return (png_color){encode(4.0767 * l - 3.3077 * m + 0.2310 * s),
                       encode(-1.2684 * l + 2.6098 * m - 0.3413 * s),
                       encode(-0.0042 * l - 0.7034 * m + 1.7076 * s)};
}

static void paint_levels(uint8_t *levels, void *const cells[], const picture_format *format,
                         const void *context) {
    const scale range = *(const scale *)context;
    const float *values = cells[0];
    for (int64_t j = 0, width = format->width; j < width; j++) {
        const float level = (values[j] - range.low) * range.levels_per_unit + 0.5f;
        levels[j] = level > 0 ? (uint8_t)(level < TOP_LEVEL ? level : TOP_LEVEL) : 0;
    }
}

void colour_map_save(const char *path, skel_data *field, float low, float high) {
    png_color palette[PICTURE_PALETTE_SIZE];
    for (int level = 0; level <= TOP_LEVEL; level++)
        palette[level] = colour_at((double)level / TOP_LEVEL);
    const picture_format format = {skel_cols(field), .depth = 8, .channels = 1, .palette = palette};
    const scale range = {low, TOP_LEVEL / (high - low)};
    picture_save(path, &format, ONE_PLANE(float, field), paint_levels, &range);
}
