#include "dist/settings.h"

#include "dist/error.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Waking a thread and waiting for it costs about a microsecond. */
enum { DEFAULT_GRAIN = 2500 };

skel_setting_values skel_settings = {.grain = DEFAULT_GRAIN};

typedef struct {
    const char *name;
    int64_t *value;
    const char *choices[5]; /* the value is the position of one of these, or */
    int64_t least, most;    /* a whole number in this range */
    int64_t fallback;
    bool configured;
} setting;

static setting table[] = {
    {"SKEL_BACKEND", &skel_settings.backend, .choices = {"auto", "omp", "cuda"}},
    {"SKEL_THREADS", &skel_settings.threads, .least = 1, .most = 4096},
    {"SKEL_ISA", &skel_settings.isa, .choices = {"auto", "base", "avx2", "avx512"}},
    {"SKEL_GRAIN", &skel_settings.grain, .most = 1000000000, .fallback = DEFAULT_GRAIN},
    {"SKEL_DEPTH", &skel_settings.depth, .least = 1, .most = 1024},
    {"SKEL_TILE_ROWS", &skel_settings.tile_rows, .least = 1, .most = 1 << 16},
    {"SKEL_TILE_COLS", &skel_settings.tile_cols, .least = 1, .most = 1 << 24},
    {"SKEL_PLAN", &skel_settings.show_plan, .choices = {"0", "1"}},
    {"SKEL_QUIET", &skel_settings.quiet, .choices = {"0", "1"}},
};
enum { SETTING_COUNT = sizeof table / sizeof *table };

static setting *find(const char *name, size_t length) {
    for (setting *s = table; s < table + SETTING_COUNT; s++)
        if (strlen(s->name) == length && strncmp(s->name, name, length) == 0) return s;
    return NULL;
}

static void append_item(char *list, size_t capacity, const char *item) {
    const size_t used = strlen(list);
    snprintf(list + used, capacity - used, "%s%s", used ? ", " : "", item);
}

static const char *known_names(void) {
    static char list[512];
    if (!*list)
        for (int k = 0; k < SETTING_COUNT; k++) append_item(list, sizeof list, table[k].name);
    return list;
}

static bool choose(setting *s, const char *text) {
    char list[128] = "";
    for (int64_t k = 0; s->choices[k]; k++) {
        if (strcasecmp(s->choices[k], text) == 0) {
            *s->value = k;
            return true;
        }
        append_item(list, sizeof list, s->choices[k]);
    }
    return skel_refuse("%s is \"%s\", but must be one of %s", s->name, text, list);
}

static bool parse(setting *s, const char *text) {
    if (!text || !*text) {
        *s->value = s->fallback;
        return true;
    }
    if (s->choices[0]) return choose(s, text);
    char *end;
    const int64_t number = strtol(text, &end, 10);
    if (*end || number < s->least || number > s->most)
        return skel_refuse("%s is \"%s\", but must be a whole number from %ld to %ld", s->name,
                           text, s->least, s->most);
    *s->value = number;
    return true;
}

bool skel_settings_read_environment(void) {
    for (setting *s = table; s < table + SETTING_COUNT; s++)
        if (!s->configured && !parse(s, getenv(s->name))) return false;
    return true;
}

bool skel_settings_change(const char *name, const char *text) {
    setting *s = name ? find(name, strlen(name)) : NULL;
    if (!s) return skel_refuse("%s is not one of %s", name ? name : "NULL", known_names());
    if (!parse(s, text ? text : getenv(name))) return false;
    s->configured = text != NULL;
    return true;
}

void skel_settings_report_unknown(void) {
    for (char **entry = environ; *entry; entry++) {
        const size_t length = strcspn(*entry, "=");
        if (strncmp(*entry, "SKEL_", 5) == 0 && !find(*entry, length))
            skel_notice("ignoring the unknown setting %.*s; the settings are %s", (int)length,
                        *entry, known_names());
    }
}

static int processor_isa(void) {
#ifdef __x86_64__
#define HAS(feature) __builtin_cpu_supports(feature)
    if (!(HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2") && HAS("popcnt")))
        return SKEL_ISA_BASE;
    return HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") &&
                   HAS("avx512cd")
               ? SKEL_ISA_AVX512
               : SKEL_ISA_AVX2;
#else
    return SKEL_ISA_BASE;
#endif
}

int skel_isa(void) {
    const int widest = processor_isa();
    return skel_settings.isa && skel_settings.isa <= widest ? (int)skel_settings.isa - 1 : widest;
}
