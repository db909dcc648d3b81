/* The keys of a parameter file and their values. Nothing here ends the program. */
#ifndef DEMOS_SPLOTCH_SETTINGS_H
#define DEMOS_SPLOTCH_SETTINGS_H

#include "demos/common/lines.h"

#include <limits.h>
#include <stdio.h>

enum { MAX_SLOTS = 10, MAX_KEYS = 64, MAX_LABEL = 64, NO_SLOT = -1 };
enum { SIMTYPE_BINARY = 2, SIMTYPE_HDF5 = 8 };
enum { PICTURE_TGA = 0, PICTURE_PPM = 2, PICTURE_PACKED_TGA = 3, PICTURE_PNG = 100 };

/* The members are named after their keys. One that has no default is NaN, -1 or empty until set. */
typedef struct {
    char label[MAX_LABEL];
    int present;
    double fac, min, max;
    bool is_vector, log, asinh;
} quantity_settings;

typedef struct {
    int ptype;
    double size_fix, smooth_factor, brightness;
    quantity_settings size, color, intensity;
    char palette[PATH_MAX];
} slot_settings;

typedef struct {
    char snapshot[PATH_MAX], infile[PATH_MAX], datadir[PATH_MAX], snapdir[PATH_MAX];
    int simtype, fidx, snapshot_spacing, numfiles, ptypes;
    slot_settings slot[MAX_SLOTS];
    double camera[3], lookat[3], sky[3], fov, zmin, zmax, minrad_pix;
    bool projection, periodic, a_eq_e, colorbar, print_logfile, analyze_only;
    int xres, yres, sort_type, pictype;
    double gray_absorption, pic_gamma, pic_contrast, pic_brightness;
    char outfile[PATH_MAX], scene_file[PATH_MAX];
    int scene_start, scene_incr, last_scene;
    bool swap_endian; /* these two are accepted, and not needed */
    int tile_size_cpu;

    bool is_given[MAX_KEYS][MAX_SLOTS];
} splotch_settings;

/* Empty if there is no problem. */
typedef struct {
    char text[200];
} settings_problem;

void settings_reset(splotch_settings *settings);

/* Says that the key is unknown, if it is, and names one that it resembles. */
settings_problem settings_check_key(const char *name);

settings_problem settings_set(splotch_settings *settings, const char *name, const char *value);

/* Sets a key that the user has not given. A slot's key is named without its number. The value must
   be a valid one. */
SKEL_PRINTF(4)
void settings_suggest(splotch_settings *settings, const char *name, int slot, const char *format,
                      ...);
bool settings_has(const splotch_settings *settings, const char *name, int slot);

/* Takes a line `key = value`, which it changes. */
settings_problem settings_assign(splotch_settings *settings, char *line);

/* Reads a parameter file; a problem is left in `lines`. What is ignored or repeated is named on
   `notices`, after `origin`. */
void settings_read(splotch_settings *settings, line_reader *lines, const char *origin,
                   FILE *notices);

/* Writes a parameter file that gives the same settings. */
void settings_write(const splotch_settings *settings, FILE *stream);

#endif
