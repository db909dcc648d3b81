/* Splotch's picture of the test snapshot, by obvious serial loops in double precision. */
#ifndef TESTS_DEMOS_SPLOTCH_MODEL_H
#define TESTS_DEMOS_SPLOTCH_MODEL_H

#include "tests/demos/splotch_files.h"

/* The keys that the tests vary. */
typedef struct {
    bool is_parallel, is_periodic, absorbs, has_bars, has_limits, uses_asinh;
    int sort_type;
    double zmin, zmax, minrad_pix, smooth_factor, gamma, contrast, offset;
} model_settings;

#define MODEL_DEFAULTS .zmax = 1e23, .minrad_pix = 1, .smooth_factor = 1, .gamma = 1, .contrast = 1

/* Writes test.par and its palette, for the snapshot snap_000 and the picture out0000.ppm. Slot 0 is
   the gas, with a palette. Slot 1 is the stars, with a vector colour. */
void write_parameters(const model_settings *settings);

rgb_image model_picture(const model_settings *settings);

#endif
