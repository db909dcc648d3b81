#include "tests/demos/splotch_model.h"

#include "tests/demos/suites.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLS = 150, ROWS = 67 };

static const double EYE[3] = {9, -6, 7}, TARGET[3] = {3, 6, 4}, SKY[3] = {0.25, 0, 1}, FOV = 80;
static const double PALETTE[3][3] = {{20, 60, 255}, {90, 250, 40}, {255, 30, 120}};
static const double STAR_SIZE = 0.125, GRAY = 0.3;

void write_parameters(const model_settings *s) {
    write_text("test.pal", "Test 0100 3\n20 60 255\n90 250 40\n255 30 120\n");
    FILE *par = fopen("test.par", "w");
    ck_assert_ptr_nonnull(par);
    fprintf(par, "simtype=2\ninfile=snap_\noutfile=out\npictype=2\nprint_logfile=F\nptypes=2\n"
                 "size_fix0=0\nsize_label0=HSML\nsize_fac0=0.75\ncolor_label0=U\ncolor_fac0=2\n"
                 "intensity_label0=RHO\nintensity_log0=T\npalette0=test.pal\nbrightness0=6\n"
                 "ptype1=4\ncolor_label1=VEL\ncolor_is_vector1=T\ncolor_present1=63\n"
                 "intensity_label1=AGE\nbrightness1=3\n");
    fprintf(par, "size_fix1=%g\ngray_absorption=%g\nxres=%d\nyres=%d\nfov=%g\n", STAR_SIZE, GRAY,
            COLS, ROWS, FOV);
    for (int k = 0; k < 3; k++)
        fprintf(par, "camera_%c=%g\nlookat_%c=%g\nsky_%c=%g\n", 'x' + k, EYE[k], 'x' + k, TARGET[k],
                'x' + k, SKY[k]);
    fprintf(par, "projection=%c\nperiodic=%c\na_eq_e=%c\ncolorbar=%c\ncolor_%s0=T\nsort_type=%d\n",
            "TF"[s->is_parallel], "FT"[s->is_periodic], "TF"[s->absorbs], "FT"[s->has_bars],
            s -> uses_asinh ? "asinh" : "log", s->sort_type);
    fprintf(par,
            "zmin=%g\nzmax=%g\nminrad_pix=%g\nsmooth_factor0=%g\npic_gamma=%g\n"
            "pic_contrast=%g\npic_brightness=%g\n",
            s->zmin, s->zmax, s->minrad_pix, s->smooth_factor, s->gamma, s->contrast, s->offset);
    if (s->has_limits) fprintf(par, "color_min0=2\ncolor_max0=2.9\nintensity_max0=0.5\n");
    ck_assert_int_eq(fclose(par), 0);
}

/* A value that has no logarithm gives NaN. */
static double transformed(const model_settings *s, test_block block, int particle, int axis) {
    const double value = test_value(block, particle, axis);
    if (block == U && s->uses_asinh) return asinh(2 * value);
    if (block == U || block == RHO) return value > 0 ? log10(block == U ? 2 * value : value) : NAN;
    return value;
}

static double normalised(const model_settings *s, test_block block, int particle, int axis) {
    const bool is_gas = particle < GAS_COUNT;
    double low = INFINITY, high = -INFINITY;
    for (int k = is_gas ? 0 : FIRST_STAR; k < (is_gas ? GAS_COUNT : PARTICLE_COUNT); k++)
        for (int c = 0; c < (block == VEL ? 3 : 1); c++) {
            low = fmin(low, transformed(s, block, k, c));
            high = fmax(high, transformed(s, block, k, c));
        }
    if (s->has_limits && block == U) low = 2, high = 2.9;
    if (s->has_limits && block == RHO) high = 0.5;
    return (fmin(fmax(transformed(s, block, particle, axis), low), high) - low) / (high - low);
}

static double palette(double place, int channel) {
    const int k = place >= 0.5;
    return (PALETTE[k][channel] +
            (2 * place - k) * (PALETTE[k + 1][channel] - PALETTE[k][channel])) /
           255;
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void unit_cross(double c[3], const double a[3], const double b[3]) {
    for (int k = 0; k < 3; k++)
        c[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    const double length = sqrt(dot(c, c));
    for (int k = 0; k < 3; k++) c[k] /= length;
}

typedef struct {
    double x, y, radius, light[3], place_in_order;
    int particle;
} disc;

static bool project(disc *seen, const model_settings *s, int particle) {
    double back[3], right[3], down[3], q[3];
    for (int k = 0; k < 3; k++) {
        back[k] = EYE[k] - TARGET[k];
        const double p = test_value(POS, particle, k), off = p - TARGET[k];
        q[k] = p - EYE[k] - (s->is_periodic && fabs(off) > BOX / 2.0 ? copysign(BOX, off) : 0);
    }
    unit_cross(right, SKY, back);
    unit_cross(down, back, right);
    const double distance = sqrt(dot(back, back)), depth = -dot(q, back) / distance;
    if (depth <= s->zmin || depth >= s->zmax) return false;

    const bool is_gas = particle < GAS_COUNT;
    const double scale = COLS / 2.0 / tan(FOV * M_PI / 360) / (s->is_parallel ? distance : depth);
    const double h = is_gas ? 0.75 * test_value(HSML, particle, 0) : STAR_SIZE;
    const double g = 2 * h * scale * (is_gas ? s->smooth_factor : 1);
    *seen = (disc){COLS / 2.0 + scale * dot(q, right), ROWS / 2.0 + scale * dot(q, down),
                   hypot(g, s->minrad_pix), .particle = particle};
    const double strength = normalised(s, is_gas ? RHO : AGE, particle, 0) * (is_gas ? 6 : 3) *
                            pow(M_PI, -5 / 6.0) / 4 / h * g / seen->radius;
    for (int c = 0; c < 3; c++)
        seen->light[c] = strength * (is_gas ? palette(normalised(s, U, particle, 0), c)
                                            : normalised(s, VEL, particle, c));
    seen->place_in_order =
        (double[]){0, -depth, -seen->light[0], seen->light[0], -seen->radius}[s->sort_type];
    return true;
}

static int compare_discs(const void *one, const void *other) {
    const disc *a = one, *b = other;
    if (a->place_in_order == b->place_in_order) return a->particle - b->particle;
    return a->place_in_order < b->place_in_order ? -1 : 1;
}

/* With Q = 1 this is the additive mode. */
static void shade(double level[3], const model_settings *s, const disc *d, int x, int y) {
    const double square = (x - d->x) * (x - d->x) + (y - d->y) * (y - d->y);
    if (square > 0.75 * 0.75 * d->radius * d->radius) return;
    const double sigma = d->radius * pow(M_PI, -1 / 6.0) / 2, gauss = exp(-square / sigma / sigma);
    for (int c = 0; c < 3; c++) {
        const double q = s->absorbs ? d->light[c] / (d->light[c] + GRAY) : 1;
        level[c] = q + (level[c] - q) * exp(-gauss * d->light[c]);
    }
}

rgb_image model_picture(const model_settings *s) {
    disc discs[PARTICLE_COUNT];
    size_t count = 0;
    for (int k = 0; k < PARTICLE_COUNT; k++)
        if (k < GAS_COUNT || k >= FIRST_STAR) count += project(&discs[count], s, k);
    ck_assert_uint_gt(count, 50);
    qsort(discs, count, sizeof *discs, compare_discs);

    const rgb_image image = {ROWS, COLS, calloc(ROWS * COLS, 3)};
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLS; x++) {
            double level[3] = {0};
            for (size_t k = 0; k < count; k++) shade(level, s, &discs[k], x, y);
            for (int c = 0; c < 3; c++) {
                const double shown = s->has_bars && y >= ROWS - 10
                                         ? palette((double)x / COLS, c)
                                         : s->contrast * pow(level[c], s->gamma) + s->offset;
                image.samples[3 * (y * COLS + x) + c] = (uint8_t)fmin(fmax(256 * shown, 0), 255);
            }
        }
    return image;
}
