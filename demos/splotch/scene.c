#include "demos/splotch/scene.h"

#include "demos/splotch/text.h"

#include <errno.h>

#define OLD_HEADING "camera_x camera_y camera_z lookat_x lookat_y lookat_z sky_x sky_y sky_z fidx"

enum { MAX_COLUMNS = MAX_KEYS * MAX_SLOTS };

typedef struct {
    splotch_scene scene;
    line_reader *lines;
    FILE *words;
    char *heading, *keys[MAX_COLUMNS]; /* a key is NULL if its column is ignored */
    size_t key_count;
    splotch_settings trial;
} scene_reader;

static void keep(scene_reader *reader, const char *word) {
    fwrite(word, 1, strlen(word) + 1, reader->words);
}

static bool chooses_frames(const char *key) {
    return !strncmp(key, "scene_", strlen("scene_")) || !strcmp(key, "last_scene") ||
           !strcmp(key, "AnalyzeSimulationOnly");
}

static void read_heading(scene_reader *reader, const char *line, const char *origin,
                         FILE *notices) {
    char *rest = reader->heading = strdup(line);
    for (char *key; rest && (key = next_word(&rest)); reader->key_count++) {
        if (reader->key_count == MAX_COLUMNS) {
            lines_refuse(reader->lines, "a scene may have %d columns", MAX_COLUMNS);
            return;
        }
        const settings_problem unknown = settings_check_key(key);
        if (*unknown.text) {
            fprintf(notices, "%s: ignoring the column of the %s\n", origin, unknown.text);
            continue;
        }
        if (chooses_frames(key)) lines_refuse(reader->lines, "%s cannot change in a scene", key);
        for (size_t k = 0; k < reader->key_count; k++)
            if (reader->keys[k] && !strcmp(reader->keys[k], key))
                lines_refuse(reader->lines, "%s has two columns", key);
        keep(reader, reader->keys[reader->key_count] = key);
        reader->scene.columns++;
    }
    if (!reader->scene.columns)
        lines_refuse(reader->lines, "the heading has no known key; separate keys by blanks");
}

static void read_frame(scene_reader *reader, char *line) {
    size_t count = 0;
    for (const char *value; (value = next_word(&line)); count++) {
        if (count >= reader->key_count || !reader->keys[count]) continue;
        const settings_problem problem = settings_set(&reader->trial, reader->keys[count], value);
        if (*problem.text) lines_refuse(reader->lines, "%s", problem.text);
        keep(reader, value);
    }
    if (count != reader->key_count)
        lines_refuse(reader->lines, "expected %zu values with blanks between them, not %zu",
                     reader->key_count, count);
    reader->scene.frames++;
}

splotch_scene scene_read(line_reader *lines, const char *origin, FILE *notices) {
    scene_reader reader = {.lines = lines};
    reader.words = open_memstream(&reader.scene.words, &reader.scene.bytes);
    for (char *line; reader.words && (line = lines_next(lines));) {
        if (!*(line = without_comment(line))) continue;
        const bool is_heading = !reader.heading && !strchr("+-.0123456789", *line);
        if (!reader.heading)
            read_heading(&reader, is_heading ? line : OLD_HEADING, origin, notices);
        if (!is_heading) read_frame(&reader, line);
    }
    if (!reader.words || ferror(reader.words) | fclose(reader.words))
        lines_refuse(lines, "%s", strerror(ENOMEM));
    if (!reader.scene.frames) lines_refuse(lines, "the scene has no frames");
    free(reader.heading);
    return reader.scene;
}

static const char *after(const char *word) { return strchr(word, '\0') + 1; }

void scene_apply_next(const splotch_scene *scene, const char **cursor, splotch_settings *settings) {
    const char *key = scene->words, *value = *cursor ? *cursor : key;
    for (size_t k = 0; !*cursor && k < scene->columns; k++) value = after(value);
    for (size_t k = 0; k < scene->columns; k++, key = after(key), value = after(value))
        settings_set(settings, key, value);
    *cursor = value;
}

void scene_free(splotch_scene *scene) { free(scene->words); }
