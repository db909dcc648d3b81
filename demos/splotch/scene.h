/* A scene file: a line of keys, and then a line of their values for each frame. Nothing here ends
   the program. */
#ifndef DEMOS_SPLOTCH_SCENE_H
#define DEMOS_SPLOTCH_SCENE_H

#include "demos/splotch/settings.h"

typedef struct {
    int64_t frames;
    size_t columns;
    char *words; /* the keys and then all values, each with a terminator */
    size_t bytes;
} splotch_scene;

/* Checks every value; a problem is left in `lines`. Unknown keys are named on `notices`. */
splotch_scene scene_read(line_reader *lines, const char *origin, FILE *notices);

/* Sets the values of the frame that begins at `*cursor`, which starts as NULL, and moves it on. */
void scene_apply_next(const splotch_scene *scene, const char **cursor, splotch_settings *settings);

void scene_free(splotch_scene *scene);

#endif
