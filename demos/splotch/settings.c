#include "demos/splotch/settings.h"

#include "demos/splotch/text.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stddef.h>

typedef enum { TEXT, TRUTH, WHOLE, REAL, PICTYPE } value_kind;

typedef struct {
    const char *name;
    size_t offset, bytes; /* in slot 0 */
    bool is_of_slot;
    value_kind kind;
    const char *fallback;
    double least, most;
} key;

#define PLACE(member) offsetof(splotch_settings, member), sizeof((splotch_settings *)0)->member
#define NAMED(name, member) name, PLACE(member), false
#define GLOBAL(member) NAMED(#member, member)
#define SLOT(name, member) name, PLACE(slot[0].member), true
#define ANY -FLT_MAX, FLT_MAX
#define FROM_0 0, FLT_MAX

static const key KEYS[] = {
    {GLOBAL(snapshot), .kind = TEXT},
    {GLOBAL(simtype), WHOLE, NULL, 0, INT_MAX},
    {GLOBAL(infile), .kind = TEXT},
    {GLOBAL(datadir), .kind = TEXT},
    {GLOBAL(snapdir), .kind = TEXT},
    {GLOBAL(fidx), WHOLE, "0", 0, INT_MAX},
    {GLOBAL(snapshot_spacing), WHOLE, "1", 1, INT_MAX},
    {GLOBAL(numfiles), WHOLE, NULL, 1, 1e6},
    {GLOBAL(swap_endian), TRUTH, .fallback = "false"},
    {GLOBAL(ptypes), WHOLE, "1", 1, MAX_SLOTS},
    {SLOT("ptype", ptype), WHOLE, "0", 0, 5},
    {SLOT("size_fix", size_fix), REAL, "1", FROM_0},
    {SLOT("size_label", size.label), .kind = TEXT},
    {SLOT("size_present", size.present), WHOLE, NULL, 0, 63},
    {SLOT("size_fac", size.fac), REAL, "1", FROM_0},
    {SLOT("smooth_factor", smooth_factor), REAL, "1", FROM_0},
    {SLOT("brightness", brightness), REAL, "1", FROM_0},
    {SLOT("color_label", color.label), .kind = TEXT},
    {SLOT("color_present", color.present), WHOLE, NULL, 0, 63},
    {SLOT("color_fac", color.fac), REAL, "1", ANY},
    {SLOT("color_is_vector", color.is_vector), TRUTH, .fallback = "false"},
    {SLOT("color_log", color.log), TRUTH, .fallback = "false"},
    {SLOT("color_asinh", color.asinh), TRUTH, .fallback = "false"},
    {SLOT("color_min", color.min), REAL, NULL, ANY},
    {SLOT("color_max", color.max), REAL, NULL, ANY},
    {SLOT("palette", palette), .kind = TEXT},
    {SLOT("intensity_label", intensity.label), .kind = TEXT},
    {SLOT("intensity_present", intensity.present), WHOLE, NULL, 0, 63},
    {SLOT("intensity_log", intensity.log), TRUTH, .fallback = "false"},
    {SLOT("intensity_min", intensity.min), REAL, NULL, ANY},
    {SLOT("intensity_max", intensity.max), REAL, NULL, ANY},
    {NAMED("camera_x", camera[0]), REAL, NULL, ANY},
    {NAMED("camera_y", camera[1]), REAL, NULL, ANY},
    {NAMED("camera_z", camera[2]), REAL, NULL, ANY},
    {NAMED("lookat_x", lookat[0]), REAL, NULL, ANY},
    {NAMED("lookat_y", lookat[1]), REAL, NULL, ANY},
    {NAMED("lookat_z", lookat[2]), REAL, NULL, ANY},
    {NAMED("sky_x", sky[0]), REAL, "0", ANY},
    {NAMED("sky_y", sky[1]), REAL, "0", ANY},
    {NAMED("sky_z", sky[2]), REAL, "1", ANY},
    {GLOBAL(fov), REAL, "45", 0, 180},
    {GLOBAL(projection), TRUTH, .fallback = "true"},
    {GLOBAL(periodic), TRUTH, .fallback = "true"},
    {GLOBAL(zmin), REAL, "0", ANY},
    {GLOBAL(zmax), REAL, "1e23", ANY},
    {GLOBAL(xres), WHOLE, "800", 1, UINT16_MAX},
    {GLOBAL(yres), WHOLE, NULL, 1, UINT16_MAX},
    {GLOBAL(minrad_pix), REAL, "1", FROM_0},
    {GLOBAL(a_eq_e), TRUTH, .fallback = "true"},
    {GLOBAL(gray_absorption), REAL, "0.2", FROM_0},
    {GLOBAL(sort_type), WHOLE, "1", 0, 4},
    {GLOBAL(pic_gamma), REAL, "1", FROM_0},
    {GLOBAL(pic_contrast), REAL, "1", ANY},
    {GLOBAL(pic_brightness), REAL, "0", ANY},
    {GLOBAL(colorbar), TRUTH, .fallback = "false"},
    {GLOBAL(outfile), .kind = TEXT},
    {GLOBAL(pictype), PICTYPE, .fallback = "0"},
    {GLOBAL(print_logfile), TRUTH, .fallback = "true"},
    {GLOBAL(scene_file), .kind = TEXT},
    {GLOBAL(scene_start), WHOLE, "0", 0, INT_MAX},
    {GLOBAL(scene_incr), WHOLE, "1", 1, INT_MAX},
    {GLOBAL(last_scene), WHOLE, NULL, -1, INT_MAX},
    {GLOBAL(tile_size_cpu), WHOLE, NULL, 1, INT_MAX},
    {NAMED("AnalyzeSimulationOnly", analyze_only), TRUTH, .fallback = "false"}};
enum { KEY_COUNT = sizeof KEYS / sizeof *KEYS };
_Static_assert(sizeof KEYS / sizeof *KEYS <= MAX_KEYS, "raise MAX_KEYS");

/* A key with its slot, which is 0 for the global ones. */
typedef struct {
    const key *key;
    int slot;
} entry;

#define FIELD(settings, at)                                                                        \
    ((char *)(settings) + (at).key->offset + (size_t)(at).slot * sizeof(slot_settings))
#define IS_GIVEN(settings, at) (settings)->is_given[(at).key - KEYS][(at).slot]

static SKEL_PRINTF(1) settings_problem problem_of(const char *format, ...) {
    settings_problem problem;
    va_list values;
    va_start(values, format);
    vsnprintf(problem.text, sizeof problem.text, format, values);
    va_end(values);
    return problem;
}

static entry find(const char *name) {
    for (const key *k = KEYS; k < KEYS + KEY_COUNT; k++) {
        if (strncmp(name, k->name, strlen(k->name)) != 0) continue;
        const char *rest = name + strlen(k->name);
        if (!k->is_of_slot && !*rest) return (entry){k, 0};
        if (k->is_of_slot && isdigit((unsigned char)*rest) && !rest[1])
            return (entry){k, *rest - '0'};
    }
    return (entry){0};
}

static entry find_in_slot(const char *name, int slot) {
    char numbered[MAX_LABEL];
    snprintf(numbered, sizeof numbered, "%s%d", name, slot);
    return find(slot == NO_SLOT ? name : numbered);
}

/* Whether `edits` insertions, deletions and replacements make the names equal but for case. */
static bool resembles(const char *one, const char *other, int edits) {
    while (*one && tolower((unsigned char)*one) == tolower((unsigned char)*other)) one++, other++;
    if (!*one && !*other) return true;
    return edits > 0 && ((*one && resembles(one + 1, other, edits - 1)) ||
                         (*other && resembles(one, other + 1, edits - 1)) ||
                         (*one && *other && resembles(one + 1, other + 1, edits - 1)));
}

settings_problem settings_check_key(const char *name) {
    if (find(name).key) return (settings_problem){""};
    const char *last = *name ? strchr(name, '\0') - 1 : name;
    const char *slot = isdigit((unsigned char)*last) ? last : "0";
    for (int edits = 0; edits <= 2; edits++)
        for (const key *k = KEYS; k < KEYS + KEY_COUNT; k++) {
            char known[MAX_LABEL];
            snprintf(known, sizeof known, "%s%s", k->name, k->is_of_slot ? slot : "");
            if (resembles(name, known, edits))
                return problem_of("unknown key '%.64s' (did you mean %s?)", name, known);
        }
    return problem_of("unknown key '%.64s'", name);
}

static bool is_among(const char *word, const char *const choices[]) {
    while (*choices && strcasecmp(word, *choices) != 0) choices++;
    return *choices;
}

/* These return what the value should have been, or nothing if it was taken. */

static settings_problem parse_truth(bool *truth, const char *value) {
    *truth = is_among(value, (const char *[]){"t", "y", "true", ".true.", NULL});
    if (*truth || is_among(value, (const char *[]){"f", "n", "false", ".false.", NULL}))
        return (settings_problem){""};
    return problem_of("true or false");
}

static settings_problem parse_pictype(int *type, const char *value) {
    const double number = number_in(value);
    if (!strcasecmp(value, "png"))
        *type = PICTURE_PNG;
    else if (number == PICTURE_TGA || number == PICTURE_PPM || number == PICTURE_PACKED_TGA)
        *type = (int)number;
    else
        return problem_of("0 (TGA), 2 (PPM), 3 (run-length TGA) or png");
    return (settings_problem){""};
}

static settings_problem parse(void *field, const key *k, const char *value) {
    const double number = number_in(value);
    const bool is_in_range = number >= k->least && number <= k->most;
    switch (k->kind) {
    case TRUTH: return parse_truth(field, value);
    case PICTYPE: return parse_pictype(field, value);
    case TEXT:
        if (strlen(value) >= k->bytes) return problem_of("fewer than %zu characters", k->bytes);
        memcpy(field, value, strlen(value) + 1);
        break;
    case WHOLE:
        if (!is_in_range || number != floor(number))
            return problem_of("a whole number from %.0f to %.0f", k->least, k->most);
        *(int *)field = (int)number;
        break;
    case REAL:
        if (!is_in_range) return problem_of("a number from %.3g to %.3g", k->least, k->most);
        *(double *)field = number;
    }
    return (settings_problem){""};
}

void settings_reset(splotch_settings *settings) {
    memset(settings, 0, sizeof *settings);
    for (const key *k = KEYS; k < KEYS + KEY_COUNT; k++)
        for (entry at = {k, 0}; at.slot < (k->is_of_slot ? MAX_SLOTS : 1); at.slot++) {
            void *field = FIELD(settings, at);
            if (k->kind == WHOLE) *(int *)field = -1;
            if (k->kind == REAL) *(double *)field = NAN;
            if (k->fallback) parse(field, k, k->fallback);
        }
}

settings_problem settings_set(splotch_settings *settings, const char *name, const char *value) {
    const entry at = find(name);
    if (!at.key) return settings_check_key(name);
    const settings_problem needed = parse(FIELD(settings, at), at.key, value);
    IS_GIVEN(settings, at) = true;
    return *needed.text ? problem_of("%s needs %s, not '%.64s'", name, needed.text, value) : needed;
}

bool settings_has(const splotch_settings *settings, const char *name, int slot) {
    const entry at = find_in_slot(name, slot);
    return IS_GIVEN(settings, at);
}

void settings_suggest(splotch_settings *settings, const char *name, int slot, const char *format,
                      ...) {
    const entry at = find_in_slot(name, slot);
    char value[PATH_MAX];
    va_list values;
    va_start(values, format);
    vsnprintf(value, sizeof value, format, values);
    va_end(values);
    if (!IS_GIVEN(settings, at)) parse(FIELD(settings, at), at.key, value);
}

/* Cuts the line after its key, and returns the value or NULL. */
static char *split(char **line) {
    char *value = *line;
    *line = trimmed(strsep(&value, "="));
    return value ? trimmed(value) : NULL;
}

settings_problem settings_assign(splotch_settings *settings, char *line) {
    const char *value = split(&line);
    if (!value) return problem_of("expected key=value, not '%.64s'", line);
    return settings_set(settings, line, value);
}

/* Files for the original program have keys that are unknown here, so those cannot be errors.
   Returns what to tell the user instead. */
static settings_problem read_line(splotch_settings *settings, line_reader *lines, char *line) {
    const char *value = split(&line);
    if (!value) line[strcspn(line, BLANKS ":;,")] = '\0';
    const entry at = find(line);
    if (!at.key && !value) return problem_of("ignoring a line that has no '='");
    if (!at.key) return problem_of("ignoring the %s", settings_check_key(line).text);
    const bool is_repeated = IS_GIVEN(settings, at);
    const settings_problem problem =
        value ? settings_set(settings, line, value) : problem_of("expected '=' after %s", line);
    if (*problem.text) lines_refuse(lines, "%s", problem.text);
    return is_repeated ? problem_of("%s is repeated, and its last value counts", line)
                       : (settings_problem){""};
}

void settings_read(splotch_settings *settings, line_reader *lines, const char *origin,
                   FILE *notices) {
    for (char *line; (line = lines_next(lines));) {
        if (!*(line = without_comment(line))) continue;
        const settings_problem notice = read_line(settings, lines, line);
        if (*notice.text)
            fprintf(notices, "%s: line %" PRId64 ": %s\n", origin, lines->number, notice.text);
    }
}

/* The value as text, which is empty if it is not set. */
static const char *spell(const void *field, value_kind kind, char digits[MAX_LABEL]) {
    *digits = '\0';
    if (kind == TEXT) return field;
    if (kind == TRUTH) return *(const bool *)field ? "true" : "false";
    if (kind == REAL) {
        const double number = *(const double *)field;
        for (int length = DBL_DIG; !isnan(number) && number_in(digits) != number; length++)
            snprintf(digits, MAX_LABEL, "%.*g", length, number);
        return digits;
    }
    const int whole = *(const int *)field;
    if (whole >= 0) snprintf(digits, MAX_LABEL, "%d", whole);
    return kind == PICTYPE && whole == PICTURE_PNG ? "png" : digits;
}

void settings_write(const splotch_settings *settings, FILE *stream) {
    for (int slot = NO_SLOT; slot < settings->ptypes; slot++) {
        if (slot != NO_SLOT) fputc('\n', stream);
        for (const key *k = KEYS; k < KEYS + KEY_COUNT; k++) {
            if (k->is_of_slot != (slot != NO_SLOT)) continue;
            const entry at = {k, k->is_of_slot ? slot : 0};
            char digits[MAX_LABEL];
            const char *value = spell(FIELD(settings, at), k->kind, digits);
            if (*value && k->is_of_slot) fprintf(stream, "%s%d = %s\n", k->name, slot, value);
            if (*value && !k->is_of_slot) fprintf(stream, "%s = %s\n", k->name, value);
        }
    }
}
